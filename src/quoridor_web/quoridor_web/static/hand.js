// Moving pieces on the simulated table by mouse, finger or keyboard. Nothing is judged here:
// the piece moves, legal or not, and the referee sees it through the camera.

import { byId, setText, toast } from "./dom.js";
import { command } from "./link.js";
import { grooveAt, indices, isOnWall, isSquare, isWall, nearest, placeAt } from "./places.js";
import { t } from "./words.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const TOOL_KEYS = { p: "", h: "h", v: "v" };
// How long a piece is shown as on its way, should the camera never see it arrive.
const ARRIVAL_MS = 4000;
const [MOUSE_SLACK_MM, FINGER_SLACK_MM] = [4.5, 8];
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
      else toast(t("Type a square, a1 to i9, or a wall place, a1h to h8v."));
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
    // The tool stays until a move is accepted, so that a wall that was refused can be tried again.
    if (game?.moves.length > this.game?.moves.length) this.tool = "";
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
    if (this.holdingRed) return t("Now choose the square for the red pawn.");
    if (this.game?.needs === "fix_board") return t("Choose a square for your pawn, or a wall to take back.");
    if (!touchScreen.matches) {
      return t("Click a square or a groove: that presses the button too. Keys: arrows, Enter, P, H, V.");
    }
    if (this.tool) return t("Tap a crossing to aim, and again to place the wall.");
    return t("Tap a square: that presses the button too.");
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
    // A wall that does not belong can be picked up anywhere along its length, with any tool.
    const spare = Object.keys(this.table.walls)
      .filter((place) => !(place in this.game.wanted.walls))
      .find((place) => isOnWall(point, place, byTouch ? FINGER_SLACK_MM : MOUSE_SLACK_MM));
    return spare ?? nearest(point, this.toolAt(point, byTouch));
  }

  // The pawn's own square, while it is asked for, is never taken for a wall place.
  toolAt(point, byTouch) {
    const { game, table } = this;
    const square = nearest(point);
    const asked = ["red", "blue"].some((colour) => game.wanted[colour] === square && table[colour] !== square);
    if (game.needs === "fix_board" && asked) return "";
    return this.tool || (byTouch ? "" : grooveAt(point));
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
      setText(byId("aimed"), legal ? this.aim : t("{place} is not a legal move.", { place: this.aim }));
    } else if (event.key === "Enter" || event.key === " ") {
      if (this.aim && !event.repeat) this.play(this.aim);
    } else {
      return;
    }
    event.preventDefault();
  }

  colourFor(place) {
    if (isWall(place)) return this.game.wanted.walls[place] === "red" ? "red" : "blue";
    const { wanted, needs } = this.game;
    const faintRed = needs === "fix_board" && place === wanted.red && this.table.red !== place;
    return this.holdingRed || faintRed ? "red" : "blue";
  }

  play(place) {
    const { game, table } = this;
    if (!this.free) {
      if (!this.sent) toast(game.winner ? t("This game is over.") : t("It is not your turn."));
      return;
    }
    const colour = this.colourFor(place);
    if (place in table.walls) {
      const rack = table.walls[place] === "red" ? "red:" : "blue:";
      if (place in game.wanted.walls) toast(t("There is already a wall at {place}.", { place }));
      else this.send(place, rack, false, [], (seen) => !(place in seen.walls));
    } else if (isWall(place) && colour === "blue" && table.racks?.blue.length === 0) {
      toast(t("You have no walls left."));
    } else if (isWall(place)) {
      const isMove = !(place in game.wanted.walls);
      this.send(`${colour}:`, place, isMove, [[place, colour]], (seen) => place in seen.walls);
    } else if (place === table.red) {
      this.holdingRed = !this.holdingRed && table.red !== game.wanted.red;
      if (table.red === game.wanted.red) toast(t("The robot's pawn is on that square."));
      this.redraw();
    } else if (place !== table.blue || game.needs === "fix_board") {
      const isMove = colour === "blue" && place !== game.wanted.blue;
      this.send(colour, place, isMove, [[place, colour]], (seen) => seen[colour] === place);
    }
  }

  // Putting a piece back is not a move, so no press follows it.
  async send(source, target, isMove, ghosts, arrived) {
    const sent = { ghosts, arrived: (seen) => !seen || arrived(seen), answered: false };
    Object.assign(this, { sent, holdingRed: false });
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
