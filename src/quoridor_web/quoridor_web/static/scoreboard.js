// An open day: the player's name, and today's scoreboard.

import { byId, fill, html, toast } from "./dom.js";
import { command, request } from "./link.js";
import { counted, t } from "./words.js";

const REFRESH_MS = 5000;
const TOTALS = [["blue", t("Visitors")], ["red", t("Robot")], ["draw", t("Draws")]];

function row({ name, won, count }, index) {
  const result = won
    ? counted(count, t("Won in {count} move"), t("Won in {count} moves"))
    : counted(count, t("Held out for {count} move"), t("Held out for {count} moves"));
  const rank = html("span", { class: "rank" }, `${index + 1}`);
  return html("li", { class: won ? "won" : "" }, rank, html("bdi", {}, name), html("span", { class: "note" }, result));
}

function show(today) {
  const total = ([key, label]) => html("div", { class: key }, html("dt", {}, label), html("dd", {}, `${today[key]}`));
  fill(byId("totals"), TOTALS.map(([key]) => today[key]), () => TOTALS.map(total));
  const nobody = html("li", { class: "nobody" }, t("No name yet. Yours could be the first."));
  fill(byId("best"), today.best, () => (today.best.length ? today.best.map(row) : [nobody]));
}

// `onNews` is given each answer.
export async function keepScoreboard(onNews = () => {}) {
  const today = document.hidden ? {} : await request("/api/today");
  if (today.ok) [show, onNews].forEach((take) => take(today));
  setTimeout(keepScoreboard, REFRESH_MS, onNews);
}

byId("naming").addEventListener("submit", async (event) => {
  event.preventDefault();
  const name = byId("player").value.trim();
  if (!name) return toast(t("Type a name first."));
  const answer = await command("set_player", { name });
  if (!answer) return;
  byId("player").value = "";
  toast(answer.message);
});
