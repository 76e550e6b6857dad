// Moving pieces on the simulated table by mouse, finger or keyboard. Nothing is judged here:
// the piece moves, legal or not, and the referee sees it through the camera.

import { byId, setText, toast } from "./dom.js";
import { command } from "./link.js";
import { grooveAt, indices, isSquare, isWall, nearest, placeAt } from "./places.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const TOOL_KEYS = { p: "", h: "h", v: "v" };
// How long a piece is shown as on its way, should the camera never see it arrive.
const ARRIVAL_MS = 4000;
const touchScreen = matchMedia("(pointer: coarse)");

export class Hand {
  constructor(view, redraw) {
    Object.assign(this, { view, redraw, game: null, table: null, offered: false });
    this.aim = "";
    this.holdingRed = false;
    this.sent = null;
    const board = view.element;
    board.addEventListener("pointerdown", (event) => (this.byTouch = event.pointerType !== "mouse"));
    board.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse") this.setAim(this.placeUnder(event, false));
    });
    board.addEventListener("pointerleave", (event) => {
      if (event.pointerType === "mouse") this.setAim("");
    });
    board.addEventListener("click", (event) => this.click(event));
    board.addEventListener("keydown", (event) => this.key(event));
    board.addEventListener("focus", () => {
      if (board.matches(":focus-visible")) this.setAim(this.cursor(0, 0));
    });
    byId("tools").addEventListener("change", () => this.setAim(""));
    byId("typed").addEventListener("submit", (event) => {
      event.preventDefault();
      const place = byId("place").value.trim().toLowerCase();
      if (isSquare(place) || isWall(place)) this.play(place);
      else toast("Type a square, a1 to i9, or a wall place, a1h to h8v.");
    });
  }

  get tool() {
    return byId("tools").querySelector(":checked").value;
  }

  set tool(value) {
    byId("tools").querySelector(`[value="${value}"]`).checked = true;
  }

  get free() {
    const { offered, game } = this;
    return offered && !this.sent && (game.phase === "person_turn" || game.needs === "fix_board");
  }

  take({ game, table, by_hand: byHand }) {
    Object.assign(this, { game, table: table ?? game?.board, offered: Boolean(game && byHand) });
    if (this.sent?.answered && this.sent.arrived(this.table)) this.sent = null;
    if (game?.needs !== "fix_board") this.holdingRed = false;
    const board = this.view.element;
    byId("hand").hidden = !this.offered;
    board.classList.toggle("playable", this.free);
    board.setAttribute("role", this.offered ? "application" : "img");
    if (this.offered) board.setAttribute("tabindex", 0);
    else board.removeAttribute("tabindex");
    setText(byId("how"), this.advice());
  }

  advice() {
    if (this.holdingRed) return "Now choose the square for the red pawn.";
    if (this.game?.needs === "fix_board") return "Choose a square for your pawn, or a wall to take back.";
    if (!touchScreen.matches) {
      return "Click a square or a groove: that presses the button too. Keys: arrows, Enter, P, H, V.";
    }
    if (this.tool) return "Tap a crossing to aim, and again to place the wall.";
    return "Tap a square: that presses the button too.";
  }

  // What to draw over the board.
  overlay() {
    if (this.sent) return { ghosts: this.sent.ghosts, rings: [] };
    const { aim, game, table } = this;
    if (!this.free) return { ghosts: [], rings: [] };
    const rings = this.holdingRed && table.red ? [[table.red, "aim"]] : [];
    if (!aim) return { ghosts: [], rings };
    const fine = game.needs === "fix_board" || game.legal_moves.includes(aim) || aim === table.blue;
    const vacant = !(aim in table.walls) && aim !== table.red && aim !== table.blue;
    return {
      ghosts: fine && vacant ? [[aim, this.colourFor(aim)]] : [],
      rings: [...rings, [aim, fine ? "aim" : "illegal"]],
    };
  }

  setAim(place) {
    this.aim = place;
    this.redraw();
  }

  placeUnder(event, byTouch) {
    const point = this.offered && this.view.pointOf(event);
    if (!point) return "";
    const spare = ["h", "v"]
      .map((orientation) => this.spareWallAt(point, orientation))
      .find(Boolean);
    return spare ?? nearest(point, this.tool || (byTouch ? "" : grooveAt(point)));
  }

  // A wall that does not belong can be picked up anywhere along its length, with any tool.
  spareWallAt([x, y], orientation) {
    if (grooveAt([x, y]) !== orientation) return undefined;
    return [-14, 14]
      .map((along) => nearest(orientation === "h" ? [x + along, y] : [x, y + along], orientation))
      .find((place) => place in this.table.walls && !(place in this.game.wanted.walls));
  }

  click(event) {
    const place = this.placeUnder(event, this.byTouch);
    if (!place) return;
    // A finger is wider than a groove, so it gets to see where the wall would go.
    const aiming = this.byTouch && isWall(place) && place !== this.aim && !(place in this.table.walls);
    if (aiming && this.free) this.setAim(place);
    else this.play(place);
  }

  cursor(right, up) {
    const [column, row] = indices(this.aim || this.table?.blue || "e5");
    const sign = this.view.scene.flipped ? 1 : -1;
    return placeAt(column + sign * right, row + sign * up, this.tool);
  }

  key(event) {
    if (!this.offered || event.ctrlKey || event.metaKey || event.altKey) return;
    const letter = event.key.toLowerCase();
    if (event.key in ARROWS || letter in TOOL_KEYS) {
      if (letter in TOOL_KEYS) this.tool = TOOL_KEYS[letter];
      this.setAim(this.cursor(...(ARROWS[event.key] ?? [0, 0])));
      const legal = this.game.legal_moves.includes(this.aim);
      setText(byId("aimed"), legal ? this.aim : `${this.aim}, not a legal move`);
    } else if (event.key === "Enter" || event.key === " ") {
      if (this.aim && !event.repeat) this.play(this.aim);
    } else {
      return;
    }
    event.preventDefault();
  }

  colourFor(place) {
    if (isWall(place)) return this.game.wanted.walls[place] === "red" ? "red" : "blue";
    return this.holdingRed || (!this.table.red && place === this.game.wanted.red) ? "red" : "blue";
  }

  play(place) {
    const { game, table } = this;
    if (!this.free) {
      if (!this.sent) toast(game.winner ? "This game is over." : "It is not your turn.");
      return;
    }
    const colour = this.colourFor(place);
    if (place in table.walls) {
      const rack = table.walls[place] === "red" ? "red:" : "blue:";
      if (place in game.wanted.walls) toast(`There is already a wall at ${place}.`);
      else this.send(place, rack, false, [], (seen) => !(place in seen.walls));
    } else if (isWall(place)) {
      const isMove = !(place in game.wanted.walls);
      this.send(`${colour}:`, place, isMove, [[place, colour]], (seen) => place in seen.walls);
    } else if (place === table.red) {
      this.holdingRed = !this.holdingRed && table.red !== game.wanted.red;
      if (table.red === game.wanted.red) toast("The robot's pawn is on that square.");
      this.redraw();
    } else if (place !== table.blue || game.needs === "fix_board") {
      const isMove = colour === "blue" && place !== game.wanted.blue;
      this.send(colour, place, isMove, [[place, colour]], (seen) => seen[colour] === place);
    }
  }

  // Putting a piece back is not a move, so no press follows it.
  async send(source, target, isMove, ghosts, arrived) {
    const sent = { ghosts, arrived: (seen) => !seen || arrived(seen), answered: false };
    Object.assign(this, { sent, holdingRed: false, tool: "" });
    byId("place").value = "";
    this.setAim("");
    const press = isMove && this.game.phase === "person_turn";
    sent.answered = await command("move_by_hand", { source, target, press_button: press });
    this.redraw();
    const giveUp = () => {
      if (this.sent === sent) this.sent = null;
      this.redraw();
    };
    setTimeout(giveUp, sent.answered ? ARRIVAL_MS : 0);
  }
}
