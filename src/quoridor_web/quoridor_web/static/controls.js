// The buttons, and the machine's state in the header.

import config from "./config.js";
import { byId, enable, html, onClick, setText, toast } from "./dom.js";
import { isStarting } from "./headline.js";
import { command, resume, stop } from "./link.js";
import { LEVELS, playersOf } from "./naming.js";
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
let askedAbout = {};

function alarm(text) {
  alarmedAt = performance.now();
  byId("alarm").hidden = !text;
  byId("alarm-text").textContent = text;
}

function ask(question) {
  if (question === "new") {
    [choices().first.value, choices().red.value] = [state.game.first, state.details?.red ?? "engine"];
    showChoices();
  }
  if (question === "resign") {
    const { red = "engine" } = state.details ?? {};
    const name = playersOf(state.details)[red === "person" ? state.game.to_move : "blue"];
    setText(byId("resign-question"), red === "engine" ? t("Give this game to the robot?") : t("Does {name} give up?", { name }));
  }
  for (const id of QUESTIONS) {
    const panel = byId(`${id}-ask`);
    if (id !== question && panel.contains(document.activeElement)) byId(id).focus();
    panel.hidden = id !== question;
    byId(id).setAttribute("aria-expanded", id === question);
  }
}

async function answer(name, fields) {
  ask("");
  const reply = await command(name, fields);
  if (reply) scrollTo({ top: 0 });
  return reply;
}

const choices = () => byId("new-ask").elements;

// Only people have names to give, and the robot moves first only when it plays.
function showChoices() {
  const isRobot = choices().red.value === "engine";
  byId("names").hidden = isRobot;
  setText(byId("first-blue"), isRobot ? t("You") : t("Blue"));
  setText(byId("first-red"), isRobot ? t("The robot") : t("Red"));
}

async function startAfresh() {
  const { first, red, blue_name: blueName, red_name: redName } = choices();
  const names = byId("names").hidden ? [] : [["set_player", blueName], ["set_red_player", redName]];
  if (!(await answer("start", { first: first.value, red: red.value }))) return;
  for (const [name, { value }] of names) if (value.trim()) await command(name, { name: value.trim() });
}

// The simulated hand keeps out while the gantry tidies, and does the rest afterwards.
let wantsToPlayAgain = "";
function putItRight() {
  if (state.game.phase !== "tidying") return command("move_by_hand", { tidy: true });
  wantsToPlayAgain = state.game.game_id;
  toast(t("The robot is tidying up. The next game starts as soon as it has finished."));
}

function keepPromise(game) {
  if (game?.game_id !== wantsToPlayAgain || game.needs !== "fix_board") return;
  wantsToPlayAgain = "";
  putItRight();
}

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
onClick("tidy", putItRight);
onClick("hint", () => answer("hint"));
// Its answer is not waited for, so that a second click is answered too. The referee takes it for the same one.
onClick("undo", () => void answer("undo").then((reply) => reply && toast(reply.message)));
onClick("resign-yes", () => answer("resign"));
onClick("resign-no", () => ask(""));
onClick("adopt", () => answer("adopt_board", { to_move: choices().first.value }));
for (const id of QUESTIONS) onClick(id, () => ask(byId(`${id}-ask`).hidden ? id : ""));
byId("new-ask").addEventListener("submit", (event) => {
  event.preventDefault();
  startAfresh();
});
byId("new-ask").addEventListener("change", showChoices);
byId("show-paths").addEventListener("change", ({ target }) => command("show_paths", { on: target.checked }));
addEventListener("keydown", (event) => event.key === "Escape" && ask(""));

let [shownLevel, shownPaths] = ["", null];
byId("level").append(...[...LEVELS].map(([value, name]) => html("option", { value }, name)));
byId("level").addEventListener("change", async ({ target }) => {
  if (!(await command("set_level", { level: target.value }))) target.value = state?.game?.level;
});

function showMachine({ machine }) {
  const alone = config.mover === "person" ? ["good", t("Ready")] : isStarting(state) ? MACHINE.connecting : ["bad", t("No machine")];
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
  if (asks && !askedToAccept && view === "play") location.hash = "#camera";
  askedToAccept = asks;
  byId("accepting").hidden = config.mover === "person";
  byId("accept").classList.toggle("primary", asks);
  byId("look").hidden = !asks || view === "camera";
}

// Whichever button the instruction names is beside it.
function showOffers({ game, machine, details, by_hand: byHand }) {
  const needs = isStarting(state) ? "nothing" : game?.needs;
  byId("resume").hidden = needs !== "see_to_machine" && machine?.state !== "stopped";
  showAccepting(needs === "accept_table");
  const pressing = ["press", "take_piece"].includes(needs) || (needs === "move" && game.press_ends_turn);
  byId("press").hidden = !(byHand && pressing);
  setText(byId("press"), needs === "take_piece" ? t("Take it, and press") : t("Press the button"));
  const over = Boolean(game?.winner);
  byId("tidy").hidden = !(byHand && (needs === "fix_board" || (over && !pressing && byId("resume").hidden)));
  const doIt = game?.phase === "setting_up" ? t("Set it up for me") : t("Put it right for me");
  setText(byId("tidy"), over ? t("Play again") : doIt);
  const record = game && (game.record || (needs === "move" && details?.last_record));
  byId("review").hidden = !record;
  setText(byId("review"), over ? t("Review this game") : t("Review the last game"));
  if (record) byId("review").href = `#games/${encodeURIComponent(record)}`;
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
  keepPromise(game);
  // A question is about one game, and stays open through its moves.
  const about = { id: game?.game_id, winner: game?.winner, resigner: state?.details?.red === "person" && game?.to_move };
  const isResigning = !byId("resign-ask").hidden;
  if (about.id !== askedAbout.id || (isResigning && JSON.stringify(about) !== JSON.stringify(askedAbout))) ask("");
  askedAbout = about;

  const playing = Boolean(game) && game.phase !== "setting_up";
  const robotBegan = game?.first === "red" && state.details?.red !== "person";
  const ownMoves = playing && game.moves.length > (robotBegan ? 1 : 0);
  const slipped = game?.phase === "person_turn" && game.needs !== "move";
  const isWrong = game?.needs === "fix_board";
  const whyNoHint = isWrong ? t("Put the board right first, and then ask for a hint.") : t("A hint is for your own turn.");
  enable(byId("hint"), game?.phase === "person_turn" && !isWrong, whyNoHint);
  enable(byId("undo"), ownMoves || slipped || game?.ending === "resignation", t("There is no move to take back."));
  enable(byId("resign"), playing && !game.winner, t("There is no game in progress."));
  enable(byId("new"), Boolean(game), t("The robot cannot be reached."));
  byId("level").disabled = !game || game.level.endsWith(".py"); // A student's file plays at every level.
  if (game && game.level !== shownLevel) showLevel(game.level);
  if (state && state.show_paths !== shownPaths) byId("show-paths").checked = shownPaths = state.show_paths;
}
