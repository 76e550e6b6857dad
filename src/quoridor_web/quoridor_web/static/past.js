// Past games: the list, and stepping through one.

import { adviceOn, reasonScene } from "./advice.js";
import { BoardView } from "./board.js";
import { byId, dayOf, enable, html, icon, pawnToken, setText, timeOf } from "./dom.js";
import { failure, request } from "./link.js";
import { colourName, levelName, moveNumber, movesCount } from "./naming.js";
import { boardAfter, describe, isWall, moverOf } from "./places.js";
import { markReview, showReview, turnWords } from "./review.js";
import { showMoves, showPlayers } from "./score.js";
import { isEnglish, t } from "./words.js";

const RESULTS = new Map([
  ["blue", t("Blue won")],
  ["red", t("Red won")],
  ["red resignation", t("Red won by resignation")],
  ["blue resignation", t("Blue won by resignation")],
  ["draw", t("Drawn")],
  ["draw repetition", t("Drawn by repetition")],
  ["draw length", t("Drawn by length")],
  ["unfinished", t("Unfinished")],
  ["abandoned", t("Abandoned")],
]);
// These are shown in the page's own words, and any others as they were written.
const OUR_TAGS = ["Date", "Red", "Blue", "Result", "Ending", "RedBy", "Solutions"];

const view = new BoardView(byId("past-board"));
let game = null;
let review = null;
let reasons = new Map(); // By ply.
let played = 0;
let listed = "";
// Counts requests, so that a slow answer never replaces a later one.
let latest = 0;

const downloadPath = (name) => `/games/${encodeURIComponent(name)}`;

function names({ Blue: blue, Red: red, RedBy: redBy }) {
  const levels = !redBy && red?.match(/^robot \((.*)\)$/)?.[1].split(", ").map(levelName).join(", ");
  const person = (name) => (name === "person" ? t("Visitor") : name);
  return { blue: person(blue) || t("Blue"), red: levels ? `${t("Robot")} (${levels})` : person(red) || t("Red") };
}

function title({ tags, error }) {
  if (error) return t("This record cannot be read");
  return RESULTS.get(`${tags.Result} ${tags.Ending}`) ?? RESULTS.get(tags.Result) ?? t("Game");
}

// The reader explains itself in English alone.
export function whyUnreadable(message) {
  const line = message.match(/line (\d+)/)?.[1];
  if (isEnglish) return message;
  return line ? t("Something is wrong in line {line}.", { line }) : t("It is not a game or a legal position.");
}

function facts(record) {
  const [{ tags }, { blue, red }] = [record, names(record.tags)];
  const day = /^\d{4}-\d\d-\d\d$/.test(tags.Date) && Date.parse(tags.Date) ? dayOf(tags.Date) : tags.Date;
  return [
    [t("Date"), day],
    [t("Blue"), blue],
    [t("Red"), red],
    [t("Result"), tags.Result && title(record)],
    [t("Puzzle"), tags.Solutions],
    ...Object.entries(tags).filter(([tag]) => !OUR_TAGS.includes(tag)),
  ].filter(([, value]) => value);
}

function listItem(summary) {
  const { name, tags = {}, error, plies } = summary;
  const when = summary.day ? dayOf(summary.day) : timeOf(summary.saved_s);
  const { blue, red } = names(tags);
  const about = error ? [name, when] : [t("{blue} against {red}", { blue, red }), `${when} · ${movesCount(Math.ceil(plies / 2))}`];
  const lines = about.map((fact) => html("p", { class: "note" }, fact));
  const token = ["red", "blue"].includes(tags.Result)
    ? pawnToken(tags.Result)
    : html("span", { class: "token", "aria-hidden": true }, error ? "!" : "–");
  const words = html("div", {}, html("strong", {}, title(summary)), ...lines);
  const save = { class: "button", href: downloadPath(name), "aria-label": t("Download {name}", { name }) };
  return html(
    "li",
    {},
    html("a", { href: `#games/${encodeURIComponent(name)}` }, token, words),
    html("a", { ...save, download: "" }, icon("save")),
  );
}

export async function listGames(skip = 0) {
  const mine = ++latest;
  const answer = await request(`/api/games?skip=${skip}`);
  if (mine !== latest) return;
  const list = byId("game-list");
  // The same list stays as it is, older games and all, so that Back finds its place in it.
  const first = JSON.stringify(answer);
  if (!skip && first === listed) return;
  if (!skip) {
    listed = first;
    list.replaceChildren();
  }
  list.append(...(answer.games ?? []).map(listItem));
  const note = answer.total ? t("Choose one to step through it.") : t("Games appear here as they end.");
  setText(byId("games-note"), answer.ok ? note : failure(answer));
  byId("more-games").hidden = !(list.children.length < answer.total);
}

export async function openGame(name, ply = Infinity) {
  const mine = ++latest;
  byId("past").hidden = true;
  const answer = await request(`/api/games/${encodeURIComponent(name)}`);
  if (mine !== latest) return;
  const { ok, error } = answer;
  [game, review, reasons] = [ok && !error ? answer : null, null, new Map()];
  const trouble = answer.status === 404 ? t("There is no such game.") : failure(answer);
  byId("past").hidden = false;
  setText(byId("past-title"), ok ? title(answer) : trouble);
  setText(byId("past-note"), error ? whyUnreadable(error) : "");
  byId("retry").hidden = true;
  setText(byId("record"), answer.text ?? "");
  byId("download").href = downloadPath(name);
  byId("download").hidden = !answer.ok;
  byId("past-table").hidden = byId("past-history").hidden = !game;
  byId("tags").replaceChildren(...(game ? facts(game) : []).flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
  showPly(ply);
  if (!game) return;
  showReview(byId("past-review"), name, game, goTo, (found) => {
    if (game?.name !== name) return;
    review = found;
    showPly(played);
  });
}

// From the review or the move list, which on a phone may have the board off the screen.
function goTo(ply) {
  showPly(ply);
  scrollTo({ top: 0 });
}

async function findReason(ply) {
  const mine = reasons;
  mine.set(ply, null);
  const advice = await adviceOn(game.positions[ply], { played: game.moves[ply], better: review.best_moves[ply] });
  if (!advice.ok) return mine.delete(ply);
  mine.set(ply, advice);
  if (mine === reasons) showPly(played);
}

// What a turning point adds to the board, and to the words over it.
function showTurningPoint() {
  const isTurn = Boolean(review?.turning_points.includes(played));
  if (isTurn && !reasons.has(played)) findReason(played);
  const [advice, mover] = [isTurn && reasons.get(played), moverOf(game.first, played)];
  setText(byId("past-title"), isTurn ? turnWords(review, game, played) : title(game));
  setText(byId("past-note"), isTurn ? (advice?.reason ?? "") : t("{blue} against {red}", names(game.tags)));
  byId("retry").hidden = game.moves.length === played && played > 0;
  byId("retry").href = `#practice/${encodeURIComponent(game.name)}/${played}`;
  setText(byId("retry"), isTurn ? t("Try it again") : t("Play on from here"));
  if (!isTurn) return {};
  const better = review.best_moves[played];
  const rings = [[game.moves[played], "mark", t("Played")], [better, "hint", t("Better")]];
  return { ghosts: [[better, mover]], ...(advice && reasonScene(advice, mover)), rings };
}

function showPly(wanted) {
  if (!game || document.body.dataset.view !== "past") return;
  const { first, moves, start } = game;
  played = Math.min(Math.max(wanted, 0), moves.length);
  const board = boardAfter(start, first, moves.slice(0, played));
  const wallsLeft = { ...game.walls_left };
  moves.slice(0, played).forEach((move, index) => (wallsLeft[moverOf(first, index)] -= isWall(move)));
  const [more, last] = [played < moves.length, moves[played - 1]];
  view.draw({ board, flipped: byId("flip").checked, last, ...showTurningPoint() });
  view.element.setAttribute("aria-label", describe(board));
  showPlayers(byId("past-players"), names(game.tags), wallsLeft, more && moverOf(first, played));
  showMoves(byId("past-moves"), first, moves, played, goTo);
  markReview(byId("past-review"), played, moves.length);
  const values = { number: moveNumber(played - 1), side: colourName(moverOf(first, played - 1)), move: last };
  const next = { number: moveNumber(played), side: colourName(moverOf(first, played)) };
  const isTurn = review?.turning_points.includes(played);
  const where = played ? t("Move {number}: {side} {move}", values) : t("Start");
  setText(byId("ply"), isTurn ? t("Move {number}: {side} to move", next) : where);
  history.replaceState(history.state, "", `#games/${encodeURIComponent(game.name)}/${played}`);
  for (const id of ["to-start", "step-back"]) enable(byId(id), played > 0);
  for (const id of ["step-on", "to-end"]) enable(byId(id), more);
}

const STEPS = [
  ["to-start", "Home", -Infinity],
  ["step-back", "ArrowLeft", -1],
  ["step-on", "ArrowRight", 1],
  ["to-end", "End", Infinity],
];
for (const [id, key, step] of STEPS) {
  byId(id).addEventListener("click", () => showPly(played + step));
  addEventListener("keydown", (event) => {
    if (event.key !== key || event.altKey || document.body.dataset.view !== "past") return;
    event.preventDefault();
    showPly(played + step);
  });
}
byId("more-games").addEventListener("click", () => listGames(byId("game-list").children.length));
