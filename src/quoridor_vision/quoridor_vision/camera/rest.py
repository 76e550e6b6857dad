"""Says when nothing is happening at the table, so that a few frames a second will do."""

import math

from quoridor_core import timing

_AWAKE_S = 5.0  # Most people press the button sooner than this after moving a piece.


class Rest:
    """Only the vision node's fresh word lets the camera rest. Alone, it runs at its full rate."""

    def __init__(self) -> None:
        self._stirred_s = self._read_s = -math.inf

    def frame_read(self, still: bool, now_s: float) -> None:
        if not still or now_s - self._read_s > timing.FRAME_LIFE_S:
            self.stir(now_s)
        self._read_s = now_s

    def stir(self, now_s: float) -> None:
        self._stirred_s = now_s

    def resting(self, now_s: float) -> bool:
        return now_s - self._stirred_s > _AWAKE_S and now_s - self._read_s <= timing.FRAME_LIFE_S
