// Choosing a puzzle, to solve on the Practice board or to have set up on the table.

import { byId, html, onClick, toast } from "./dom.js";
import { command, failure, request } from "./link.js";
import { levelName } from "./naming.js";
import { t } from "./words.js";

let puzzles = [];
let current = null;

async function listGrades() {
  const answer = await request("/api/practice/puzzles");
  if (!answer.ok) return toast(failure(answer));
  puzzles = answer.puzzles;
  const grades = [...new Set(puzzles.map(({ grade }) => grade))];
  byId("grade").replaceChildren(...grades.map((value) => html("option", { value }, levelName(value))));
}

// `start` is given a puzzle and its title.
export function offerPuzzles(start) {
  const listed = listGrades();
  onClick("next-puzzle", async () => {
    await listed;
    if (!puzzles.length) await listGrades();
    const graded = puzzles.filter(({ grade }) => grade === byId("grade").value);
    if (!graded.length) return;
    // A first one at random, so that a club's members do not all get the same.
    const index = graded.includes(current) ? graded.indexOf(current) + 1 : Math.floor(Math.random() * graded.length);
    current = graded[index % graded.length];
    byId("to-table").hidden = false;
    byId("to-table-ask").hidden = true;
    await start(current, t("Puzzle {number}.", { number: puzzles.indexOf(current) + 1 }));
  });
  onClick("to-table", () => (byId("to-table-ask").hidden = !byId("to-table-ask").hidden));
  onClick("to-table-yes", async () => {
    if (!(await command("start", { position: current.position, solutions: current.solutions }))) return;
    byId("to-table-ask").hidden = true;
    location.hash = "#play";
  });
}
