// The operator's list of what has gone wrong.

import { byId, fill, html, icon, setText, timeOf } from "./dom.js";
import { failure, request } from "./link.js";
import { isEnglish, t } from "./words.js";

const [REFRESH_MS, IN_THE_BACKGROUND_MS] = [3000, 20000];
// The nodes' own words are in English alone, so the other languages go by their codes.
const NODES = new Map([
  ["camera", t("The camera")],
  ["vision", t("The board reader")],
  ["referee", t("The referee")],
  ["solver", t("The engine")],
  ["coach", t("The coach")],
  ["driver", t("The machine")],
  ["recorder", t("The recorder")],
  ["voice", t("The voice")],
  ["web", t("The page")],
]);
const CODES = new Map([
  ["dark", t("There is too little light.")],
  ["glare", t("Glare hides part of the table.")],
  ["late", t("The camera's pictures come late.")],
  ["frozen", t("The camera's picture is frozen.")],
  ["no_frames", t("No picture is coming from the camera.")],
  ["no_board", t("The robot cannot find the board.")],
  ["not_accepted", t("The table has to be accepted.")],
  ["accept_table", t("The table has to be accepted.")],
  ["clear_view", t("The game waited for a clear view.")],
  ["see_to_machine", t("The game waited for the machine.")],
  ["fix_board", t("The robot needed help with its move.")],
  ["cannot_save", t("Games could not be saved.")],
]);

let timer;

function causeOf({ node, code }) {
  const part = NODES.get(node) ?? t("A part of the robot");
  if (code === "restarted") return t("{part} crashed, and was restarted.", { part });
  if (code === "silent") return t("{part} stopped answering.", { part });
  return CODES.get(code) ?? t("{part} reported a fault.", { part });
}

function item({ time_s: seconds, cause, parts, clip }) {
  const lead = isEnglish ? cause : [...new Set(parts.map(causeOf))].join(" ");
  const words = html("div", {}, html("strong", {}, lead), html("p", { class: "note" }, timeOf(seconds)));
  const link = { class: "button", href: `/incidents/${encodeURIComponent(clip)}.mcap`, download: "" };
  return html("li", {}, words, clip ? html("a", link, icon("save"), t("Clip")) : "");
}

// The tab counts them, whichever view is open.
export async function listIncidents() {
  const answer = document.hidden ? null : await request("/api/incidents");
  if (answer?.ok) {
    const { incidents } = answer;
    fill(byId("incident-list"), incidents, () => incidents.map(item));
    setText(byId("incident-count"), incidents.length ? `${incidents.length}` : "");
    setText(byId("incidents-note"), incidents.length ? "" : t("None has been recorded."));
  } else if (answer) {
    setText(byId("incidents-note"), failure(answer));
  }
  clearTimeout(timer);
  timer = setTimeout(listIncidents, document.body.dataset.view === "incidents" ? REFRESH_MS : IN_THE_BACKGROUND_MS);
}
