// Choosing a square or a wall place on a board, by mouse, finger or keyboard.

import { byId, setText, toast } from "./dom.js";
import { grooveAt, indices, isOnCrossing, isOnWall, isSquare, isWall, nearest, placeAt } from "./places.js";
import { t } from "./words.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const TOOL_KEYS = { p: "", h: "h", v: "v" };
const [MOUSE_SLACK_MM, FINGER_SLACK_MM] = [4.5, 8];
const touchScreen = matchMedia("(pointer: coarse)");

// The owner has:
//   isOffered     whether the board takes any choice
//   pick(place)   what to do with one
//   redraw()
//   home          the square where the keyboard's aim starts
//   looseWalls    those that a click anywhere along them picks, with any tool
//   askedSquares  those that are never taken for a wall place
export class Picker {
  constructor(view, panel, owner) {
    Object.assign(this, { view, panel, owner, aim: "", toolChanges: 0 });
    panel.prepend(byId("picker").content.cloneNode(true));
    const [board, find] = [view.element, (selector) => panel.querySelector(selector)];
    [this.tools, this.form, this.note] = [find("fieldset"), find("form"), find(".note")];
    for (const input of this.tools.elements) input.name = `${panel.id}-tool`;
    board.addEventListener("pointerdown", (event) => (this.byTouch = event.pointerType !== "mouse"));
    board.addEventListener("pointermove", (event) => event.pointerType === "mouse" && this.setAim(this.placeUnder(event, false)));
    board.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.setAim(""));
    board.addEventListener("click", (event) => this.click(event));
    board.addEventListener("keydown", (event) => this.key(event));
    board.addEventListener("keyup", (event) => event.key === "Tab" && this.setAim(this.cursor(0, 0)));
    this.tools.addEventListener("change", () => this.toolChosen());
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      const place = this.form.elements[0].value.trim().toLowerCase();
      if (isSquare(place) || isWall(place)) owner.pick(place);
      else toast(t("Type a square, a1 to i9, or a wall place, a1h to h8v."));
    });
  }

  get tool() {
    return this.tools.querySelector(":checked").value;
  }

  set tool(value) {
    this.tools.querySelector(`[value="${value}"]`).checked = true;
  }

  get advice() {
    if (!touchScreen.matches) return t("Click a square to step, or a groove for a wall. Keys: arrows, Enter, P, H, V.");
    return this.tool ? t("Tap a crossing to aim, and again to place the wall.") : t("Tap a square to step. For a wall, choose Wall first.");
  }

  // With no `advice`, it says how to use the tools.
  show(isFree, advice = "") {
    const [board, { isOffered }] = [this.view.element, this.owner];
    this.panel.hidden = !isOffered;
    board.classList.toggle("playable", isFree);
    board.setAttribute("role", isOffered ? "application" : "img");
    if (isOffered) board.setAttribute("tabindex", 0);
    else board.removeAttribute("tabindex");
    setText(this.note, advice || this.advice);
  }

  clear() {
    this.form.elements[0].value = "";
    this.setAim("");
  }

  setAim(place) {
    this.aim = place;
    this.owner.redraw();
  }

  toolChosen() {
    this.toolChanges += 1;
    this.setAim("");
    const { bottom, height } = this.note.getBoundingClientRect();
    const isHidden = !height || bottom > innerHeight - 50;
    if (this.tool && touchScreen.matches && isHidden) toast(this.advice);
  }

  placeUnder(event, byTouch) {
    const point = this.owner.isOffered && this.view.pointOf(event);
    if (!point) return "";
    const loose = this.owner.looseWalls?.find((place) => isOnWall(point, place, byTouch ? FINGER_SLACK_MM : MOUSE_SLACK_MM));
    if (loose) return loose;
    if (this.owner.askedSquares?.includes(nearest(point))) return nearest(point);
    return nearest(point, this.tool || (byTouch ? "" : grooveAt(point)));
  }

  click(event) {
    const place = this.placeUnder(event, this.byTouch);
    if (!place) return;
    // That was meant for a wall, and must not spend the turn on a step.
    if (this.byTouch && isSquare(place) && isOnCrossing(this.view.pointOf(event))) return toast(t("For a wall, choose Wall first."));
    // A finger is wider than a groove, so it gets to see where the wall would go.
    const aiming = this.byTouch && isWall(place) && place !== this.aim && !this.owner.looseWalls?.includes(place);
    if (aiming && this.view.element.classList.contains("playable")) this.setAim(place);
    else this.owner.pick(place);
  }

  cursor(right, up) {
    const [column, row] = indices(this.aim || this.owner.home || "e5");
    const sign = this.view.scene.flipped ? 1 : -1;
    return placeAt(column + sign * right, row + sign * up, this.tool);
  }

  key(event) {
    if (!this.owner.isOffered || event.ctrlKey || event.metaKey || event.altKey) return;
    const letter = event.key.toLowerCase();
    if (event.key in ARROWS || letter in TOOL_KEYS) {
      if (letter in TOOL_KEYS) [this.tool, this.toolChanges] = [TOOL_KEYS[letter], this.toolChanges + 1];
      this.setAim(this.cursor(...(ARROWS[event.key] ?? [0, 0])));
      const isLegal = this.owner.legalMoves?.includes(this.aim) ?? true;
      setText(byId("aimed"), isLegal ? this.aim : t("{place} is not a legal move.", { place: this.aim }));
    } else if (event.key === "Enter" || event.key === " ") {
      if (this.aim && !event.repeat) this.owner.pick(this.aim);
    } else {
      return;
    }
    event.preventDefault();
  }
}
