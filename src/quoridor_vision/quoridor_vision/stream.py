"""Reads a camera's frames one after another, and has the guard judge each."""

from dataclasses import dataclass, replace
from typing import Any

from quoridor_core.hazards import Flaw, Hazard, Objection, Verdict
from quoridor_vision.arrays import Image
from quoridor_vision.board_stream import BoardStream
from quoridor_vision.guard.coverage import coverage_of
from quoridor_vision.guard.gantry_looks import GantryLooks
from quoridor_vision.guard.guard import Guard, Moment
from quoridor_vision.guard.own_sweep import OwnSweep
from quoridor_vision.guard.view import Viewer
from quoridor_vision.guard.zones import Zones
from quoridor_vision.layout import nearest_square
from quoridor_vision.pose.camera_pose import CameraPose
from quoridor_vision.reader import working_copy
from quoridor_vision.reading import Reading, Status
from quoridor_vision.settings import VisionSettings


@dataclass(frozen=True)
class Acceptance:
    """It is true if the table was accepted."""

    accepted: bool
    message: str

    def __bool__(self) -> bool:
        return self.accepted


class StreamReader:
    """The same frames, stamps and machine reports always give the same readings."""

    def __init__(
        self,
        settings: VisionSettings = VisionSettings(),  # noqa: B008
        looks: GantryLooks | None = None,
    ) -> None:
        """The table that `looks` holds counts as accepted."""
        self.settings, self.guard, self.sweep = settings, Guard(looks), OwnSweep()
        self.verdict = Verdict(Objection.of(Hazard.NO_FRAMES))  # On the latest frame.
        self._board = BoardStream()
        self._viewer: Viewer | None = None
        self._latest: Moment | None = None
        self._watched: dict[str, float] = {}
        self._watched_with: tuple[object, ...] = ()

    def use_camera_info(self, message: Any) -> None:
        """Takes a sensor_msgs CameraInfo, or anything with its `k` and `width`."""
        self._board.use_camera_info(message)

    def use_machine(self, state: str, x_mm: float, y_mm: float, stamp_s: float) -> None:
        """Takes those fields of each MachineStatus."""
        self.guard.reports.add(state, x_mm, y_mm, stamp_s)

    def use_press(self) -> None:
        """The end-turn button was pressed, which may be the answer to the guard's question."""
        if self._latest:
            self.guard.press(self._latest)

    def accept_table(self) -> Acceptance:
        """The operator's word that nothing in the latest frame is a hand."""
        if (now := self._latest) is None:
            return Acceptance(False, "The camera must first show the board, in enough light.")
        if self.guard.reports.is_moving(now.stamp_s) and not (now.still and self.guard.looks):
            return Acceptance(False, "The gantry is moving: wait until it stands.")
        if now.obstruction and not self.guard.gantry_is_away:
            advice = "Take it away. If it is the gantry, push that to its corner."
            return Acceptance(False, f"Something is over the board. {advice}")
        self.guard.accept(now)
        return Acceptance(True, "What lies beside the board is now part of the table.")

    def camera_pose(self) -> CameraPose | None:
        """As of when the board was last found afresh, so without the shake."""
        return self._board.lock.camera_pose if self._board.lock else None

    def read(self, image: Image, stamp_s: float) -> Reading:
        """Reads the next BGR frame. One that looks like the last is not read again in full."""
        guard, board, settings = self.guard, self._board, self.settings
        if guard.zones != (zones := Zones(not settings.watch_margin, settings.screened)):
            guard.zones = zones
        frame, shrink = working_copy(image)
        reading, hazard = board.read(
            frame, shrink, stamp_s, settings, guard.reports.is_moving(stamp_s)
        )
        changed_s = board.stillness.changed_s
        if not board.is_found or hazard in (Hazard.DARK, Hazard.NO_BOARD):
            self._latest = None
            hazard = guard.judge_blind(hazard or Hazard.NO_BOARD, stamp_s, changed_s)
        else:
            assert board.lock
            if self._viewer is None or self._viewer.lock is not board.lock:
                self._viewer = Viewer(board.lock, frame.shape)
            picture, nadir_mm = self._viewer.picture(frame), board.lock.table.pose.camera_mm[:2]
            self._latest = now = Moment(
                stamp_s, picture, nadir_mm, reading.still, changed_s, hazard
            )
            self.sweep.follow(guard, now)
            hazard = guard.judge(now)
            self._work_out_what_is_watched(now, hazard)
        objection = Objection.of(hazard) if hazard else None
        self.verdict = Verdict(objection, guard.looks is not None, self._watched)
        reading = replace(reading, clear=hazard is None, reason=str(hazard or ""))
        return self._naming_what_is_beside(reading, hazard)

    def _work_out_what_is_watched(self, now: Moment, hazard: Hazard | None) -> None:
        """It is slow, so it is done only on a clear table, and only after a change."""
        guard, viewer = self.guard, self._viewer
        basis = viewer, guard.table, guard.looks, guard.zones
        if (
            viewer
            and not hazard
            and not guard.reports.is_moving(now.stamp_s)
            and basis != self._watched_with
        ):
            seen = now.picture.seen & guard.table.seen if guard.table else now.picture.seen
            coverage = coverage_of(viewer.lock.table.pose, seen, guard.zones, guard.looks)
            self._watched, self._watched_with = coverage.shares(), basis

    def _naming_what_is_beside(self, reading: Reading, hazard: Hazard | None) -> Reading:
        """The racks may be hidden, although the board is not."""
        place_mm = self.guard.obstacle_mm if hazard in (Hazard.INTRUDER, Hazard.OBJECT) else None
        if place_mm is None or reading.status is Status.OBSTRUCTED or not reading.still:
            return reading
        square = nearest_square(place_mm)
        return replace(
            reading,
            status=Status.OBSTRUCTED,
            message=f"{Flaw.BESIDE_THE_BOARD} {square}.",
            flaw=Flaw.BESIDE_THE_BOARD,
            confidence=reading.confidence / 3,
            doubts=(str(square),),
        )
