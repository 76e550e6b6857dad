// What the live board shows of the referee's wishes, for the Play view and for the big screen.

import { lastOf } from "./dom.js";
import { t } from "./words.js";

const MAX_LABELS = 4;

function missingPieces(wanted, table) {
  const pawns = ["red", "blue"].filter((colour) => wanted[colour] && wanted[colour] !== table[colour]);
  const walls = Object.entries(wanted.walls).filter(([place]) => !(place in table.walls));
  return [...pawns.map((colour) => [wanted[colour], colour]), ...walls];
}

export function liveScene({ game, table, machine, carried }) {
  const [{ hint, planned_move: plan, wanted }, board] = [game, table ?? game.board];
  const fixing = game.needs === "fix_board";
  const marks = game.marks.filter((place) => fixing || (place !== hint && place !== plan));
  const rings = marks.map((place) => [place, "mark", marks.length <= MAX_LABELS ? place : ""]);
  const ghosts = fixing ? missingPieces(wanted, board) : [];
  if (plan && !marks.includes(plan)) rings.push([plan, "plan"]);
  if (hint && !fixing) {
    rings.push([hint, "hint", t("Hint")]);
    ghosts.push([hint, game.to_move]);
  }
  return { board, last: lastOf(game.moves), rings, ghosts, machine, carried };
}
