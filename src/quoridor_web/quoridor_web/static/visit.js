// An open day: the player's name, today's scoreboard, and the QR code.

import config from "./config.js";
import { byId, fill, html, setText, toast } from "./dom.js";
import { command, request, watching } from "./link.js";
import { t } from "./words.js";

const REFRESH_MS = 10000;

function row({ name, won, plies: count }) {
  const result = won ? t("Won in {count} moves", { count }) : t("Held out for {count} moves", { count });
  return html("li", {}, html("bdi", {}, name), html("span", { class: "note" }, result));
}

async function refresh() {
  const today = document.hidden ? {} : await request("/api/today");
  if (today.ok) {
    setText(byId("totals"), t("Robot {red}, visitors {blue}, drawn {draw}", today));
    fill(byId("best"), today.best, () => today.best.map(row));
  }
  setTimeout(refresh, REFRESH_MS);
}

byId("naming").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!(await command("set_player", { name: byId("player").value }))) return;
  byId("player").value = "";
  toast(t("The name is saved."));
});
if (config.open_day || watching) {
  document.body.classList.add("open-day");
  byId("qr").src = "/api/qr.svg";
  refresh();
}
