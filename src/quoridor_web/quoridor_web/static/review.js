// A game's review: the curve of the person's chances, and the moves that changed them.

import { html, pawnToken, svg } from "./dom.js";
import { request } from "./link.js";
import { moverOf } from "./score.js";
import { t } from "./words.js";

const [WIDTH, HEIGHT, PAD] = [300, 72, 5];
const shown = new WeakMap();

function curve({ red_win_chances: chances, turning_points: turns }) {
  const x = (ply) => PAD + ((WIDTH - 2 * PAD) * ply) / Math.max(1, chances.length - 1);
  const y = (ply) => PAD + (HEIGHT - 2 * PAD) * chances[ply];
  const line = chances.map((_, ply) => `${x(ply)},${y(ply)}`).join(" ");
  const label = t("Blue's chance of winning after each move. Higher is better for blue.");
  return svg(
    "svg",
    { class: "curve", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    svg("line", { x1: 0, x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2 }),
    svg("polyline", { points: line }),
    ...turns.map((ply) => svg("circle", { cx: x(ply + 1), cy: y(ply + 1), r: 3.5 })),
  );
}

function turningPoint(review, { first, moves }, ply, choose) {
  const values = { number: Math.floor(ply / 2) + 1, move: moves[ply], better: review.best_moves[ply] };
  const words = t("Move {number}: {better} was better than {move}.", values);
  const button = html("button", {}, pawnToken(moverOf(first, ply)), words);
  button.addEventListener("click", () => choose(ply));
  return button;
}

// `choose` is called with the number of moves before a turning point. Resolves to the review or null.
export function showReview(element, name, game, choose) {
  const key = JSON.stringify([name, game.moves]);
  if (shown.get(element)?.key !== key) shown.set(element, { key, review: load() });
  return shown.get(element).review;

  async function load() {
    const title = html("h2", { class: "eyebrow" }, t("Review"));
    const note = (words) => html("p", { class: "note" }, words);
    element.replaceChildren(title, note(t("Going over the game.")));
    const review = await request(`/api/reviews/${encodeURIComponent(name)}`);
    if (shown.get(element)?.key !== key) return null;
    if (!review.ok) {
      element.replaceChildren(title, note(t("This game cannot be reviewed just now.")));
      setTimeout(() => shown.get(element)?.key === key && shown.delete(element), 10000);
      return null;
    }
    const turns = review.turning_points.map((ply) => turningPoint(review, game, ply, choose));
    element.replaceChildren(title, curve(review), ...(turns.length ? turns : [note(t("No move threw much away."))]));
    return review;
  }
}
