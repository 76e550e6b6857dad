// The coach's advice, and how its reason is shown on a board.

import { request } from "./link.js";
import { moverOf } from "./places.js";

// With `played`, the reason is why that move is worse.
export const adviceOn = (position, more = {}) => request(`/api/practice/advice?${new URLSearchParams({ position, ...more })}`);

// The moves that the reason speaks of, and the path before and after the last of them.
export function reasonScene({ shown, path_of: side, path_before: before, path_after: after }, toMove) {
  return {
    ghosts: shown.map((move, index) => [move, moverOf(toMove, index)]),
    paths: side ? [[`${side} before`, before], [side, after]] : [],
  };
}
