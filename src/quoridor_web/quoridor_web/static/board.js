// Draws a board into an <svg>, whose units are millimetres.

import { fill, svg } from "./dom.js";
import { FILES, PITCH, RACK_X, SIDE, TILE, centre, isSquare, isWall, placeAt } from "./places.js";

const MARGIN = 13;
const RACK_WIDTH = 62;
// On screen the racks stand a little further out than on the table, to clear the frame.
const RACK_SHIFT = 15;
const COLOURS = ["red", "blue"];
const sequence = (count) => [...Array(count).keys()];

function box([x, y], width, height, attributes) {
  return svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 2.5, ...attributes });
}

// The pawns and the stripes, which every board and token on the page refers to.
document.body.prepend(
  svg(
    "svg",
    { class: "defs", "aria-hidden": true },
    svg(
      "defs",
      {},
      svg(
        "pattern",
        { id: "stripes", width: 5, height: 5, patternUnits: "userSpaceOnUse", patternTransform: "rotate(40)" },
        svg("rect", { width: 5, height: 5, class: "stripe-ground" }),
        svg("rect", { width: 1.4, height: 5, class: "stripe" }),
      ),
      svg(
        "g",
        { id: "red-pawn" },
        svg("path", { class: "red-body", d: "M0-9.6 8.3-4.8V4.8L0 9.6-8.3 4.8V-4.8z" }),
        svg("path", { class: "letter", d: "M-2.4 3.8v-7.6h2.8a2.15 2.15 0 0 1 0 4.3h-2.8m2.9 0 2.2 3.3" }),
      ),
      svg(
        "g",
        { id: "blue-pawn" },
        svg("circle", { class: "blue-body", r: 9.2 }),
        svg("path", { class: "letter", d: "M-2.3-.2H.4a1.8 1.8 0 0 0 0-3.6h-2.7v7.6h3a2 2 0 0 0 0-4z" }),
      ),
    ),
  ),
);

// Both of a position's shortest paths, as a scene takes them.
export const bothPaths = (paths) => Object.entries(paths ?? {});

export class BoardView {
  constructor(element) {
    this.element = element;
    const group = (name = "") => svg("g", { class: name });
    [this.ground, this.under, this.walls, this.over] = sequence(4).map(() => group());
    this.pawns = { red: group("pawn"), blue: group("pawn") };
    for (const colour of COLOURS) this.pawns[colour].append(svg("use", { href: `#${colour}-pawn` }));
    this.gantry = this.makeGantry();
    element.append(this.ground, this.under, this.walls, ...Object.values(this.pawns), this.over);
    element.append(this.gantry);
    this.scene = { board: null };
    new ResizeObserver(() => this.draw(this.scene)).observe(element);
  }

  // Table to screen; it is its own inverse. Unflipped, the person's side is the near one.
  turn([x, y]) {
    return this.scene.flipped ? [x, SIDE - y] : [SIDE - x, y];
  }

  // The point of the table under a pointer, or null off the squares and grooves.
  pointOf(event) {
    const toSvg = this.element.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toSvg);
    const inside = [x, y].every((value) => value >= 0 && value <= SIDE);
    return inside ? this.turn([x, y]) : null;
  }

  // scene: { board, flipped, last, steps, ghosts: [[place, colour]], rings: [[place, kind, label]],
  //          paths: [[kind, squares]], machine, carried }
  draw(scene) {
    this.scene = scene;
    const { board, flipped, last = "", steps = [], ghosts = [], rings = [], paths = [] } = scene;
    // A narrow screen spends its width on the squares.
    const racks = Boolean(board?.racks) && this.element.clientWidth > Math.max(600, 1.3 * this.element.clientHeight);
    const side = MARGIN + (racks ? RACK_WIDTH + 5 : 0);
    const viewBox = [-side, -MARGIN, SIDE + 2 * side, SIDE + 2 * MARGIN];
    this.element.setAttribute("viewBox", viewBox.join(" "));

    fill(this.ground, [flipped, racks], () => this.drawGround(racks));
    fill(this.under, [flipped, last, steps, paths], () => [
      ...(isSquare(last) ? [box(this.at(last), TILE, TILE, { class: "last-square" })] : []),
      ...paths.map(([kind, squares]) => this.path(kind, squares)),
      ...steps.map((step) => box(this.at(step), 7, 7, { class: "step", rx: 3.5 })),
    ]);
    fill(this.walls, [flipped, racks, board, last], () => [
      ...(racks ? this.drawRackWalls(board.racks) : []),
      ...Object.entries(board?.walls ?? {}).map(([place, colour]) =>
        this.piece(place, colour, place === last ? "last" : ""),
      ),
    ]);
    for (const colour of COLOURS) {
      const [pawn, square] = [this.pawns[colour], board?.[colour]];
      pawn.style.display = square ? "" : "none";
      if (square) pawn.style.transform = translation(this.at(square));
    }
    const marked = rings.filter(([place]) => isSquare(place) || isWall(place));
    fill(this.over, [flipped, ghosts, marked], () => [
      ...ghosts.map(([place, colour]) => this.piece(place, colour, "ghost")),
      ...marked.map(([place, kind]) => this.ring(place, kind)),
      ...marked.filter(([, , label]) => label).map((ring) => this.tag(...ring)),
    ]);
    this.drawGantry(scene, racks);
  }

  at(place) {
    return this.turn(centre(place));
  }

  slotAt(colour, index) {
    const x = RACK_X[colour] + Math.sign(RACK_X[colour]) * (RACK_SHIFT + 1);
    return this.turn([x, PITCH * index - 3]);
  }

  drawGround(racks) {
    const whole = SIDE + 2 * MARGIN;
    const parts = [box([SIDE / 2, SIDE / 2], whole, whole, { class: "frame", rx: 8 })];
    for (const i of sequence(9)) {
      const goal = { 0: "goal-blue", 8: "goal-red" }[i] ?? "";
      for (const column of sequence(9)) {
        const place = placeAt(column, i);
        parts.push(box(this.at(place), TILE, TILE, { class: `tile ${goal}`, "data-square": place }));
      }
      const [x, y] = this.at(placeAt(i, i));
      for (const edge of [-MARGIN / 2, SIDE + MARGIN / 2]) {
        parts.push(svg("text", { x, y: edge }, FILES[i]), svg("text", { x: edge, y }, `${i + 1}`));
      }
    }
    for (const colour of racks ? COLOURS : []) {
      parts.push(box(this.slotAt(colour, 4.5), RACK_WIDTH, whole, { class: "rack", rx: 8 }));
      parts.push(...sequence(10).map((i) => box(this.slotAt(colour, i), 50, 5, { class: "slot" })));
    }
    return parts;
  }

  drawRackWalls(racks) {
    return COLOURS.flatMap((colour) =>
      racks[colour].map((i) => box(this.slotAt(colour, i), 52, 6, { class: `wall ${colour}` })),
    );
  }

  piece(place, colour, extra) {
    const [x, y] = this.at(place);
    if (isSquare(place)) return svg("use", { href: `#${colour}-pawn`, x, y, class: extra });
    const size = place.endsWith("h") ? [54, 6.4] : [6.4, 54];
    return box([x, y], ...size, { class: `wall ${colour} ${extra}`, "data-wall": place });
  }

  // Each colour keeps to its own side of the squares, so that one path never hides the other.
  path(kind, squares) {
    const aside = kind.includes("red") ? -3 : 3;
    const points = squares.map((square) => this.at(square).map((mm) => mm + aside).join(","));
    return svg("polyline", { class: `path ${kind}`, points: points.join(" ") });
  }

  ring(place, kind) {
    const size = { h: [59, 11], v: [11, 59] }[place[2]] ?? [TILE + 1, TILE + 1];
    return box(this.at(place), ...size, { class: `ring ${kind}`, rx: 4, "data-place": place });
  }

  tag(place, kind, label) {
    const [x, middle] = this.at(place);
    const y = middle - ({ h: 10, v: 33 }[place[2]] ?? 16);
    const plate = box([x, y], 6 + 4.2 * label.length, 9.5, { rx: 3 });
    return svg("g", { class: `tag ${kind}` }, plate, svg("text", { x, y }, label));
  }

  makeGantry() {
    this.beam = box([0, SIDE / 2], 9, SIDE + 2 * MARGIN, { class: "beam", rx: 0 });
    this.load = svg("g");
    this.fingers = sequence(2).map(() => box([0, 0], 14, 3.6, { class: "finger", rx: 1.4 }));
    this.wrist = svg("g", { class: "wrist" }, this.load, ...this.fingers);
    this.head = svg("g", { class: "head" }, svg("circle", { class: "hub", r: 14 }), this.wrist);
    return svg("g", { class: "gantry" }, this.beam, this.head);
  }

  // The servo angles are read against the default calibration, which is near enough for a sketch.
  drawGantry({ machine, carried }, racks) {
    const busy = ["moving", "homing", "holding", "stopped"].includes(machine?.state);
    const known = busy || (racks && machine?.state === "idle");
    this.gantry.style.display = known ? "" : "none";
    if (!known) return;
    const share = (value, from, to) => Math.min(Math.max((value - from) / (to - from), 0), 1);
    const shift = RACK_SHIFT * share(machine.x_mm, 0, RACK_X.red);
    const [x, y] = this.turn([machine.x_mm - shift, Math.max(machine.y_mm, 4)]);
    const height = 0.9 + 0.2 * share(machine.lift, 10, 130);
    const grip = carried === "pawn" ? 10.5 : 11.5 - 8.5 * share(machine.gripper, 100, 180);
    this.gantry.classList.toggle("busy", busy);
    this.beam.style.transform = translation([x, 0]);
    this.head.style.transform = `${translation([x, y])} scale(${height})`;
    this.wrist.style.transform = `rotate(${90 * share(machine.rotation, 0, 65)}deg)`;
    this.fingers.forEach((finger, i) => {
      finger.style.transform = translation([0, i ? grip : -grip]);
    });
    fill(this.load, carried, () => {
      if (carried === "wall") return [box([0, 0], 52, 6, { class: "wall red" })];
      return carried ? [svg("use", { href: "#red-pawn" })] : [];
    });
  }
}

const translation = ([x, y]) => `translate(${x}px, ${y}px)`;
