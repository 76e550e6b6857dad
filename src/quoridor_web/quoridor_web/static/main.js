// Starts the page, and shows the view that the address names.

import config from "./config.js";
import { showAim } from "./aim.js";
import { showSight, watchCamera } from "./camera.js";
import { showControls } from "./controls.js";
import { byId } from "./dom.js";
import { listIncidents } from "./incidents.js";
import { connect } from "./link.js";
import { openMisread } from "./misread.js";
import { listGames, openGame } from "./past.js";
import { showPlay } from "./play.js";
import { openPractice } from "./practice.js";
import { keepScoreboard } from "./scoreboard.js";

let state;
let shownView = "";
const scrolled = {};

function show(next = state) {
  state = next;
  if (state === undefined) return;
  showControls(state);
  showPlay(state);
  showSight(state);
  showAim(state?.aim);
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function route() {
  const address = /^#(practice|camera|misread|games|incidents)(?:\/([^/]+)(?:\/(\d+))?)?$/;
  const [, tab = "play", name, ply] = location.hash.match(address) ?? [];
  const view = tab === "games" && name ? "past" : tab;
  scrolled[shownView] = scrollY;
  document.body.dataset.view = shownView = view;
  for (const link of document.querySelectorAll("nav a")) {
    if (link.hash === `#${tab === "misread" ? "camera" : tab}`) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  watchCamera();
  show();
  scrollTo({ top: name ? 0 : (scrolled[view] ?? 0) });
  if (view === "games") listGames();
  if (view === "incidents") listIncidents();
  if (view === "practice") openPractice(name && decoded(name), ply && Number(ply));
  if (view === "misread") openMisread(state?.table);
  if (view === "past") openGame(decoded(name), ply && Number(ply));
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

history.scrollRestoration = "manual";
document.body.classList.toggle("open-day", config.open_day);
if (config.open_day) keepScoreboard();
listIncidents();
remember(byId("show-chance"));
remember(byId("flip"));
addEventListener("hashchange", route);
document.addEventListener("visibilitychange", watchCamera);
route();
connect(show);
