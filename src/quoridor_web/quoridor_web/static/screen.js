// /screen and /watch: the game for onlookers. Nothing here can move the machine.

import { BoardView, bothPaths } from "./board.js";
import { byId, fill, html, pawnToken, setText } from "./dom.js";
import { headlineOf, showHeadline } from "./headline.js";
import { connect, request } from "./link.js";
import { lastGameWords, playersOf, winnerWords } from "./naming.js";
import { describe } from "./places.js";
import { liveScene } from "./scene.js";
import { keepScoreboard } from "./scoreboard.js";
import { Show } from "./show.js";
import { counted, t } from "./words.js";

const CONFETTI = 70;
const INVITATION = t("Can you beat the robot?");

const view = new BoardView(byId("board"));
const show = new Show(draw);

function draw(caption, scene) {
  setText(byId("caption"), caption);
  view.draw(scene);
  view.element.setAttribute("aria-label", describe(scene.board));
}

function modeOf(state) {
  const game = state?.game;
  if (!game) return "invite";
  if (game.winner) return "result";
  const { red = "engine", is_puzzle: isPuzzle } = state.details ?? {};
  const isUnplayed = game.moves.length <= (game.first === "red" ? 1 : 0) && red === "engine" && !isPuzzle;
  const isWaiting = game.needs === "move" && !game.hint && !(state.details?.seconds_left >= 0);
  return isUnplayed && isWaiting ? "invite" : "play";
}

function headline(state, mode) {
  const [tone, heading, instruction] = headlineOf(state);
  const name = state?.details?.blue_name;
  if (!state?.game) return ["", INVITATION, instruction];
  if (mode === "invite") return ["", INVITATION, name ? t("{name}, you are blue: make your move.", { name }) : t("You are blue. Make a move to begin.")];
  const result = mode === "result" && tone !== "fault" && winnerWords(state.details);
  if (result) return [isCelebrated(state) ? "won" : "robot", result, instruction];
  return [tone, tone === "you" && name ? t("{name} to move", { name }) : heading, instruction];
}

const isCelebrated = ({ game, details }) => game.winner === "blue" || (game.winner === "red" && (details?.red ?? "engine") !== "engine");

function showRace(state, paths) {
  const [{ game }, names] = [state, playersOf(state.details, t("Visitor"))];
  const steps = (colour) => paths && paths[colour].length - 1;
  const side = (colour) =>
    html(
      "div",
      { class: `side ${colour} ${game.to_move === colour && !game.winner ? "active" : ""}` },
      pawnToken(colour),
      html("div", {}, html("bdi", {}, names[colour]), html("small", {}, counted(game.walls_left[colour], t("{count} wall left"), t("{count} walls left")))),
      paths ? html("p", {}, html("b", {}, `${steps(colour)}`), html("small", {}, counted(steps(colour), t("step"), t("steps")))) : "",
    );
  fill(byId("race"), [names, game.walls_left, game.to_move, game.winner, paths], () => ["blue", "red"].map(side));
  const lead = paths ? steps("red") - steps("blue") : 0;
  const values = { name: names[lead > 0 ? "blue" : "red"] };
  const ahead = counted(Math.abs(lead), t("{name} is {count} step ahead"), t("{name} is {count} steps ahead"), values);
  setText(byId("lead"), paths ? (lead ? ahead : t("Neck and neck")) : "");
}

function celebrate(isOn) {
  fill(byId("confetti"), isOn, () =>
    Array.from({ length: isOn ? CONFETTI : 0 }, () => {
      const piece = html("i");
      for (const name of ["--across", "--delay", "--turn"]) piece.style.setProperty(name, Math.random());
      return piece;
    }),
  );
}

function showState(state) {
  const [mode, game] = [modeOf(state), state?.game];
  document.body.dataset.mode = mode;
  showHeadline(headline(state, mode));
  byId("danger").hidden = !state?.machine?.in_the_way;
  setText(byId("danger"), state?.machine?.in_the_way ? t("Hands away!") : "");
  const seconds = game ? (state.details?.seconds_left ?? -1) : -1;
  byId("countdown").hidden = seconds < 0;
  fill(byId("countdown"), seconds, () => [html("b", {}, `${seconds}`), t("Move, or this game ends")]);
  setText(byId("result"), game && !game.winner ? lastGameWords(state.details) : "");
  const next = state?.details?.next_name;
  setText(byId("next"), next ? t("Next to play: {name}", { name: next }) : "");
  celebrate(mode === "result" && isCelebrated(state));
  if (mode === "invite") return show.start();
  show.stop();
  const isRacing = !game.winner && !["setting_up", "restoring", "tidying"].includes(game.phase);
  const paths = isRacing && state.show_paths !== false ? game.paths : null;
  draw("", { ...liveScene(state), paths: bothPaths(paths) });
  showRace(state, paths);
}

async function showAddress() {
  const { address } = await request("/api/address");
  if (address) setText(byId("address"), address.replace("http://", ""));
  else setTimeout(showAddress, 2000);
}

document.body.dataset.page = location.pathname.slice(1);
show.start();
keepScoreboard((today) => (show.best = today.replay));
showAddress();
connect(showState);
