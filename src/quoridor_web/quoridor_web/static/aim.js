// Aiming the camera: what is still missing, as it changes, and learning the pieces' colours.

import { byId, fill, html, onClick, toast } from "./dom.js";
import { failure, post } from "./link.js";
import { t } from "./words.js";

function checks({ missing, markers, found, slant_deg: degrees }) {
  const lacks = (code) => missing.includes(code);
  const light = lacks("dark") ? t("Too dark: add a lamp") : lacks("glare") && t("Washed out: lower the exposure");
  // Each has its words for when all is well, its advice if not, and whether it can be judged yet.
  return [
    [t("All four markers"), markers < 4 && t("{count} of 4 markers: bring all into view", { count: markers }), true],
    [t("The whole board"), lacks("board") && t("Bring the whole board and both racks into view"), true],
    [t("Light"), light, found],
    [t("Slant"), lacks("slant") && t("Too slanted, at {degrees}°: put the camera more over the board", { degrees }), found],
    [t("Size"), lacks("size") && t("Too small: bring the camera nearer"), found],
    [t("Both pawns"), lacks("colours") && t("A pawn is not seen: set up the start, and learn the colours"), found],
  ];
}

export function showAim(aim) {
  const item = ([fine, advice, isJudged]) => {
    const [state, sign] = advice ? ["lacking", "✗"] : isJudged ? ["fine", "✓"] : ["unknown", "–"];
    return html("li", { class: state }, `${sign} ${advice || fine}`);
  };
  const list = aim ? checks(aim) : [];
  fill(byId("aim"), list, () => list.map(item));
}

onClick("learn", async () => {
  const answer = await post("/api/learn_colours", {});
  const refusals = {
    409: t("Set up the starting position, with the walls in their racks, and try again."),
    507: t("The colours are learned, but cannot be saved."),
  };
  if (!answer.ok) toast(refusals[answer.status] ?? failure(answer));
  else toast(answer.saved ? t("The colours and this camera are saved for the next start.") : t("The colours are learned."));
});
