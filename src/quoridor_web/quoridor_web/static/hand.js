// Moves made on the Play view's board.
//
// On the simulated table nothing is judged here: the piece moves, legal or not, and the referee
// sees it through the camera. When red is played from the page, the referee is asked instead.

import { byId, toast } from "./dom.js";
import { command } from "./link.js";
import { Picker } from "./picker.js";
import { isSquare, isWall, other, wallInTheWay, whyNoRoom } from "./places.js";
import { t } from "./words.js";

// How long a piece is shown as on its way, should the camera never see it arrive.
const ARRIVAL_MS = 4000;
const MARKED_MS = 5000;

export class Hand {
  constructor(view, redraw) {
    Object.assign(this, { redraw, game: null, table: null, red: "engine", isSimulated: false });
    Object.assign(this, { holdingRival: false, sent: null, refused: [], lastWall: null });
    this.picker = new Picker(view, byId("hand"), this);
    [this.picker.tools.id, this.picker.form.id, this.picker.note.id] = ["tools", "typed", "how"];
    this.picker.form.elements[0].id = "place";
  }

  get isOffered() {
    return Boolean(this.game) && (this.isSimulated || this.red === "page");
  }

  get isChoosing() {
    return this.game?.needs === "choose";
  }

  get isFixing() {
    return this.game?.needs === "fix_board";
  }

  get free() {
    if (!this.isOffered || this.sent) return false;
    return this.isChoosing || (this.isSimulated && (this.game.phase === "person_turn" || this.isFixing));
  }

  // Whose pieces a click moves.
  get mover() {
    return this.isChoosing || this.red === "person" ? this.game.to_move : "blue";
  }

  get home() {
    return this.table?.[this.mover];
  }

  get legalMoves() {
    return this.game.legal_moves;
  }

  // Those that do not belong, or have to be straightened.
  get looseWalls() {
    return Object.keys(this.table.walls).filter((place) => !(place in this.game.wanted.walls) || this.isToCentre(place));
  }

  get askedSquares() {
    const { game, table } = this;
    const isAsked = (colour) => table[colour] !== game.wanted[colour] || this.isToCentre(table[colour]);
    return this.isFixing ? ["red", "blue"].filter(isAsked).map((colour) => game.wanted[colour]) : [];
  }

  // The piece there is in the right place, and the referee is still not content with it.
  isToCentre(place) {
    const { game, table } = this;
    const isRight = (board) => place in board.walls || [board.red, board.blue].includes(place);
    return this.isFixing && game.marks.includes(place) && isRight(game.wanted) && isRight(table);
  }

  take({ game, table, details, by_hand: isSimulated }) {
    // The tool goes back to Pawn once a wall has been accepted, unless it was chosen again since.
    if (game?.moves.includes(this.lastWall?.place)) {
      if (this.lastWall.toolChanges === this.picker.toolChanges) this.picker.tool = "";
      this.lastWall = null;
    }
    Object.assign(this, { game, table: table ?? game?.board, isSimulated, red: details?.red ?? "engine" });
    if (this.sent?.answered && (!game || this.sent.arrived())) this.sent = null;
    if (!this.isFixing) this.holdingRival = false;
    this.picker.show(this.free, this.advice());
  }

  advice() {
    if (this.holdingRival) return t("Now choose the square for that pawn.");
    if (!this.isFixing || !this.isSimulated) return "";
    if (this.game.marks.some((place) => this.isToCentre(place))) return t("Choose the marked piece to put it straight.");
    return t("Choose a square for your pawn, or a wall to take back.");
  }

  // What to draw over the board.
  overlay() {
    if (this.sent) return { ghosts: this.sent.ghosts, rings: [] };
    if (!this.free) return { ghosts: [], rings: [] };
    const [{ aim }, { game, table }] = [this.picker, this];
    const held = this.holdingRival && table[other(this.mover)];
    const rings = [...this.refused, ...(held ? [[held, "aim"]] : [])];
    if (!aim) return { ghosts: [], rings };
    const fine = this.isFixing || game.legal_moves.includes(aim) || aim === this.home;
    const vacant = !(aim in table.walls) && aim !== table.red && aim !== table.blue;
    return {
      ghosts: fine && vacant ? [[aim, this.colourFor(aim)]] : [],
      rings: [...rings, [aim, fine ? "aim" : "illegal"]],
    };
  }

  colourFor(place) {
    const [{ wanted }, rival] = [this.game, other(this.mover)];
    if (isWall(place)) return ["red", "blue"].includes(wanted.walls[place]) ? wanted.walls[place] : this.mover;
    return this.holdingRival || (this.isFixing && place === wanted[rival]) ? rival : this.mover;
  }

  pick(place) {
    const { game, table } = this;
    const obstacle = isWall(place) && !this.looseWalls.includes(place) && wallInTheWay(place, table.walls);
    if (!this.free) {
      if (!this.sent) toast(game.winner ? t("This game is over.") : t("It is not your turn."));
    } else if (obstacle) {
      this.refuse(place, obstacle);
    } else if (this.isChoosing) {
      const fields = { move: place, position: game.position };
      this.send("choose_move", fields, place, "red", () => !this.isChoosing);
    } else if (this.isToCentre(place)) {
      const source = isSquare(place) ? this.colourFor(place) : place;
      this.carry(source, place, false, () => !this.isToCentre(place));
    } else if (isWall(place)) {
      this.pickWall(place);
    } else {
      this.pickSquare(place);
    }
  }

  pickWall(place) {
    const [{ game, table }, colour] = [this, this.colourFor(place)];
    if (place in table.walls) {
      this.carry(place, table.walls[place] === "red" ? "red:" : "blue:", false, () => !(place in this.table.walls));
    } else if (colour === this.mover && table.racks?.[colour].length === 0) {
      toast(t("You have no walls left."));
    } else {
      this.carry(`${colour}:`, place, !(place in game.wanted.walls), () => place in this.table.walls);
    }
  }

  pickSquare(place) {
    const [{ game, table, mover }, colour] = [this, this.colourFor(place)];
    const rival = other(mover);
    if (place === table[rival]) {
      this.holdingRival = !this.holdingRival && place !== game.wanted[rival];
      if (place === game.wanted[rival]) toast(t("The other pawn is on that square."));
      this.redraw();
    } else if (place !== table[mover] || this.isFixing) {
      const isMove = colour === mover && place !== game.wanted[mover];
      this.carry(colour, place, isMove, () => this.table[colour] === place);
    }
  }

  refuse(place, obstacle) {
    const mine = (this.refused = [[place, "illegal"], [obstacle, "mark", obstacle]]);
    toast(whyNoRoom(place, obstacle));
    this.picker.setAim("");
    setTimeout(() => {
      if (this.refused === mine) this.refused = [];
      this.redraw();
    }, MARKED_MS);
  }

  // Putting a piece back is not a move, so no press follows it.
  carry(source, target, isMove, arrived) {
    const fields = { source, target, press_button: isMove && this.game.phase === "person_turn" };
    this.send("move_by_hand", fields, target, this.colourFor(target), arrived);
  }

  async send(name, fields, place, colour, arrived) {
    const ghosts = isSquare(place) || isWall(place) ? [[place, colour]] : [];
    const sent = { ghosts, arrived, answered: false };
    Object.assign(this, { sent, holdingRival: false, refused: [] });
    if (isWall(place) && !this.game.moves.includes(place)) this.lastWall = { place, toolChanges: this.picker.toolChanges };
    this.picker.clear();
    sent.answered = Boolean(await command(name, fields));
    this.redraw();
    const giveUp = () => {
      if (this.sent === sent) this.sent = null;
      this.redraw();
    };
    setTimeout(giveUp, sent.answered ? ARRIVAL_MS : 0);
  }
}
