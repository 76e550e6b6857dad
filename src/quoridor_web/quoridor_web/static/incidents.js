// The operator's list of what has gone wrong. The causes are in the nodes' own English.

import { byId, html, icon, setText, timeOf } from "./dom.js";
import { failure, request } from "./link.js";
import { t } from "./words.js";

function item({ time_s: seconds, cause, clip }) {
  const words = html("div", {}, html("strong", {}, timeOf(seconds)), html("p", { class: "note", lang: "en" }, cause));
  const link = { class: "button", href: `/incidents/${encodeURIComponent(clip)}.mcap`, download: "" };
  return html("li", {}, words, clip ? html("a", link, icon("save"), t("Clip")) : "");
}

export async function listIncidents() {
  const answer = await request("/api/incidents");
  const incidents = answer.incidents ?? [];
  byId("incident-list").replaceChildren(...incidents.map(item));
  const note = incidents.length ? t("Each clip can be replayed.") : t("None has been recorded.");
  setText(byId("incidents-note"), answer.ok ? note : failure(answer));
}
