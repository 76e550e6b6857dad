// Talking to the robot: states come over a WebSocket, and commands go by POST.

import { toast } from "./dom.js";
import { t } from "./words.js";

const RETRY_MS = 1000;
// The server speaks at least every two seconds.
const [FRESH_MS, SILENCE_MS] = [2000, 6000];
const PROBE_PATIENCE_MS = 1500;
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
const watching = ["/watch", "/screen"].includes(location.pathname);

let socket = null;
let resuming = null;

// Safari 15 has no AbortSignal.timeout.
export function within(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}

// Calls `onState` with each state, and with null while there is no connection.
export function connect(onState) {
  let timer;
  let heardAt = 0;

  function open() {
    drop();
    socket = new WebSocket(`ws://${location.host}/api/${watching ? "watch" : "live"}`);
    timer = setTimeout(lost, SILENCE_MS);
    socket.onclose = lost;
    socket.onmessage = (event) => {
      clearTimeout(timer);
      [timer, heardAt] = [setTimeout(lost, SILENCE_MS), Date.now()];
      onState(JSON.parse(event.data));
    };
  }

  function drop() {
    clearTimeout(timer);
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
  }

  function lost() {
    drop();
    onState(null);
    timer = setTimeout(retry, RETRY_MS);
  }

  // Browsers slow down WebSockets that keep failing, and hide why they fail, so ask by HTTP first.
  // That may hang on a connection that died in the phone's sleep, whereas a WebSocket gets a new one.
  async function retry() {
    const signal = within(PROBE_PATIENCE_MS);
    const answer = await fetch(location.pathname, { method: "HEAD", signal }).catch(() => null);
    if (socket) return;
    if (answer?.status === 401) location.reload();
    else if (answer?.ok || signal.aborted) open();
    else timer = setTimeout(retry, RETRY_MS);
  }

  function wake() {
    if (!document.hidden && Date.now() - heardAt > FRESH_MS) open();
  }

  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  addEventListener("pageshow", (event) => event.persisted && wake());
  open();
}

// The answer's JSON. Any failure is { ok: false, status }, with a status of 0 for none.
export async function request(path, options = {}, patienceMs = PATIENCE_MS) {
  try {
    const answer = await fetch(path, { signal: within(patienceMs), ...options });
    return { ...(await answer.json()), ok: answer.ok, status: answer.status };
  } catch {
    return { ok: false, status: 0 };
  }
}

// What to tell the player of a failure.
export function failure({ status, message }, name = "") {
  if (!status) return t("The robot cannot be reached.");
  if (name.endsWith("_player") && [400, 413].includes(status)) return t("That name is too long.");
  if (status === 409) return REFUSED[name] ?? message;
  return t("The robot cannot do that just now. Try again in a moment.");
}

export const post = (path, fields) => request(path, { method: "POST", body: JSON.stringify(fields) });

// The answer if it worked. If not, the player is told why.
export async function command(name, fields = {}) {
  const answer = await post(`/api/${name}`, fields);
  if (!answer.ok) toast(failure(answer, name));
  return answer.ok ? answer : null;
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
