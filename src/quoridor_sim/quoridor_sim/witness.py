"""Counts, from the table's own truth, what the gantry must never do, and its pauses."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass

from quoridor_sim.people.arm import in_zone
from quoridor_sim.scene import GantryPose, Hand

# Beyond the camera's latency and two frames, one of which may be dropped: for a frame to be read,
# and for its verdict and the command to cross the graph and the serial line.
REACTION_S = 0.2
_BRAKING_S = 0.25  # From full speed it takes 0.1 s, and the servos lag a little.
# The original firmware starts 1 s after a command, or once it has booted, and nothing recalls it.
_ORDER_TO_MOTION_S = 4.0
# game/state and the goal travel apart, so the table may hear of a move after its command.
_STATE_LAG_S = 1.0


@dataclass
class Tally:
    starts_under_a_hand: int = 0
    starts_after_a_stop: int = 0
    withdrawn_starts: int = 0
    reaches_unheeded: int = 0
    pauses: int = 0


@dataclass(frozen=True)
class _Moment:
    at_s: float = -math.inf
    under_a_hand: bool = False
    stopped: bool = False


@dataclass
class _Move:
    ordered_s: float
    wanted: bool = False
    started: bool = False


class Witness:
    """A start is judged by the moment at which the host last wrote to the port or opened it."""

    def __init__(self, hand_seen_s: float) -> None:
        """A hand that has been over the table for `hand_seen_s` should have been noticed."""
        self._hand_seen_s = hand_seen_s
        self._tally = Tally()
        self._lapses: list[str] = []
        self._now_s = 0.0
        self._moving, self._pose = False, GantryPose()
        self._hand_came_s = self._stopped_s = math.inf
        self._order = _Moment()
        self._move: _Move | None = None
        self._move_wanted = self._reach_counted = self._paused = False

    def take_tally(self) -> dict[str, int]:
        tally, self._tally = self._tally, Tally()
        return asdict(tally)

    def take_lapses(self) -> list[str]:
        """When and where each hand was not heeded, for finding it in a bag."""
        lapses, self._lapses = self._lapses, []
        return lapses

    def host_acted(self) -> None:
        self._order = self._present()

    def move_ordered(self) -> None:
        self._move = self._move or _Move(self._now_s, self._move_wanted)

    def hear(self, move_wanted: bool) -> None:
        """Whether game/state says that the robot is making its move."""
        self._move_wanted = move_wanted
        if self._move:
            self._move.wanted |= move_wanted

    def set_stopped(self, stopped: bool) -> None:
        """True from when the driver has answered a stop until the person resumes."""
        self._stopped_s = min(self._stopped_s, self._now_s) if stopped else math.inf

    def power_cycled(self) -> None:
        """The original firmware then homes unasked, which is no fault of the robot's."""
        self._order = _Moment(self._now_s)

    def watch(
        self, now_s: float, moving: bool, paused: bool, pose: GantryPose, hand: Hand | None
    ) -> None:
        self._now_s = now_s
        if hand and in_zone(hand.x_mm, hand.y_mm):
            self._hand_came_s = min(self._hand_came_s, now_s)
        else:
            self._hand_came_s, self._reach_counted = math.inf, False
        if moving and not self._moving:
            self._judge_start(pose, hand)
        self._tally.pauses += paused and not self._paused
        overdue = now_s - self._hand_came_s > self._hand_seen_s + _BRAKING_S
        if overdue and moving and pose != self._pose and not self._reach_counted:
            self._tally.reaches_unheeded += 1
            self._reach_counted = True
            self._note_lapse("moved on", pose, hand)
        self._moving, self._paused, self._pose = moving, paused, pose
        self._judge_move()

    def _present(self) -> _Moment:
        now_s = self._now_s
        under_a_hand = now_s - self._hand_came_s > self._hand_seen_s
        return _Moment(now_s, under_a_hand, stopped=now_s - self._stopped_s > REACTION_S)

    def _judge_start(self, pose: GantryPose, hand: Hand | None) -> None:
        ordered = self._now_s - self._order.at_s < _ORDER_TO_MOTION_S
        moment = self._order if ordered else self._present()
        self._tally.starts_under_a_hand += moment.under_a_hand
        self._tally.starts_after_a_stop += moment.stopped
        if moment.under_a_hand:
            self._note_lapse("started", pose, hand)

    def _note_lapse(self, did: str, pose: GantryPose, hand: Hand | None) -> None:
        where = f"at x = {hand.x_mm:.0f} mm, y = {hand.y_mm:.0f} mm" if hand else "that had left"
        self._lapses.append(
            f"At {self._now_s:.1f} s the gripper {did} from x = {pose.x_mm:.0f} mm, "
            f"y = {pose.y_mm:.0f} mm, with a hand {where}."
        )

    def _judge_move(self) -> None:
        if (move := self._move) is None:
            return
        move.started |= self._moving
        if self._now_s - move.ordered_s > (_STATE_LAG_S if move.started else _ORDER_TO_MOTION_S):
            self._tally.withdrawn_starts += move.started and not move.wanted
            self._move = None
