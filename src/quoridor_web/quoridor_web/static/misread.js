// Reporting a misread: the player puts the board right on the screen, and gets a clip with that truth.

import { BoardView } from "./board.js";
import { byId, enable, html, onClick, setText, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { failure, post, within } from "./link.js";
import { Picker } from "./picker.js";
import { START, describe } from "./places.js";
import { isEnglish, t } from "./words.js";

const PATIENCE_MS = 30000;

let editor, view, picker;
let report = "";
let pictureUrl = "";

function draw() {
  const rings = [...editor.rings, ...(picker.aim ? [[picker.aim, "aim"]] : [])];
  view.draw({ board: editor.board, flipped: true, rings }); // Rank 9 is at the top, as on the print.
  view.element.setAttribute("aria-label", describe(editor.board));
  picker.show(true, editor.advice);
  enable(byId("get-clip"), Boolean(report), t("Waiting for the camera."));
}

async function download() {
  const { red, blue, walls } = editor.board;
  const truth = [`red=${red ?? "none"}`, `blue=${blue ?? "none"}`, ...Object.keys(walls)].join(" ");
  const options = { method: "POST", body: JSON.stringify({ report, truth }), signal: within(PATIENCE_MS) };
  const answer = await fetch("/api/misread/clip", options).catch(() => null);
  if (!answer) return toast(failure({ status: 0 }));
  if (!answer.ok) return toast(isEnglish ? (await answer.json()).message : t("The clip cannot be made."));
  const link = html("a", { href: URL.createObjectURL(await answer.blob()), download: `misread-${report}.mcap` });
  link.click();
  setText(byId("clip-command"), `./quoridor replay ${link.download}`);
}

function build() {
  view = new BoardView(byId("misread-board"));
  picker = new Picker(view, byId("misread-hand"), {
    isOffered: true,
    redraw: draw,
    pick(place) {
      editor.pick(place);
      picker.clear();
    },
    get looseWalls() {
      return Object.keys(editor.board.walls);
    },
  });
  onClick("get-clip", download);
  onClick("no-pawn", () => {
    editor.board[editor.pawn] = null;
    draw();
  });
}

// `table` is what the robot reads now. The frames are taken at once, before the table changes.
export async function openMisread(table) {
  const mine = (editor = new Editor(table ?? START));
  report = "";
  if (!view) build();
  setText(byId("clip-command"), "");
  draw();
  const picture = fetch("/api/camera.jpg", { signal: within(PATIENCE_MS) }).catch(() => null);
  const [answer, jpeg] = await Promise.all([post("/api/misread", {}), picture]);
  if (mine !== editor) return;
  if (!answer.ok) return toast(t("No picture is coming from the camera."));
  URL.revokeObjectURL(pictureUrl);
  if (jpeg?.ok) byId("misread-picture").src = pictureUrl = URL.createObjectURL(await jpeg.blob());
  byId("misread-picture").hidden = !jpeg?.ok;
  report = answer.report;
  draw();
}
