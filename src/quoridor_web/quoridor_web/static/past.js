// Past games: the list, and stepping through one.

import { BoardView } from "./board.js";
import { byId, enable, html, icon, pawnToken, setText } from "./dom.js";
import { request } from "./link.js";
import { describe, isWall } from "./places.js";
import { moverOf, showMoves, showPlayers } from "./score.js";

const RESULTS = { blue: "Blue won", red: "Red won", draw: "Drawn", unfinished: "Unfinished" };
const ENDINGS = { resignation: " by resignation", repetition: " by repetition" };

const view = new BoardView(byId("past-board"));
let game = null;
let played = 0;
// Counts requests, so that a slow answer never replaces a later one.
let latest = 0;

const lookUp = (table, key) => (Object.hasOwn(table, key) ? table[key] : "");
const downloadPath = (name) => `/games/${encodeURIComponent(name)}`;
const names = (tags) => ({ blue: tags.Blue || "Blue", red: tags.Red || "Red" });
const count = (plies) => `${plies} ${plies === 1 ? "move" : "moves"}`;

function title({ tags, error }) {
  if (error) return "This record cannot be read";
  return (lookUp(RESULTS, tags.Result) || "Game") + lookUp(ENDINGS, tags.Ending);
}

function listItem(summary) {
  const { name, tags = {}, error, plies } = summary;
  const when = new Date(1000 * summary.saved_s).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const { blue, red } = names(tags);
  const facts = error ? [name, when] : [`${blue} against ${red}`, `${when} · ${count(plies)}`];
  const lines = facts.map((fact) => html("p", { class: "note" }, fact));
  const token = ["red", "blue"].includes(tags.Result)
    ? pawnToken(tags.Result)
    : html("span", { class: "token", "aria-hidden": true }, error ? "!" : "–");
  const words = html("div", {}, html("strong", {}, title(summary)), ...lines);
  const save = { class: "button", href: downloadPath(name), "aria-label": `Download ${name}` };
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
  if (!skip) list.replaceChildren();
  list.append(...(answer.games ?? []).map(listItem));
  const note = answer.total ? "Choose one to step through it." : "Games appear here as they end.";
  setText(byId("games-note"), answer.ok ? note : answer.message);
  byId("more-games").hidden = !(list.children.length < answer.total);
}

export async function openGame(name) {
  const mine = ++latest;
  byId("past").hidden = true;
  const answer = await request(`/api/games/${encodeURIComponent(name)}`);
  if (mine !== latest) return;
  const error = answer.ok ? answer.error : answer.message;
  game = error ? null : answer;
  byId("past").hidden = false;
  setText(byId("past-title"), title({ ...answer, error }));
  setText(byId("past-note"), error ?? name);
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
  showPly(Infinity);
}

function showPly(wanted) {
  if (!game) return;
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
  view.draw({ board, flipped: byId("flip").checked, last: moves[played - 1] });
  view.element.setAttribute("aria-label", describe(board));
  showPlayers(byId("past-players"), names(game.tags), wallsLeft, more && moverOf(first, played));
  showMoves(byId("past-moves"), first, moves, played, showPly);
  setText(byId("ply"), played ? `${played} of ${moves.length}: ${moves[played - 1]}` : "Start");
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
