// The two players and the move list, for the live game and for past ones.

import { fill, html, pawnToken } from "./dom.js";
import { moverOf } from "./places.js";
import { counted, t } from "./words.js";

export function showPlayers(element, names, wallsLeft, toMove) {
  const player = (colour) => {
    const active = colour === toMove;
    const walls = wallsLeft?.[colour];
    const count = counted(walls, t("{count} wall left"), t("{count} walls left"));
    const left = wallsLeft ? count : "\u00a0";
    return html(
      "div",
      { class: `player ${colour} ${active ? "active" : ""}` },
      pawnToken(colour),
      html("div", {}, html("strong", {}, names[colour]), html("small", {}, left)),
      html("span", { class: "unseen" }, active ? t("to move") : ""),
    );
  };
  fill(element, [names, wallsLeft, toMove], () => ["blue", "red"].map(player));
}

// With `choose`, each move is a button that calls it with the number of moves played.
export function showMoves(list, first, moves, played, choose) {
  const cell = (move, index) => {
    const token = pawnToken(moverOf(first, index));
    const element = html(choose ? "button" : "span", { class: "move" }, token, move);
    if (choose) element.addEventListener("click", () => choose(index + 1));
    return element;
  };
  fill(list, [first, moves], () => {
    const cells = moves.map(cell);
    return Array.from({ length: Math.ceil(cells.length / 2) }, (_, row) => {
      const number = html("span", { class: "number" }, `${row + 1}`);
      return html("li", {}, number, ...cells.slice(2 * row, 2 * row + 2));
    });
  });
  const before = list.querySelector("[aria-current]");
  const current = list.querySelectorAll(".move")[played - 1] ?? null;
  if (current === before || !list.clientHeight) return;
  before?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "step");
  list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
}
