// Squares ("e8") and wall places ("d4h"), and where they are in millimetres from a1's corner.

import { t } from "./words.js";

export const START = { red: "e1", blue: "e9", walls: {} };
export const FILES = "abcdefghi";
export const PITCH = 30;
export const TILE = 24;
export const SIDE = 264;
export const RACK_X = { red: -33, blue: 297 };

export const isSquare = (place) => /^[a-i][1-9]$/.test(place);
export const isWall = (place) => /^[a-h][1-8][hv]$/.test(place);
export const other = (colour) => (colour === "red" ? "blue" : "red");
export const indices = (place) => [FILES.indexOf(place[0]), place[1] - 1];

// The nearest square, or with an orientation ("h" or "v") the nearest wall place.
export function placeAt(column, row, orientation = "") {
  const within = (index) => Math.min(Math.max(Math.round(index), 0), orientation ? 7 : 8);
  return `${FILES[within(column)]}${within(row) + 1}${orientation}`;
}

const offset = (wall) => (wall ? (TILE + PITCH) / 2 : TILE / 2);

export const centre = (place) => indices(place).map((i) => PITCH * i + offset(isWall(place)));

export function nearest([x, y], orientation = "") {
  return placeAt((x - offset(orientation)) / PITCH, (y - offset(orientation)) / PITCH, orientation);
}

// "h" or "v" for a point in or beside a groove, and "" for one well on a tile.
export function grooveAt(point) {
  const [dx, dy] = centre(nearest(point, "h")).map((middle, axis) => Math.abs(middle - point[axis]));
  if (Math.min(dx, dy) > 4.5) return "";
  return dy <= dx ? "h" : "v";
}

// Whether a point is on a wall that stands at `place`, give or take `slack` across it.
export function isOnWall([x, y], place, slack) {
  const [dx, dy] = centre(place).map((middle, axis) => Math.abs(middle - [x, y][axis]));
  return place.endsWith("h") ? dx <= 27 && dy <= slack : dy <= 27 && dx <= slack;
}

// Whether a point is where two grooves cross.
export const isOnCrossing = (point) => centre(nearest(point, "h")).every((middle, axis) => Math.abs(middle - point[axis]) <= 4.5);

// The wall that leaves no room for one at `place`, if any does.
export function wallInTheWay(place, walls) {
  const [column, row] = indices(place);
  return Object.keys(walls).find((wall) => {
    const [across, up] = [Math.abs(indices(wall)[0] - column), Math.abs(indices(wall)[1] - row)];
    const inLine = wall[2] === place[2] && (place[2] === "h" ? across === 1 && !up : up === 1 && !across);
    return inLine || (!across && !up);
  });
}

export function whyNoRoom(place, wall) {
  if (place === wall) return t("There is already a wall at {place}.", { place });
  return place[2] === wall[2] ? t("That wall would overlap the one at {wall}.", { wall }) : t("That wall would cross the one at {wall}.", { wall });
}

export const moverOf = (first, index) => (index % 2 ? other(first) : first);

// `start` is a board, and `first` moves first.
export function boardAfter(start, first, moves) {
  const board = { red: start.red, blue: start.blue, walls: { ...start.walls } };
  moves.forEach((move, index) => {
    if (isWall(move)) board.walls[move] = moverOf(first, index);
    else board[moverOf(first, index)] = move;
  });
  return board;
}

export function describe({ red, blue, walls }) {
  const values = { red: red ?? "–", blue: blue ?? "–", walls: Object.keys(walls).join(", ") || "–" };
  return t("Blue pawn: {blue}. Red pawn: {red}. Walls: {walls}.", values);
}
