// What the page calls levels, players and results.

import { counted, t } from "./words.js";

export const LEVELS = new Map([
  ["beginner", t("Beginner")],
  ["easy", t("Easy")],
  ["greedy", t("Greedy")],
  ["medium", t("Medium")],
  ["hard", t("Hard")],
  ["max", t("Max")],
  ["adaptive", t("Adaptive")],
]);
const GIVEN_UP = new Map([
  ["left_alone", t("The last game ended because nobody moved.")],
  ["new_game", t("The last game was given up for a new one.")],
  ["pieces_reset", t("The last game ended because the pieces were put back.")],
]);

export const levelName = (level) => LEVELS.get(level) ?? level;
export const colourName = (colour) => (colour === "red" ? t("Red") : t("Blue"));
export const movesCount = (count) => counted(count, t("{count} move"), t("{count} moves"));

// As in a record: a move of each side shares one number.
export const moveNumber = (ply) => Math.floor(ply / 2) + 1;

// `nameless` stands for blue against the robot.
export function playersOf({ red = "engine", red_name: redName, blue_name: blueName } = {}, nameless) {
  if (red === "engine") return { blue: blueName || nameless, red: t("Robot") };
  return { blue: blueName || t("Blue"), red: redName || t("Red") };
}

// For the game that has just ended, or "".
export function winnerWords(details = {}) {
  const { last_result: result, last_red: red } = details;
  if (result === "draw") return t("A draw");
  if (result !== "red" && result !== "blue") return "";
  if (red === "engine" && result === "red") return t("The robot wins");
  const name = details[`last_${result}_name`];
  if (red !== "engine") return t("{name} wins!", { name: name || colourName(result) });
  return name ? t("{name} beats the robot!", { name }) : t("The robot is beaten!");
}

// It stays until the next game has a move.
export function lastGameWords(details = {}) {
  const result = winnerWords(details);
  return result ? t("Last game: {result}", { result }) : (GIVEN_UP.get(details.last_ending) ?? "");
}
