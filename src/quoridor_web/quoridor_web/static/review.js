// A game's review: the curve of blue's chances, and the moves that changed them most.

import { html, pawnToken, svg } from "./dom.js";
import { request } from "./link.js";
import { colourName, moveNumber } from "./naming.js";
import { moverOf } from "./places.js";
import { t } from "./words.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, FOOT] = [320, 92, 32, 8, 7, 17];
const MOST_TURNS = 5;
const RETRY_MS = 2000;
const shown = new WeakMap();

const xOf = (ply, plies) => LEFT + ((WIDTH - LEFT - RIGHT) * ply) / Math.max(1, plies);
const yOf = (redChance) => TOP + (HEIGHT - TOP - FOOT) * redChance;

function curve({ red_win_chances: chances, turning_points: turns }, choose) {
  const plies = chances.length - 1;
  const point = (ply) => [xOf(ply, plies), yOf(chances[ply])];
  const level = (share) => [
    svg("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: yOf(1 - share), y2: yOf(1 - share) }),
    svg("text", { x: LEFT - 4, y: yOf(1 - share) + 3, "text-anchor": "end" }, `${100 * share}%`),
  ];
  const caption = t("Blue's chance of winning, move by move");
  const picture = svg(
    "svg",
    { class: "curve", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": caption },
    ...[0, 0.5, 1].flatMap(level),
    svg("text", { x: LEFT, y: HEIGHT - 3 }, t("Start")),
    svg("text", { x: WIDTH - RIGHT, y: HEIGHT - 3, "text-anchor": "end" }, t("Move {number}", { number: moveNumber(plies - 1) })),
    svg("polyline", { points: chances.map((_, ply) => point(ply)).join(" ") }),
    ...turns.map((ply) => svg("circle", { cx: point(ply)[0], cy: point(ply)[1], r: 3.5 })),
    svg("line", { class: "now", x1: xOf(plies, plies), x2: xOf(plies, plies), y1: 2, y2: HEIGHT - FOOT + 3 }),
  );
  picture.addEventListener("click", (event) => {
    const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
    choose(Math.min(Math.max(Math.round((plies * (x - LEFT)) / (WIDTH - LEFT - RIGHT)), 0), plies));
  });
  return html("figure", {}, html("figcaption", { class: "note" }, caption), picture);
}

export function turnWords(review, { moves }, ply) {
  const values = { number: moveNumber(ply), move: moves[ply], better: review.best_moves[ply] };
  return t("Move {number}: {better} was better than {move}.", values);
}

function turningPoint(review, game, ply, choose) {
  const colour = moverOf(game.first, ply);
  const attributes = { "aria-label": `${colourName(colour)} ${turnWords(review, game, ply)}`, "data-ply": ply };
  const button = html("button", attributes, pawnToken(colour), `${moveNumber(ply)}. ${game.moves[ply]}`);
  button.addEventListener("click", () => choose(ply));
  return button;
}

// Those that threw most away, in the order of the game.
function greatest({ red_win_chances: chances, turning_points: turns }) {
  const swing = (ply) => Math.abs(chances[ply + 1] - chances[ply]);
  return [...turns].sort((a, b) => swing(b) - swing(a)).slice(0, MOST_TURNS).sort((a, b) => a - b);
}

// `played` is the number of moves on the board.
export function markReview(element, played, plies) {
  for (const name of ["x1", "x2"]) element.querySelector(".now")?.setAttribute(name, xOf(played, plies));
  for (const button of element.querySelectorAll("[data-ply]")) button.setAttribute("aria-pressed", Number(button.dataset.ply) === played);
}

// `choose` is called with a number of moves, and `onReady` with the review, at once if it is known.
export function showReview(element, name, game, choose, onReady = () => {}) {
  const key = JSON.stringify([name, game.moves]);
  const known = shown.get(element);
  if (known?.key === key) return known.review && onReady(known.review);
  const mine = { key };
  const title = html("h2", { class: "eyebrow" }, t("Review"));
  const note = (words) => html("p", { class: "note" }, words);
  shown.set(element, mine);
  element.replaceChildren(title, note(t("Going over the game.")));
  load();

  async function load() {
    if (shown.get(element) !== mine) return;
    const answer = await request(`/api/reviews/${encodeURIComponent(name)}`);
    if (shown.get(element) !== mine) return;
    if (!answer.ok) {
      element.replaceChildren(title, note(t("This game cannot be reviewed just now. Trying again.")));
      return setTimeout(() => (element.offsetParent ? load() : shown.get(element) === mine && shown.delete(element)), RETRY_MS);
    }
    const review = (mine.review = { ...answer, turning_points: greatest(answer) });
    const turns = review.turning_points.map((ply) => turningPoint(review, game, ply, choose));
    const list = turns.length ? html("div", { class: "turns", role: "group", "aria-label": t("Turning points") }, ...turns) : note(t("No move threw much away."));
    element.replaceChildren(title, list, curve(review, choose));
    onReady(review);
  }
}
