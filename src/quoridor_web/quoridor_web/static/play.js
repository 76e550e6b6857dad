// The live game: the referee's words, the table, and the moves.

import { BoardView } from "./board.js";
import { byId, fill, html, setText } from "./dom.js";
import { Hand } from "./hand.js";
import { describe, inWords, isSquare } from "./places.js";
import { moverOf, showMoves, showPlayers } from "./score.js";

const BY_PHASE = {
  setting_up: ["fix", "Setting up"],
  restoring: ["fix", "Undo"],
  person_turn: ["you", "Your move"],
};
const BY_NEED = {
  fix_board: ["fix", "Put the board right"],
  clear_view: ["fix", "The camera needs a clear view"],
  take_piece: ["fix", "The gripper needs you"],
  see_to_machine: ["fault", "The machine needs you"],
};
const RESULTS = { blue: ["won", "You win"], red: ["robot", "The robot wins"], draw: ["", "Draw"] };
const MAX_LABELS = 4;

let state = null;
let lastGame = null;
let lastTable = null;
const view = new BoardView(byId("board"));
const hand = new Hand(view, () => showPlay(state));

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
  showPlayers(byId("players"), { blue: "You", red: "Robot" }, lastGame?.walls_left, toMove);
  const { first = "blue", moves = [] } = lastGame ?? {};
  showMoves(byId("moves"), first, moves, moves.length);
  const mover = moverOf(first, moves.length - 1);
  setText(byId("last-move"), moves.length ? `Last move: ${mover}, ${inWords(moves.at(-1))}.` : "");
}

function words(game) {
  if (!state) return ["fault", "No connection", "The robot cannot be reached. Trying again."];
  if (!game) return ["fix", "One moment", "Waiting for the referee to start."];
  if (state.machine?.in_the_way) return ["fault", "Keep clear of the gantry", game.instruction];
  if (["moving", "homing"].includes(state.machine?.state)) {
    return ["robot", "The gantry is moving", game.instruction];
  }
  const arranging = game.needs === "fix_board" && ["setting_up", "restoring"].includes(game.phase);
  const heading =
    (!arranging && BY_NEED[game.needs]) || RESULTS[game.winner] || BY_PHASE[game.phase];
  return [...(heading ?? ["robot", "The robot's move"]), game.instruction];
}

function showInstruction(game) {
  const [tone, heading, instruction] = words(game);
  byId("say").dataset.tone = tone;
  setText(byId("heading"), heading);
  byId("instruction").classList.toggle("long", instruction.length > 90);
  fill(byId("instruction"), instruction, () =>
    instruction.split(/\b([a-i][1-9][hv]?)\b/).map((part, i) => (i % 2 ? html("b", {}, part) : part)),
  );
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
    rings.push([hint, "hint", "hint"]);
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
  setText(byId("chance-blue"), `You ${percent(1 - red)}`);
  setText(byId("chance-red"), `Robot ${percent(red)}`);
  byId("chance-bar").style.width = `${100 * (1 - (red ?? 0.5))}%`;
}
