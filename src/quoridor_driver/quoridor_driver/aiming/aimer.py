"""Keeps what the camera last measured, aims each goal by it, and checks where pawns land."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from quoridor_core import Place, geometry
from quoridor_core.placement import Placement
from quoridor_core.user_files import COMMAND
from quoridor_driver.aiming.clearance import HALF_OPEN_SPAN_MM, OPEN_SPAN_MM
from quoridor_driver.aiming.drift import MOST_CORRECTED_MM, Drift
from quoridor_driver.aiming.grip import Gripper, aim
from quoridor_driver.goal import Goal, Pose
from quoridor_driver.session import Session
from quoridor_driver.status import Code, DriverError, Firmware, Request

_UNTOUCHED_MM = 2.0
_LONGEST_CHECK_S = 3.0  # In a later picture, a gripper may have moved the pawn.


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
        self._pieces: list[Placement] = []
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

    def move(self, session: Session, goal: Goal) -> Request:
        """Raises DriverError."""
        aimed = aim(goal, self._seen_by(session), self._gripper(session))
        request = session.move(self._corrected(aimed))
        is_pawn = goal.piece == "pawn" and self._pieces
        self._landing = _Landing(request, goal.target, aimed.poses[1]) if is_pawn else None
        return request

    def move_all(self, session: Session, goals: Sequence[Goal]) -> Request:
        """A piece that cannot be gripped is left out, unless they all are."""
        pieces, aimed, refusals = self._seen_by(session), [], list[DriverError]()
        for goal in goals:
            if any(piece.place == goal.target for piece in pieces) and refusals:
                continue  # What was to make room for it may have been left out.
            try:
                aimed.append(self._corrected(aim(goal, pieces, self._gripper(session))))
            except DriverError as refusal:
                refusals.append(refusal)
                continue
            arrived = Placement(goal.target, "", geometry.centre(goal.target), 0.0)
            pieces = [*(piece for piece in pieces if piece.place != goal.source), arrived]
        if not aimed:
            raise refusals[0]
        self._landing = None
        return session.move_all(aimed)

    def follow(self, now_s: float) -> None:
        """Call this whenever a request may have ended."""
        if (landing := self._landing) and landing.request.code is not None:
            landing.ended_s = min(landing.ended_s, now_s)

    def see(self, pieces: list[Placement], taken_s: float, session: Session | None) -> None:
        """No pieces means that the table is not at rest. The session is given only while idle."""
        self._pieces, landing = pieces, self._landing
        if not (pieces and landing and taken_s > landing.ended_s):
            return
        self._landing = None
        pawn = next((piece for piece in pieces if piece.place == landing.place), None)
        in_time = taken_s - landing.ended_s < _LONGEST_CHECK_S
        if not (pawn and session and in_time and landing.request.code is Code.NONE):
            return
        self._as_left = pawn
        if session.status.firmware is Firmware.FRAMED:
            axis = 0 if landing.pose.vertical else 1
            drift = self.drifts[axis]
            drift.learn(pawn.at[axis] - landing.pose[axis])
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
