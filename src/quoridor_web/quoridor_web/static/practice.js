// Practice: a board of the page's own, for variations, old mistakes and puzzles.

import { adviceOn, reasonScene } from "./advice.js";
import { BoardView, bothPaths } from "./board.js";
import { byId, enable, lastOf, onClick, setText, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { failure, post, request } from "./link.js";
import { colourName } from "./naming.js";
import { whyUnreadable } from "./past.js";
import { Picker } from "./picker.js";
import { START, boardAfter, describe, isSquare, isWall, moverOf, wallInTheWay, whyNoRoom } from "./places.js";
import { offerPuzzles } from "./puzzles.js";
import { showMoves, showPlayers } from "./score.js";
import { t } from "./words.js";

const OPENING = "/ / e1 e9 / 10 10 / 2";
const RULES = new Map([
  ["occupied", t("The other pawn is on that square.")],
  ["through_wall", t("A wall blocks that step.")],
  ["no_walls_left", t("You have no walls left.")],
  ["seals_in", t("That wall leaves a pawn no path to its goal.")],
  ["game_over", t("This game is over.")],
]);

// The game: where it began, and the moves and the positions since. `played` of them are on the board.
let line = { start: START, first: "blue", moves: [], positions: [OPENING] };
let played = 0;
let now = null; // The server's account of that position.
let advice = null; // The coach's, on that position.
let said = { words: "", tone: "", scene: {} };
let task = null; // { ply, judge(move) }: a puzzle, or a mistake to retry.
let editor = null;
let turn = 0; // Counts changes, so that a slow answer is dropped.
let view, picker;

const positionAfter = (position, move = "") => request(`/api/practice/position?${new URLSearchParams({ position, move })}`);
const board = () => editor?.board ?? boardAfter(line.start, line.first, line.moves.slice(0, played));

function say(words, tone = "", scene = {}) {
  said = { words, tone, scene };
  draw();
}

function draw() {
  if (!now) return;
  const isFree = Boolean(editor || !now.winner);
  const aim = picker.aim && (editor || now.legal_moves.includes(picker.aim) ? "aim" : "illegal");
  const paths = byId("practice-paths").checked ? bothPaths(now.paths) : [];
  const playing = { last: line.moves[played - 1], steps: now.legal_moves.filter(isSquare), paths, ...said.scene };
  const scene = editor ? { rings: editor.rings } : playing;
  view.draw({ ...scene, board: board(), flipped: byId("flip").checked, rings: [...(scene.rings ?? []), ...(aim ? [[picker.aim, aim]] : [])] });
  view.element.setAttribute("aria-label", describe(board()));
  picker.show(isFree, editor?.advice);
  const heading = now.winner ? t("{name} wins!", { name: colourName(now.winner) }) : t("{name} to move", { name: colourName(now.to_move) });
  const blue = advice && Math.round(100 * (now.to_move === "blue" ? advice.win_chance : 1 - advice.win_chance));
  const chance = advice && task?.ply !== played ? ` · ${t("Blue's chance: {percent}%", { percent: blue })}` : "";
  setText(byId("practice-heading"), editor ? t("Setting up") : heading + chance);
  setText(byId("practice-words"), (!editor && said.words) || t("Nothing here moves the machine."));
  byId("practice-say").dataset.tone = editor ? "" : said.tone;
  const steps = (colour) => `${colourName(colour)} · ${t("path {count}", { count: now.paths[colour].length - 1 })}`;
  showPlayers(byId("practice-players"), { blue: steps("blue"), red: steps("red") }, now.walls_left, !now.winner && now.to_move);
  showMoves(byId("practice-moves"), line.first, line.moves, played, goTo);
  byId("set-up-ask").hidden = !editor;
  byId("set-up").setAttribute("aria-expanded", Boolean(editor));
  enable(byId("practice-back"), played > 0 && !editor, t("There is no move to take back."));
  enable(byId("practice-hint"), !now.winner && !editor, now.winner ? t("This game is over.") : "");
}

// Shows a position, and resolves to whether it is still the one shown once the coach has spoken.
async function arrive(position) {
  const mine = ++turn;
  [now, advice] = [position, null];
  draw();
  const answer = now.winner ? null : await adviceOn(now.position);
  if (mine !== turn) return false;
  advice = answer?.ok ? answer : null;
  draw();
  return true;
}

async function goTo(ply, words = "") {
  const mine = ++turn;
  const position = await positionAfter(line.positions[ply]);
  if (mine !== turn) return;
  if (!position.ok) return toast(failure(position));
  [played, editor, said] = [ply, null, { words: task?.ply === ply ? task.words : words, tone: "", scene: {} }];
  await arrive(position);
}

async function play(move, isAnswer = false) {
  const [mine, before] = [++turn, now];
  const position = await positionAfter(before.position, move);
  if (mine !== turn) return;
  if (!position.ok) return toast(position.rule ? (RULES.get(position.rule) ?? t("{place} is not a legal move.", { place: move })) : failure(position));
  if (!isAnswer && task?.ply === played) {
    const verdict = await task.judge(move, before);
    if (mine !== turn) return;
    say(verdict.words, verdict.isRight ? "won" : "fix", verdict.scene);
    if (!verdict.isRight) return;
  } else if (!isAnswer) {
    said = { words: "", tone: "", scene: {} };
  }
  line = { ...line, moves: [...line.moves.slice(0, played), move], positions: [...line.positions.slice(0, played + 1), position.position] };
  played += 1;
  const isShown = await arrive(position);
  if (!isShown || isAnswer || position.winner || !byId("practice-answers").checked) return;
  if (advice) await play(advice.move, true);
  else toast(t("The engine does not answer just now."));
}

function pick(place) {
  const obstacle = isWall(place) && wallInTheWay(place, board().walls);
  if (editor) editor.pick(place);
  else if (obstacle) say(whyNoRoom(place, obstacle), "fix", { rings: [[place, "illegal"], [obstacle, "mark", obstacle]] });
  else play(place);
  if (!editor && isWall(place) && now.legal_moves.includes(place)) picker.tool = "";
  picker.clear();
}

// `game` is as the server reads a record.
async function load({ start, first, moves, positions }, ply = moves.length, nextTask = null) {
  [line, task] = [{ start, first, moves, positions }, nextTask && { ...nextTask, ply }];
  await goTo(ply);
}

async function loadPosition(text, nextTask = null) {
  const position = await positionAfter(text);
  if (position.ok) await load({ start: position.board, first: position.to_move, moves: [], positions: [text] }, 0, nextTask);
  else toast(position.status === 422 ? whyUnreadable(position.message) : failure(position));
}

// Why a move fails, by the coach's word.
async function objection(move, before, better, opening) {
  const answer = await adviceOn(before.position, { played: move, better });
  // A reason that names the better move would give the answer away.
  const isSafe = answer.ok && !answer.reason.includes(answer.move) && !answer.shown.includes(answer.move);
  const scene = { ...(isSafe && reasonScene(answer, before.to_move)), rings: [[move, "mark", move]] };
  return { isRight: false, words: isSafe ? `${opening} ${answer.reason}` : opening, scene };
}

function startPuzzle({ position, solutions }, title) {
  const judge = (move, before) =>
    solutions.includes(move)
      ? { isRight: true, words: t("Solved: that move wins. Play on to the goal if you like.") }
      : objection(move, before, solutions[0], t("That lets the win slip. Try again."));
  scrollTo({ top: 0 });
  return loadPosition(position, { words: `${title} ${t("Blue moves and wins. Find the move.")}`, judge });
}

// From a past game. A move is as good as the coach's if it keeps nearly the same chance.
async function retry(name, ply) {
  const game = await request(`/api/games/${encodeURIComponent(name)}`);
  if (!game.moves) return toast(t("There is no such game."));
  ply = Math.min(ply ?? game.moves.length, game.moves.length);
  async function judge(move, before) {
    const [best, own] = await Promise.all([adviceOn(before.position), adviceOn(before.position, { better: move })]);
    if (!best.ok || !own.ok) return { isRight: true, words: "" };
    if (own.win_chance >= best.win_chance - 0.1) return { isRight: true, words: `${t("Good move.")} ${own.reason}` };
    return objection(move, before, best.move, t("There is a better move. Try again."));
  }
  const words = t("{name} played {move} here. Find the best move.", { name: colourName(moverOf(game.first, ply)), move: game.moves[ply] });
  await load(game, ply, ply < game.moves.length ? { words, judge } : null);
}

function positionText({ red, blue, walls }, { red_left: redLeft, blue_left: blueLeft, to_move: toMove }) {
  const along = (way) => Object.keys(walls).filter((wall) => wall[2] === way).map((wall) => wall.slice(0, 2)).join("");
  return `${along("h")} / ${along("v")} / ${red} ${blue} / ${redLeft.value} ${blueLeft.value} / ${toMove.value === "red" ? 1 : 2}`;
}

function setUp() {
  const fields = byId("set-up-ask").elements;
  editor = editor ? null : new Editor(board());
  [fields.red_left.value, fields.blue_left.value, fields.to_move.value] = [now.walls_left.red, now.walls_left.blue, now.to_move];
  draw();
}

// A set has twenty walls, so those that are placed come out of the fuller hand.
function keepWallsPossible() {
  const { red_left: red, blue_left: blue } = byId("set-up-ask").elements;
  while (Object.keys(editor.board.walls).length + Number(red.value) + Number(blue.value) > 20 && red.value + blue.value !== "00") {
    (Number(red.value) > Number(blue.value) ? red : blue).value -= 1;
  }
}

function build() {
  view = new BoardView(byId("practice-board"));
  picker = new Picker(view, byId("practice-hand"), {
    isOffered: true,
    redraw: draw,
    pick(place) {
      pick(place);
      if (editor) keepWallsPossible();
    },
    get home() {
      return board()[now.to_move];
    },
    get looseWalls() {
      return editor ? Object.keys(editor.board.walls) : [];
    },
    get legalMoves() {
      return editor ? undefined : now.legal_moves;
    },
  });
  onClick("practice-hint", async () => {
    const answer = advice ?? (await adviceOn(now.position));
    if (!answer.ok) return toast(t("The engine does not answer just now."));
    say(answer.reason, "you", { ...reasonScene(answer, now.to_move), ghosts: [[answer.move, now.to_move]], rings: [[answer.move, "hint", t("Hint")]] });
  });
  onClick("practice-back", () => goTo(Math.max(0, played - (byId("practice-answers").checked && !now.winner ? 2 : 1))));
  onClick("practice-new", () => loadPosition(OPENING));
  onClick("set-up", setUp);
  byId("practice-paths").addEventListener("change", draw);
  byId("set-up-ask").addEventListener("submit", (event) => {
    event.preventDefault();
    loadPosition(positionText(editor.board, event.target.elements));
  });
  byId("paste").addEventListener("submit", async (event) => {
    event.preventDefault();
    const game = await post("/api/practice/read", { text: byId("pasted").value });
    const problems = { 413: () => t("That is too long for a game."), 422: () => whyUnreadable(game.message) };
    setText(byId("paste-note"), game.ok ? "" : (problems[game.status]?.() ?? failure(game)));
    if (game.ok) await load(game);
    if (game.ok) scrollTo({ top: 0 });
  });
  offerPuzzles(startPuzzle);
}

// With a name, it starts from that many moves into a past game.
export async function openPractice(name, ply) {
  if (!view) build();
  if (name) await retry(name, ply);
  if (!now) await loadPosition(lastOf(line.positions));
}
