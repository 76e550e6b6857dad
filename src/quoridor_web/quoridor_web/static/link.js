// Talking to the robot: states come over a WebSocket, and commands go by POST.

import { toast } from "./dom.js";
import { t } from "./words.js";

const RETRY_MS = 1000;
// The server speaks at least every two seconds.
const SILENCE_MS = 6000;
const PATIENCE_MS = 35000;
const STOP_PATIENCE_MS = 5000;
const RESUME_PATIENCE_MS = 8000;
// The referee's refusals are for players. Those of the other nodes are for programs.
const REFUSED = {
  home: t("The machine cannot go on yet. Keep clear of the table, and try again."),
  accept: t("The table cannot be accepted yet. Clear the board of everything but pieces, and try again."),
  move_by_hand: t("That piece cannot go there now."),
};

// On these two pages, visitors watch without the token.
export const watching = ["/watch", "/screen"].includes(location.pathname);

let socket = null;
let resuming = null;

// Calls `onState` with each state, and with null while there is no connection.
export function connect(onState) {
  const mine = (socket = new WebSocket(`ws://${location.host}/api/${watching ? "watch" : "live"}`));
  let watchdog = setTimeout(lost, SILENCE_MS);
  function lost() {
    clearTimeout(watchdog);
    mine.onmessage = mine.onclose = null;
    mine.close();
    onState(null);
    setTimeout(() => reconnect(onState), RETRY_MS);
  }
  mine.onclose = lost;
  mine.onmessage = (event) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(lost, SILENCE_MS);
    onState(JSON.parse(event.data));
  };
}

// Browsers slow down WebSockets that keep failing, and hide why they fail, so ask by HTTP first.
async function reconnect(onState) {
  const signal = AbortSignal.timeout(SILENCE_MS);
  const answer = await fetch(location.pathname, { method: "HEAD", signal }).catch(() => null);
  if (answer?.status === 401) location.reload();
  else if (answer?.ok) connect(onState);
  else setTimeout(() => reconnect(onState), RETRY_MS);
}

// The answer's JSON. Any failure is { ok: false, status }, with a status of 0 for none.
export async function request(path, options = {}, patienceMs = PATIENCE_MS) {
  try {
    const answer = await fetch(path, { signal: AbortSignal.timeout(patienceMs), ...options });
    return { ...(await answer.json()), ok: answer.ok, status: answer.status };
  } catch {
    return { ok: false, status: 0 };
  }
}

// What to tell the player of a failure.
export function failure({ status, message }, name = "") {
  if (!status) return t("The robot cannot be reached.");
  if (status === 409) return REFUSED[name] ?? message;
  return t("The robot cannot do that just now. Try again in a moment.");
}

// Whether it worked. If not, the player is told why.
export async function command(name, fields = {}) {
  const answer = await request(`/api/${name}`, { method: "POST", body: JSON.stringify(fields) });
  if (!answer.ok) toast(failure(answer, name));
  return answer.ok;
}

// One that the browser holds back must not go out long after the click, nor after a stop.
export async function resume() {
  const mine = (resuming = new AbortController());
  setTimeout(() => mine.abort(), RESUME_PATIENCE_MS);
  const answer = await request("/api/home", { method: "POST", signal: mine.signal });
  if (!answer.ok && mine === resuming) toast(failure(answer, "home"));
}

// By both roads: the browser may hold a POST back behind others, and the socket may be dead.
export function stop() {
  resuming?.abort();
  resuming = null;
  if (socket?.readyState === WebSocket.OPEN) socket.send("stop");
  return request("/api/stop", { method: "POST", priority: "high" }, STOP_PATIENCE_MS);
}
