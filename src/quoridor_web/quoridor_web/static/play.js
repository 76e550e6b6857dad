// The live game: the referee's words, the table, and the moves.

import { BoardView, bothPaths } from "./board.js";
import { byId, lastOf, setText } from "./dom.js";
import { Hand } from "./hand.js";
import { fitHeadline, headlineOf, showHeadline } from "./headline.js";
import { lastGameWords, playersOf } from "./naming.js";
import { describe, isSquare } from "./places.js";
import { showReview } from "./review.js";
import { liveScene } from "./scene.js";
import { showMoves, showPlayers } from "./score.js";
import { t } from "./words.js";

let state = null;
let lastGame = null;
let lastTable = null;
const view = new BoardView(byId("board"));
const hand = new Hand(view, () => showPlay(state));

// `next` is null while the robot cannot be reached. The last position then stays, dimmed.
export function showPlay(next) {
  state = next;
  const game = state?.game;
  if (game) [lastGame, lastTable] = [game, state.table ?? game.board];
  hand.take(state ?? {});
  byId("live").classList.toggle("stale", !game);
  showHeadline(headlineOf(state));
  if (setText(byId("result"), game && !game.winner ? lastGameWords(state.details) : "")) fitHeadline();
  showTable(game);

  const names = playersOf(state?.details, t("You"));
  showChance(lastGame, names);
  showPlayers(byId("players"), names, lastGame?.walls_left, game && !game.winner && game.to_move);
  const { first = "blue", moves = [] } = lastGame ?? {};
  showMoves(byId("moves"), first, moves, moves.length);
  setText(byId("last-move"), moves.length ? t("Last move: {move}.", { move: lastOf(moves) }) : "");
  const record = game?.record;
  byId("live-review").hidden = !record;
  if (record) {
    const open = (ply) => (location.hash = `#games/${encodeURIComponent(record)}/${ply}`);
    showReview(byId("live-review"), record, game, open);
  }
}

function showTable(game) {
  const flipped = byId("flip").checked;
  if (lastTable) setText(byId("pieces"), describe(lastTable));
  if (!game) return view.draw({ board: lastTable, flipped, last: lastGame && lastOf(lastGame.moves) });
  const [scene, overlay] = [liveScene(state), hand.overlay()];
  const choosing = ["move", "choose"].includes(game.needs);
  view.draw({
    ...scene,
    flipped,
    steps: choosing ? game.legal_moves.filter(isSquare) : [],
    paths: choosing ? bothPaths(game.hint_paths) : [], // They are what a hint's reason speaks of.
    ghosts: [...scene.ghosts, ...overlay.ghosts],
    rings: [...scene.rings, ...overlay.rings],
  });
}

function showChance(game, names) {
  byId("chance").hidden = !byId("show-chance").checked;
  const red = { red: 1, blue: 0, draw: null }[game?.winner] ?? game?.red_win_chance ?? null;
  const percent = (share) => (red === null ? "–" : `${Math.round(100 * share)}%`);
  setText(byId("chance-blue"), `${names.blue} ${percent(1 - red)}`);
  setText(byId("chance-red"), `${names.red} ${percent(red)}`);
  byId("chance-bar").style.width = `${100 * (1 - (red ?? 0.5))}%`;
}
