// The buttons, and the machine's state in the header.

import { byId, enable, isEnabled, setText, toast } from "./dom.js";
import { command, resume, stop } from "./link.js";
import { moverOf } from "./score.js";

const MACHINE = {
  idle: ["good", "Ready"],
  moving: ["busy", "Moving"],
  homing: ["busy", "Homing"],
  unhomed: ["busy", "Starting"],
  connecting: ["busy", "Starting"],
  holding: ["busy", "Holding"],
  stopped: ["bad", "Stopped"],
};
const QUESTIONS = ["new", "resign"];

let state = null;

function alarm(text) {
  byId("alarm").hidden = !text;
  byId("alarm-text").textContent = text;
}

function ask(question) {
  if (question === "new") byId("new-ask").elements.first.value = state.game.first;
  for (const id of QUESTIONS) {
    const panel = byId(`${id}-ask`);
    if (id !== question && panel.contains(document.activeElement)) byId(id).focus();
    panel.hidden = id !== question;
    byId(id).setAttribute("aria-expanded", id === question);
  }
}

// A second click while the first is on its way would undo twice, or start two games.
function onClick(id, act) {
  const button = byId(id);
  button.addEventListener("click", async () => {
    if (!isEnabled(button) || button.hasAttribute("aria-busy")) return;
    button.setAttribute("aria-busy", true);
    await act();
    button.removeAttribute("aria-busy");
  });
}

async function answer(name, fields) {
  ask("");
  if (await command(name, fields)) scrollTo({ top: 0 });
}

const firstMover = () => byId("new-ask").elements.first.value;

byId("stop").addEventListener("click", async () => {
  const reply = await stop();
  if (reply.ok) {
    alarm(reply.message.includes("cut the power") ? reply.message : "");
    toast("The machine is stopped.");
  } else {
    const advised = reply.message.includes("cut the power");
    alarm(advised ? reply.message : `${reply.message} If the machine is moving, cut the power.`);
  }
});
onClick("alarm-close", () => alarm(""));
onClick("resume", resume);
onClick("press", () => command("move_by_hand", { press_button: true }));
onClick("tidy", () => command("move_by_hand", { tidy: true }));
onClick("hint", () => answer("hint"));
onClick("undo", () => answer("undo"));
onClick("resign-yes", () => answer("resign"));
onClick("resign-no", () => ask(""));
onClick("adopt", () => answer("adopt_board", { to_move: firstMover() }));
for (const id of QUESTIONS) onClick(id, () => ask(byId(`${id}-ask`).hidden ? id : ""));
byId("new-ask").addEventListener("submit", (event) => {
  event.preventDefault();
  answer("new", { first: firstMover() });
});
addEventListener("keydown", (event) => event.key === "Escape" && ask(""));

let shownLevel = "";
byId("level").addEventListener("change", async ({ target }) => {
  if (!(await command("set_level", { level: target.value }))) target.value = state?.game?.level;
});

export function showControls(next) {
  state = next;
  const { game, machine, by_hand: byHand } = state ?? {};
  const lost = ["bad", state ? "No machine" : "Offline"];
  const [health, status] = machine?.in_the_way ? ["bad", "Keep clear"] : (MACHINE[machine?.state] ?? lost);
  byId("danger").hidden = !machine?.in_the_way;
  setText(byId("danger"), machine?.in_the_way ? `Hands away! ${machine.message}` : "");
  byId("status").dataset.health = health;
  byId("status").title = machine?.message ?? "";
  setText(byId("status"), status);
  // The driver takes a stop in every state, with or without a machine on its port.
  const cannotStop = machine?.firmware === "original" && machine.state !== "disconnected";
  byId("stop").classList.toggle("absent", cannotStop);
  setText(byId("stop-label"), cannotStop ? "To stop, cut\u00a0the\u00a0power" : "Stop");

  byId("resume").hidden = game?.needs !== "see_to_machine" && machine?.state !== "stopped";
  byId("press").hidden = !(byHand && ["press", "take_piece"].includes(game?.needs));
  const over = game?.phase === "game_over";
  byId("tidy").hidden = !(byHand && (game?.needs === "fix_board" || over));
  const afresh = over || game?.phase === "setting_up";
  setText(byId("tidy"), over ? "Play again" : afresh ? "Set it up for me" : "Put it right for me");
  byId("review").hidden = !game?.record;
  if (game?.record) byId("review").href = `#games/${encodeURIComponent(game.record)}`;

  const ownMove = (_, index) => moverOf(game.first, index) === "blue";
  enable(byId("hint"), game?.phase === "person_turn");
  enable(byId("undo"), Boolean(game?.moves.some(ownMove)));
  enable(byId("resign"), Boolean(game) && !afresh);
  enable(byId("new"), Boolean(game));
  byId("level").disabled = !game;
  if (game && game.level !== shownLevel) byId("level").value = shownLevel = game.level;
}
