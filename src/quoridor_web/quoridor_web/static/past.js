// Past games: the list, and stepping through one.

import { BoardView } from "./board.js";
import { byId, enable, html, icon, pawnToken, setText, timeOf } from "./dom.js";
import { failure, request } from "./link.js";
import { describe, isWall } from "./places.js";
import { showReview } from "./review.js";
import { moverOf, showMoves, showPlayers } from "./score.js";
import { t } from "./words.js";

const RESULTS = {
  blue: t("Blue won"),
  red: t("Red won"),
  "red resignation": t("Red won by resignation"),
  draw: t("Drawn"),
  "draw repetition": t("Drawn by repetition"),
  unfinished: t("Unfinished"),
  abandoned: t("Abandoned"),
};

const view = new BoardView(byId("past-board"));
let game = null;
let review = null;
let played = 0;
let listed = "";
// Counts requests, so that a slow answer never replaces a later one.
let latest = 0;

const lookUp = (table, key) => (Object.hasOwn(table, key) ? table[key] : "");
const downloadPath = (name) => `/games/${encodeURIComponent(name)}`;
const count = (plies) => (plies === 1 ? t("1 move") : t("{count} moves", { count: plies }));

function names(tags) {
  const blue = tags.Blue === "person" ? t("Visitor") : tags.Blue;
  return { blue: blue || t("Blue"), red: tags.Red || t("Red") };
}

function title({ tags, error }) {
  if (error) return t("This record cannot be read");
  return lookUp(RESULTS, `${tags.Result} ${tags.Ending}`) || lookUp(RESULTS, tags.Result) || t("Game");
}

function listItem(summary) {
  const { name, tags = {}, error, plies } = summary;
  const when = timeOf(summary.saved_s);
  const { blue, red } = names(tags);
  const facts = error ? [name, when] : [t("{blue} against {red}", { blue, red }), `${when} · ${count(plies)}`];
  const lines = facts.map((fact) => html("p", { class: "note" }, fact));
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
  [game, review] = [ok && !error ? answer : null, null];
  const trouble = answer.status === 404 ? t("There is no such game.") : failure(answer);
  byId("past").hidden = false;
  setText(byId("past-title"), ok ? title(answer) : trouble);
  setText(byId("past-note"), ok ? (error ?? name) : "");
  setText(byId("record"), answer.text ?? "");
  byId("download").href = downloadPath(name);
  byId("download").hidden = !answer.ok;
  byId("past-table").hidden = byId("past-history").hidden = !game;
  byId("tags").replaceChildren(
    ...Object.entries(game?.tags ?? {}).flatMap(([tag, value]) => [
      html("dt", {}, tag),
      html("dd", {}, value),
    ]),
  );
  showPly(ply);
  const found = game && (await showReview(byId("past-review"), name, game, showPly));
  if (mine !== latest) return;
  review = found;
  showPly(played);
}

function showPly(wanted) {
  if (!game || document.body.dataset.view !== "past") return;
  const { first, moves, start } = game;
  played = Math.min(Math.max(wanted, 0), moves.length);
  const board = { red: start.red, blue: start.blue, walls: { ...start.walls } };
  const wallsLeft = { ...game.walls_left };
  moves.slice(0, played).forEach((move, index) => {
    const colour = moverOf(first, index);
    if (isWall(move)) {
      board.walls[move] = colour;
      wallsLeft[colour] -= 1;
    } else {
      board[colour] = move;
    }
  });
  const more = played < moves.length;
  const better = review?.turning_points.includes(played) && review.best_moves[played];
  const marks = better && {
    ghosts: [[better, moverOf(first, played)]],
    rings: [[moves[played], "mark", t("Played")], [better, "hint", t("Better")]],
  };
  view.draw({ board, flipped: byId("flip").checked, last: moves[played - 1], ...marks });
  view.element.setAttribute("aria-label", describe(board));
  showPlayers(byId("past-players"), names(game.tags), wallsLeft, more && moverOf(first, played));
  showMoves(byId("past-moves"), first, moves, played, showPly);
  setText(byId("ply"), played ? t("{played} of {count}: {move}", { played, count: moves.length, move: moves[played - 1] }) : t("Start"));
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
