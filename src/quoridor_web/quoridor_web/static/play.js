// The live game: the referee's words, the table, and the moves.

import { BoardView } from "./board.js";
import { byId, fill, html, setText } from "./dom.js";
import { Hand } from "./hand.js";
import { watching } from "./link.js";
import { describe, isSquare } from "./places.js";
import { showReview } from "./review.js";
import { showMoves, showPlayers } from "./score.js";
import { t } from "./words.js";

const BY_PHASE = {
  setting_up: ["fix", t("Setting up")],
  restoring: ["fix", t("Taking back")],
  person_turn: ["you", t("Your move")],
};
const BY_NEED = {
  fix_board: ["fix", t("Put the board right")],
  clear_view: ["fix", t("The camera needs a clear view")],
  take_piece: ["fix", t("The gripper needs you")],
  accept_table: ["fix", t("Is this the table?")],
  see_to_machine: ["fault", t("The machine needs you")],
};
const RESULTS = { blue: ["won", t("You win")], red: ["robot", t("The robot wins")], draw: ["", t("Draw")] };
const MAX_LABELS = 4;

let state = null;
let lastGame = null;
let lastTable = null;
const view = new BoardView(byId("board"));
const hand = new Hand(view, () => showPlay(state));
new ResizeObserver(fitInstruction).observe(byId("instruction").parentElement);

// `next` is null while the robot cannot be reached. The last position then stays, dimmed.
export function showPlay(next) {
  state = next;
  const game = state?.game;
  if (game) [lastGame, lastTable] = [game, state.table ?? game.board];
  hand.take(state ?? {});
  byId("live").classList.toggle("stale", !game);
  showInstruction(game);
  showTable(game);
  showChance(lastGame);

  const toMove = game && !game.winner && game.to_move;
  showPlayers(byId("players"), { blue: state?.player || t("You"), red: t("Robot") }, lastGame?.walls_left, toMove);
  const { first = "blue", moves = [] } = lastGame ?? {};
  showMoves(byId("moves"), first, moves, moves.length);
  setText(byId("last-move"), moves.length ? t("Last move: {move}.", { move: moves.at(-1) }) : "");
  const record = game?.record;
  byId("live-review").hidden = !record || watching;
  if (!byId("live-review").hidden) {
    const open = (ply) => (location.hash = `#games/${encodeURIComponent(record)}/${ply}`);
    showReview(byId("live-review"), record, game, open);
  }
}

function words(game) {
  if (!state) return ["fault", t("No connection"), t("The robot cannot be reached. Trying again.")];
  if (!game) return ["fix", t("One moment"), t("Waiting for the referee to start.")];
  if (state.machine?.in_the_way) return ["fault", t("Keep clear of the gantry"), game.instruction];
  if (["moving", "homing"].includes(state.machine?.state)) {
    return ["robot", t("The gantry is moving"), game.instruction];
  }
  const arranging = game.needs === "fix_board" && ["setting_up", "restoring", "game_over"].includes(game.phase);
  const heading =
    (!arranging && BY_NEED[game.needs]) || RESULTS[game.winner] || BY_PHASE[game.phase];
  return [...(heading ?? ["robot", t("The robot's move")]), game.instruction];
}

function showInstruction(game) {
  const [tone, heading, instruction] = words(game);
  byId("say").dataset.tone = tone;
  setText(byId("heading"), heading);
  const changed = fill(byId("instruction"), instruction, () =>
    instruction.split(/\b([a-i][1-9][hv]?)\b/).map((part, i) => (i % 2 ? html("b", {}, part) : part)),
  );
  if (changed) fitInstruction();
}

// Its panel never grows, so a long instruction is set smaller. Past the smallest size it scrolls.
function fitInstruction() {
  const words = byId("instruction").parentElement;
  for (const size of [1, 0.9, 0.8, 0.7, 0.62]) {
    words.style.setProperty("--fit", size);
    if (words.scrollHeight <= words.clientHeight) return;
  }
}

function showTable(game) {
  const scene = { board: lastTable, flipped: byId("flip").checked, last: lastGame?.moves.at(-1) };
  if (lastTable) setText(byId("pieces"), describe(lastTable));
  if (!game) return view.draw(scene);

  const { hint, planned_move: plan, wanted } = game;
  const fixing = game.needs === "fix_board";
  const marks = game.marks.filter((place) => fixing || (place !== hint && place !== plan));
  const rings = marks.map((place) => [place, "mark", marks.length <= MAX_LABELS ? place : ""]);
  const ghosts = fixing ? missingPieces(wanted, lastTable) : [];
  if (plan && !marks.includes(plan)) rings.push([plan, "plan"]);
  if (hint && !fixing) {
    rings.push([hint, "hint", t("Hint")]);
    ghosts.push([hint, "blue"]);
  }
  const choosing = game.phase === "person_turn" && game.needs === "move";
  const overlay = hand.overlay();
  view.draw({
    ...scene,
    steps: choosing ? game.legal_moves.filter(isSquare) : [],
    ghosts: [...ghosts, ...overlay.ghosts],
    rings: [...rings, ...overlay.rings],
    machine: state.machine,
    carried: state.carried,
  });
}

function missingPieces(wanted, table) {
  const pawns = ["red", "blue"].filter((colour) => wanted[colour] && wanted[colour] !== table[colour]);
  const walls = Object.entries(wanted.walls).filter(([place]) => !(place in table.walls));
  return [...pawns.map((colour) => [wanted[colour], colour]), ...walls];
}

function showChance(game) {
  byId("chance").hidden = !byId("show-chance").checked;
  const red = { red: 1, blue: 0, draw: null }[game?.winner] ?? game?.red_win_chance ?? null;
  const percent = (share) => (red === null ? "–" : `${Math.round(100 * share)}%`);
  setText(byId("chance-blue"), `${t("You")} ${percent(1 - red)}`);
  setText(byId("chance-red"), `${t("Robot")} ${percent(red)}`);
  byId("chance-bar").style.width = `${100 * (1 - (red ?? 0.5))}%`;
}
