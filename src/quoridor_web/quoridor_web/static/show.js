// What the big screen plays while nobody does: the rules, and then today's best game.

import { START, boardAfter } from "./places.js";
import { counted, t } from "./words.js";

const [SLOW_MS, BRISK_MS, QUICK_MS] = [2200, 800, 450];

const at = (blue, red, walls = {}) => ({ blue, red, walls });
const file = (letter, from, to) => Array.from({ length: from - to + 1 }, (_, i) => `${letter}${from - i}`);

// Each frame is a caption, a scene, and how long it stays.
function* rules() {
  const goal = t("Reach the far side before the robot does.");
  yield [goal, { board: START, paths: [["blue", file("e", 9, 1)]] }, 2 * SLOW_MS];
  const step = t("On your turn, step one square…");
  for (const board of [at("e8", "e1"), at("e8", "e2"), at("e7", "e2"), at("e7", "e3")]) yield [step, { board }, BRISK_MS];
  const wall = t("…or place a wall, to send the robot the long way round.");
  const walls = {};
  const detours = { d3h: "e3 f3 f4 f5 f6 f7 f8 f9", f3h: "e3 d3 c3 c4 c5 c6 c7 c8 c9" };
  for (const [place, path] of Object.entries(detours)) {
    walls[place] = "blue";
    yield [wall, { board: at("e7", "e3", { ...walls }), last: place, paths: [["red", path.split(" ")]] }, SLOW_MS];
  }
  yield [t("Each side has ten walls. A way through must always stay open."), { board: at("e7", "e3", walls), paths: [["red", detours.f3h.split(" ")]] }, 2 * SLOW_MS];
  const jump = t("Face to face? Jump over.");
  yield [jump, { board: at("c6", "c5", walls), steps: ["c4"] }, SLOW_MS];
  yield [jump, { board: at("c4", "c5", walls) }, BRISK_MS];
  for (const square of file("c", 3, 1)) yield [t("The first to arrive wins."), { board: at(square, "c5", walls), last: square }, square === "c1" ? SLOW_MS : QUICK_MS];
}

function* replay({ name, won, count, first, moves }) {
  const values = { name: name || t("A visitor") };
  const caption = won
    ? counted(count, t("Today's best game: {name} won in {count} move."), t("Today's best game: {name} won in {count} moves."), values)
    : counted(count, t("Today's best game: {name} held out for {count} move."), t("Today's best game: {name} held out for {count} moves."), values);
  for (let played = 0; played <= moves.length; played += 1) {
    const scene = { board: boardAfter(START, first, moves.slice(0, played)), last: moves[played - 1] };
    yield [caption, scene, played === moves.length ? 2 * SLOW_MS : QUICK_MS];
  }
}

export class Show {
  // `onFrame` is called with a caption and a scene.
  constructor(onFrame) {
    Object.assign(this, { onFrame, best: null, timer: null });
  }

  *frames() {
    for (;;) {
      yield* rules();
      if (this.best) yield* replay(this.best);
    }
  }

  start() {
    if (this.timer) return;
    const frames = this.frames();
    const next = () => {
      const [caption, scene, ms] = frames.next().value;
      this.onFrame(caption, scene);
      this.timer = setTimeout(next, ms);
    };
    next();
  }

  stop() {
    clearTimeout(this.timer);
    this.timer = null;
  }
}
