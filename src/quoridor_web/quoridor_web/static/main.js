// Starts the page, and shows the view that the address names.

import { showSight, watchCamera } from "./camera.js";
import { showControls } from "./controls.js";
import { byId } from "./dom.js";
import { connect } from "./link.js";
import { listGames, openGame } from "./past.js";
import { showPlay } from "./play.js";

let state;

function show(next = state) {
  state = next;
  if (state === undefined) return;
  showControls(state);
  showPlay(state);
  showSight(state);
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function route() {
  const [, tab = "play", name] = location.hash.match(/^#(camera|games)(?:\/(.+))?$/) ?? [];
  const view = tab === "games" && name ? "past" : tab;
  document.body.dataset.view = view;
  for (const link of document.querySelectorAll("nav a")) {
    if (link.hash === `#${tab}`) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  if (view === "games") listGames();
  if (view === "past") openGame(decoded(name));
  watchCamera();
  show();
  scrollTo({ top: 0 });
}

function remember(box) {
  box.addEventListener("change", () => show());
  try {
    box.checked = localStorage.getItem(box.id) === "true";
    box.addEventListener("change", () => localStorage.setItem(box.id, box.checked));
  } catch {
    // Storage is blocked, so the choice lasts until the page is closed.
  }
}

remember(byId("show-chance"));
remember(byId("flip"));
addEventListener("hashchange", route);
document.addEventListener("visibilitychange", watchCamera);
route();
connect(show);
