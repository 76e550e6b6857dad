"""The drill's camera with the real reader, which is given a drawn frame of each still table."""

import random

from quoridor_benchmarks.drill.camera import IdealCamera
from quoridor_core.hazards import Verdict
from quoridor_game.events import Observed
from quoridor_sim.camera import Camera
from quoridor_sim.scene import Piece, Scene
from quoridor_sim.table import Table
from quoridor_sim.table_settings import TableSettings
from quoridor_vision import Status, read_board


class ReadingCamera(IdealCamera):
    """The guard's part is still told, so it is no test of hands."""

    def __init__(self, table: Table, built: TableSettings) -> None:
        super().__init__(table, random.Random(built.seed), swept=True)
        self._camera = Camera.of_table(built)
        self._read: tuple[Piece, ...] | None = None

    def read(self, moving: bool) -> tuple[Observed, Verdict]:
        if self._is_still and not self._is_covered and self._read != self._shown.pieces:
            self._read = self._shown.pieces
            frame = self._camera.develop(self._camera.expose(self._now_s, self._shown))
            reading = read_board(frame, steady_light=False)
            self._board, self._message, self._doubts = (
                reading.board,
                reading.message,
                reading.doubts,
            )
            self._is_unsure = reading.status is not Status.OK
            self._placements = list(reading.placements)
        return super().read(moving)

    def _take_in(self, scene: Scene) -> None:
        self._read = None if scene.hand else self._read
