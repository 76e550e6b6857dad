// The form that asks for the token. It keeps the view that was asked for, and no wrong token.

import "./words.js";

document.getElementById("wrong").hidden = !new URLSearchParams(location.search).has("token");
history.replaceState(null, "", location.pathname + location.hash);
document.forms[0].action = `/${location.hash}`;
