// The camera view. It asks for pictures only while someone can see them.

import { byId, setText } from "./dom.js";
import { within } from "./link.js";
import { t } from "./words.js";

const RETRY_MS = 1000;
const PATIENCE_MS = 8000;
const SIGHTS = {
  ok: t("The robot can read the board."),
  obstructed: t("Something is over the board."),
  unsure: t("The robot is not sure what it sees."),
  no_board: t("The robot cannot find the board."),
};

let running = false;

export function showSight(state) {
  setText(byId("sight"), SIGHTS[state?.camera?.status] || "");
}

export async function watchCamera() {
  if (running) return;
  running = true;
  const picture = byId("picture");
  while (document.body.dataset.view === "camera" && !document.hidden) {
    const jpeg = await nextPicture();
    picture.hidden = !jpeg;
    byId("no-picture").hidden = Boolean(jpeg);
    if (jpeg) {
      const previous = picture.src;
      picture.src = URL.createObjectURL(jpeg);
      URL.revokeObjectURL(previous);
    } else {
      setText(byId("no-picture"), t("No picture is coming from the camera."));
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  picture.hidden = true;
  byId("no-picture").hidden = false;
  setText(byId("no-picture"), t("Waiting for the camera."));
  running = false;
}

// The server answers when it has a new frame, which sets the pace.
async function nextPicture() {
  try {
    const answer = await fetch("/api/camera.jpg", { signal: within(PATIENCE_MS) });
    return answer.ok ? await answer.blob() : null;
  } catch {
    return null;
  }
}
