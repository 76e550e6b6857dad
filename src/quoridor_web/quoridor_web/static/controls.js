// The buttons, and the machine's state in the header.

import config from "./config.js";
import { byId, enable, html, isEnabled, setText, toast } from "./dom.js";
import { command, resume, stop, watching } from "./link.js";
import { t } from "./words.js";

const MACHINE = {
  idle: ["good", t("Ready")],
  moving: ["busy", t("Moving")],
  homing: ["busy", t("Homing")],
  unhomed: ["busy", t("Starting")],
  connecting: ["busy", t("Starting")],
  holding: ["busy", t("Holding")],
  stopped: ["bad", t("Stopped")],
};
const QUESTIONS = ["new", "resign"];
const ALARM_MS = 8000; // At least. It then lasts for as long as the machine may be moving.

let state = null;

let alarmedAt = 0;
let askedAbout = "";

function alarm(text) {
  alarmedAt = performance.now();
  byId("alarm").hidden = !text;
  byId("alarm-text").textContent = text;
}

function ask(question) {
  if (question === "new") byId("new-ask").elements.first.value = state.game.first;
  for (const id of QUESTIONS) {
    const panel = byId(`${id}-ask`);
    if (id !== question && panel.contains(document.activeElement)) byId(id).focus();
    panel.hidden = id !== question;
    byId(id).setAttribute("aria-expanded", id === question);
  }
}

// A second click while the first is on its way would undo twice, or start two games.
function onClick(id, act) {
  const button = byId(id);
  button.addEventListener("click", async () => {
    if (!isEnabled(button) || button.hasAttribute("aria-busy")) return;
    button.setAttribute("aria-busy", true);
    await act();
    button.removeAttribute("aria-busy");
  });
}

async function answer(name, fields) {
  ask("");
  if (await command(name, fields)) scrollTo({ top: 0 });
}

const firstMover = () => byId("new-ask").elements.first.value;

byId("stop").addEventListener("click", async () => {
  const reply = await stop();
  if (reply.ok) toast(t("The machine is stopped."));
  // With no machine on its port, the driver takes the stop but cannot pass it on.
  const sure = reply.ok && state?.machine?.can_stop;
  alarm(sure ? "" : t("The stop may not have reached the machine. If it is moving, cut the power."));
});
onClick("alarm-close", () => alarm(""));
onClick("resume", resume);
onClick("accept", async () => {
  const wasAsked = state?.game?.needs === "accept_table";
  if (!(await command("accept"))) return;
  toast(t("The table is accepted."));
  if (wasAsked) location.hash = "#play";
});
onClick("press", () => {
  return command("move_by_hand", { tidy: state.game.needs === "take_piece", press_button: true });
});
onClick("tidy", () => command("move_by_hand", { tidy: true }));
onClick("hint", () => answer("hint"));
onClick("undo", () => answer("undo"));
onClick("resign-yes", () => answer("resign"));
onClick("resign-no", () => ask(""));
onClick("adopt", () => answer("adopt_board", { to_move: firstMover() }));
for (const id of QUESTIONS) onClick(id, () => ask(byId(`${id}-ask`).hidden ? id : ""));
byId("new-ask").addEventListener("submit", (event) => {
  event.preventDefault();
  answer("new", { first: firstMover() });
});
addEventListener("keydown", (event) => event.key === "Escape" && ask(""));

let shownLevel = "";
byId("level").addEventListener("change", async ({ target }) => {
  if (!(await command("set_level", { level: target.value }))) target.value = state?.game?.level;
});

function showMachine({ machine }) {
  const alone = config.mover === "person" ? ["good", t("Ready")] : ["bad", t("No machine")];
  const lost = state ? alone : ["bad", t("Offline")];
  const [health, status] = machine?.in_the_way ? ["bad", t("Keep clear")] : (MACHINE[machine?.state] ?? lost);
  byId("danger").hidden = !machine?.in_the_way;
  setText(byId("danger"), machine?.in_the_way ? t("Hands away!") : "");
  byId("status").dataset.health = health;
  setText(byId("status"), status);
  const stands = ["idle", "stopped", "unhomed", "holding"].includes(machine?.state);
  if (stands && performance.now() - alarmedAt > ALARM_MS) alarm("");
  // The driver takes a stop in every state, with or without a machine on its port.
  const cannotStop = machine?.firmware === "original" && machine.state !== "disconnected";
  byId("stop").hidden = config.mover === "person";
  byId("stop").classList.toggle("absent", cannotStop);
  setText(byId("stop-label"), cannotStop ? t("To stop, cut the power") : t("Stop"));
}

// The picture is brought up once when the robot asks, since the answer is about what it shows.
let askedToAccept = false;
function showAccepting(asks) {
  const { view } = document.body.dataset;
  if (asks && !askedToAccept && view === "play" && !watching) location.hash = "#camera";
  askedToAccept = asks;
  byId("accepting").hidden = config.mover === "person";
  byId("accept").classList.toggle("primary", asks);
  byId("look").hidden = !asks || view === "camera";
}

// Whichever button the instruction names is beside it.
function showOffers({ game, machine, by_hand: byHand }) {
  const needs = game?.needs;
  byId("resume").hidden = needs !== "see_to_machine" && machine?.state !== "stopped";
  showAccepting(needs === "accept_table");
  const pressing = ["press", "take_piece"].includes(needs) || (needs === "move" && game.press_ends_turn);
  byId("press").hidden = !(byHand && pressing);
  setText(byId("press"), needs === "take_piece" ? t("Take it, and press") : t("Press the button"));
  const over = Boolean(game?.winner);
  byId("tidy").hidden = !(byHand && (needs === "fix_board" || (over && !pressing && byId("resume").hidden)));
  const doIt = game?.phase === "setting_up" ? t("Set it up for me") : t("Put it right for me");
  setText(byId("tidy"), over ? t("Play again") : doIt);
  byId("review").hidden = !game?.record;
  if (game?.record) byId("review").href = `#games/${encodeURIComponent(game.record)}`;
}

function showLevel(level) {
  const list = byId("level");
  if (![...list.options].some((option) => option.value === level)) list.append(html("option", {}, level));
  list.value = shownLevel = level;
}

export function showControls(next) {
  state = next;
  const game = state?.game;
  showMachine(state ?? {});
  showOffers(state ?? {});
  const about = JSON.stringify([game?.game_id, game?.moves.length, game?.winner]);
  if (about !== askedAbout) ask("");
  askedAbout = about;

  const playing = Boolean(game) && game.phase !== "setting_up";
  const ownMoves = playing && game.moves.length > (game.first === "red" ? 1 : 0);
  const slipped = game?.phase === "person_turn" && game.needs !== "move";
  enable(byId("hint"), game?.phase === "person_turn");
  enable(byId("undo"), ownMoves || slipped || game?.ending === "resignation");
  enable(byId("resign"), playing && !game.winner);
  enable(byId("new"), Boolean(game));
  byId("level").disabled = !game;
  if (game && game.level !== shownLevel) showLevel(game.level);
}
