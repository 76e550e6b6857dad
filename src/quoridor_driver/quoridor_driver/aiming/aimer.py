"""Keeps what the camera last measured, aims each goal by it, and checks each landing."""

import math
from dataclasses import dataclass, replace

from quoridor_core import Place, Square, timing
from quoridor_core.placement import Placement
from quoridor_core.user_files import COMMAND
from quoridor_driver.aiming.clearance import HALF_OPEN_SPAN_MM, OPEN_SPAN_MM
from quoridor_driver.aiming.drift import MOST_CORRECTED_MM, Drift
from quoridor_driver.aiming.grip import Gripper, aim, off_centre
from quoridor_driver.goal import Goal, Pose
from quoridor_driver.session import Session
from quoridor_driver.status import Code, Firmware, Request

_UNTOUCHED_MM = 2.0
_LONGEST_CHECK_S = 3.0  # In a later picture, a hand may have moved the piece.


@dataclass
class _Landing:
    request: Request
    place: Place
    pose: Pose
    ended_s: float = math.inf


class Aimer:
    """Nothing that it learns is saved: a restart, or a new calibration, begins afresh."""

    def __init__(self) -> None:
        self.drifts = Drift(), Drift()  # Along x and y.
        self.has_camera = False  # Without one that measures, it can only aim at the middles.
        self._pieces: list[Placement] = []
        self._taken_s = -math.inf
        self._landing: _Landing | None = None
        self._as_left: Placement | None = None
        # Closing on a pawn centres it along one axis only, so the axes take turns to be checked.
        self._axis_due = 1

    @property
    def trouble(self) -> str:
        for name, drift in zip("XY", self.drifts, strict=True):
            if abs(drift.mm) > MOST_CORRECTED_MM:
                return (
                    f"Pieces land {abs(drift.mm):.1f} mm out along {name}, and only "
                    f"{MOST_CORRECTED_MM:g} mm is corrected. Check the belt and that the board is "
                    f"fixed, then run `{COMMAND} setup --auto`."
                )
        return ""

    @property
    def places(self) -> set[Place]:
        """Those that hold a piece."""
        return {piece.place for piece in self._pieces}

    def has_seen_since(self, time_s: float) -> bool:
        return bool(self._pieces) and self._taken_s > time_s

    def move(self, session: Session, goal: Goal) -> Request:
        """Raises DriverError."""
        if self.has_camera and not self._pieces:
            raise off_centre(goal.source, "The camera has not measured where it stands.")
        aimed = aim(goal, self._seen_by(session), self._gripper(session))
        request = session.move(self._corrected(aimed))
        self._landing = _Landing(request, goal.target, aimed.poses[1]) if self._pieces else None
        return request

    def follow(self, now_s: float) -> None:
        """Call this whenever a request may have ended, and at least once a second."""
        if now_s - self._taken_s > timing.NODE_SILENT_S:
            self._pieces = []
        if (landing := self._landing) and landing.request.code is not None:
            landing.ended_s = min(landing.ended_s, now_s)

    def see(self, pieces: list[Placement], taken_s: float, session: Session | None) -> None:
        """No pieces means that the table is not at rest. The session is given only while idle."""
        self._pieces, self._taken_s, self.has_camera = pieces, taken_s, True
        if not (pieces and (landing := self._landing) and taken_s > landing.ended_s):
            return
        self._landing = None
        if not (session and landing.request.code is Code.NONE):
            return
        piece = next((piece for piece in pieces if piece.place == landing.place), None)
        if piece is None or taken_s - landing.ended_s > _LONGEST_CHECK_S:
            session.doubt_place()
        elif isinstance(piece.place, Square):  # A groove hides how far out a wall came down.
            self._learn_from(piece, landing.pose, session)

    def _learn_from(self, pawn: Placement, aimed_at: Pose, session: Session) -> None:
        self._as_left = pawn
        if session.status.firmware is Firmware.FRAMED:
            axis = 0 if aimed_at.vertical else 1
            drift = self.drifts[axis]
            drift.learn(pawn.at[axis] - aimed_at[axis])
            self._axis_due = axis if drift.has_jumped else 1 - axis
            if drift.has_jumped:
                session.doubt_place()

    def _gripper(self, session: Session) -> Gripper:
        can_aim = session.status.firmware is Firmware.FRAMED
        # A quick move opens the fingers only half to let a wall go.
        release_mm = HALF_OPEN_SPAN_MM if can_aim and session.settings.quick_moves else OPEN_SPAN_MM
        return Gripper(can_aim, release_mm, prefers_vertical=self._axis_due == 0)

    def _seen_by(self, session: Session) -> list[Placement]:
        """A gripper that cannot aim still finds a pawn where it put it, however far out that is."""
        left = None if session.status.firmware is Firmware.FRAMED else self._as_left
        return [p for p in self._pieces if not left or math.dist(p.at, left.at) > _UNTOUCHED_MM]

    def _corrected(self, goal: Goal) -> Goal:
        x_mm, y_mm = (drift.correction_mm for drift in self.drifts)
        pick, put = (Pose(p.x_mm - x_mm, p.y_mm - y_mm, p.vertical) for p in goal.poses)
        return replace(goal, aimed=(pick, put))
