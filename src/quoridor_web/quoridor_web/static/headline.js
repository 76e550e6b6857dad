// The heading over the referee's words, for the Play view and for the big screen.

import { byId, fill, html, setText } from "./dom.js";
import { playersOf, winnerWords } from "./naming.js";
import { t } from "./words.js";

const BY_PHASE = {
  setting_up: ["fix", t("Setting up")],
  restoring: ["fix", t("Taking back")],
  tidying: ["robot", t("The gantry is moving")],
};
const BY_NEED = {
  fix_board: ["fix", t("Put the board right")],
  clear_view: ["fix", t("The camera needs a clear view")],
  take_piece: ["fix", t("The gripper needs you")],
  accept_table: ["fix", t("Is this the table?")],
  see_to_machine: ["fault", t("The machine needs you")],
};
const RESULTS = { blue: ["won", t("You win")], red: ["robot", t("The robot wins")], draw: ["", t("A draw")] };

// At first the nodes miss each other, and that is nobody's to mend.
export const isStarting = (state) =>
  Boolean(state?.details?.is_starting) && ["see_to_machine", "clear_view"].includes(state.game?.needs);

// The tone, the heading and the instruction. `state` is null while the robot cannot be reached.
export function headlineOf(state) {
  const game = state?.game;
  if (!state) return ["fault", t("No connection"), t("The robot cannot be reached. Trying again.")];
  if (!game) return ["fix", t("One moment"), t("Waiting for the referee to start.")];
  if (state.machine?.in_the_way) return ["fault", t("Keep clear of the gantry"), game.instruction];
  if (["moving", "homing"].includes(state.machine?.state)) return [...BY_PHASE.tidying, game.instruction];
  if (isStarting(state)) return ["", t("One moment"), t("The robot is starting.")];
  const arranging = game.needs === "fix_board" && ["setting_up", "restoring", "game_over"].includes(game.phase);
  const heading = (!arranging && BY_NEED[game.needs]) || result(state) || BY_PHASE[game.phase] || turn(state);
  return [...heading, game.instruction];
}

function result({ game, details = {} }) {
  const isNamed = details.blue_name || (details.red ?? "engine") !== "engine";
  const isWon = game.winner === "blue" || (game.winner === "red" && details.red !== "engine");
  return isNamed && isWon ? ["won", winnerWords(details)] : RESULTS[game.winner];
}

function turn({ game, details = {} }) {
  const isPersons = game.phase === "person_turn";
  // The referee is busy with something else, which its instruction names.
  if (isPersons && game.needs === "nothing") return ["", t("One moment")];
  if ((details.red ?? "engine") === "engine") return isPersons ? ["you", t("Your move")] : ["robot", t("The robot's move")];
  return [game.to_move === "blue" ? "you" : "robot", t("{name} to move", { name: playersOf(details)[game.to_move] })];
}

// Its panel never grows, so long words are set smaller. Past the smallest size they scroll.
export function fitHeadline() {
  const words = byId("instruction").parentElement;
  for (const size of [1, 0.9, 0.8, 0.7, 0.62, 0.55]) {
    words.style.setProperty("--fit", size);
    if (words.scrollHeight <= words.clientHeight) return;
  }
}

export function showHeadline([tone, heading, instruction]) {
  byId("say").dataset.tone = tone;
  const withPlaces = () => instruction.split(/\b([a-i][1-9][hv]?)\b/).map((part, i) => (i % 2 ? html("b", {}, part) : part));
  const changes = [setText(byId("heading"), heading), fill(byId("instruction"), instruction, withPlaces)];
  if (changes.includes(true)) fitHeadline();
}

new ResizeObserver(fitHeadline).observe(byId("instruction").parentElement);
