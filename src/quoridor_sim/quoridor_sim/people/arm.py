"""A person's arm, which comes in from one side of the table at a human speed."""

from __future__ import annotations

import math
import random
from dataclasses import replace

from quoridor_core.geometry import Point
from quoridor_core.hazards import SIDES
from quoridor_sim.people.surroundings import Script
from quoridor_sim.scene import Hand

# The board, both racks, and 33 mm beyond ranks 1 and 9: left, bottom, right and top.
ZONE_MM = (-66.0, -33.0, 330.0, 297.0)
_OUTSIDE_MM = 50.0  # How far from that zone a reach begins and ends.


def in_zone(x_mm: float, y_mm: float) -> bool:
    left, bottom, right, top = ZONE_MM
    return left <= x_mm <= right and bottom <= y_mm <= top


def breaks_the_curtain(hand: Hand | None) -> bool:
    """It runs round the machine on the rails, which is where each reach begins and ends."""
    if hand is None:
        return False
    left, bottom, right, top = ZONE_MM
    beyond_mm = max(left - hand.x_mm, hand.x_mm - right, bottom - hand.y_mm, hand.y_mm - top)
    return beyond_mm <= _OUTSIDE_MM + 1e-6


def side_of(hand: Hand) -> str:
    """The side of the machine through which its arm comes in."""
    left, bottom, right, top = ZONE_MM
    x_mm, y_mm = _outside(hand)
    beyond_mm = {
        "robot": bottom - y_mm,
        "person": y_mm - top,
        "red": left - x_mm,
        "blue": x_mm - right,
    }
    return max(beyond_mm, key=lambda side: beyond_mm[side])


def from_an_open_side(hand: Hand, screened_sides: str, rng: random.Random) -> Hand | None:
    """The hand with its arm turned any way that no panel closes, if there is one."""
    while not all(side in screened_sides for side in SIDES):
        hand = replace(hand, arm_deg=rng.uniform(0, 360))
        if side_of(hand) not in screened_sides:
            return hand
    return None


class Arm:
    """Its owner keeps `now_s` up to date. Each script lasts as long as its movement."""

    def __init__(self) -> None:
        self.now_s = 0.0
        self._speed_mm_s = 0.0
        self._from: Hand | None = None
        self._to = Point(0, 0)
        self._began_s = self._takes_s = 0.0

    @property
    def hand(self) -> Hand | None:
        if (start := self._from) is None:
            return None
        share = min(1.0, (self.now_s - self._began_s) / self._takes_s) if self._takes_s else 1.0
        return replace(
            start,
            x_mm=start.x_mm + share * (self._to.x_mm - start.x_mm),
            y_mm=start.y_mm + share * (self._to.y_mm - start.y_mm),
        )

    def reach(self, hand: Hand, speed_mm_s: float) -> Script:
        """Comes in along the arm's own line, until it is as `hand` says."""
        self._speed_mm_s = speed_mm_s
        outside = _outside(hand)
        start = replace(hand, x_mm=outside.x_mm, y_mm=outside.y_mm)
        yield self._set_off(start, Point(hand.x_mm, hand.y_mm))

    def move(self, point: Point) -> Script:
        if hand := self.hand:
            yield self._set_off(hand, point)

    def withdraw(self) -> Script:
        if hand := self.hand:
            yield self._set_off(hand, _outside(hand))
        self._from = None

    def _set_off(self, start: Hand, point: Point) -> float:
        self._from, self._to, self._began_s = start, point, self.now_s
        self._takes_s = math.dist((start.x_mm, start.y_mm), point) / self._speed_mm_s
        return self._takes_s


def _outside(hand: Hand) -> Point:
    """The nearest place along the arm that is well out of the zone."""
    left, bottom, right, top = ZONE_MM
    cos, sin = math.cos(math.radians(hand.arm_deg)), math.sin(math.radians(hand.arm_deg))
    x_edge = right + _OUTSIDE_MM if cos > 0 else left - _OUTSIDE_MM
    y_edge = top + _OUTSIDE_MM if sin > 0 else bottom - _OUTSIDE_MM
    ways = ((x_edge - hand.x_mm, cos), (y_edge - hand.y_mm, sin))
    back_mm = min(gap_mm / share for gap_mm, share in ways if share)
    return Point(hand.x_mm + back_mm * cos, hand.y_mm + back_mm * sin)
