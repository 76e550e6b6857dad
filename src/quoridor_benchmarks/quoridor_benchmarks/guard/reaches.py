"""Real moves, with and without hands that reach for the gripper, and what came of them."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field

import cv2
import numpy as np

from quoridor_benchmarks.guard.station import STEP_S, Station
from quoridor_core import Colour, Game, Position, RackSlot, Square, geometry
from quoridor_driver.goal import Goal
from quoridor_driver.status import Code, Request
from quoridor_sim import handling
from quoridor_sim.arm import ZONE_MM
from quoridor_sim.camera import Shot
from quoridor_sim.person import random_move
from quoridor_sim.render import ROOMS, RealHand, View
from quoridor_sim.render.view import Array
from quoridor_sim.scene import Hand, Scene
from quoridor_sim.surroundings import Script

MOST_FRAMES = 2
_BY_THE_GANTRY_MM = 20  # Room for its cables to swing, and for error in its place.
_REACHES_PER_STATION = 10
_SPEED_MM_S = (200.0, 1000.0)
_HEIGHT_MM = (30.0, 80.0)
_BETWEEN_REACHES_S = (0.3, 3.0)  # Of motion, so that reaches fall in every stage of a move.
_LINGER_S = 0.5  # Longer than any room's latency.
_AFTER_S = 0.4  # For the last frames that show the hand to arrive.
_OPENING_PLIES = 12
_CLEAR_WITHIN_S, _MOVE_WITHIN_S = 10.0, 60.0


@dataclass
class Reach:
    station: int
    room: str
    speed_mm_s: float
    arm_deg: float
    held: bool = False
    # Until the HOLD, from the first that showed the hand in the watched zone; and from the first
    # that showed any of it over the table, however near to the gantry.
    frames: int = 0
    frames_in_view: int = 0
    distance_mm: float = math.inf  # The least from fingertips to gripper, while that moved.

    @property
    def in_time(self) -> bool:
        return self.held and self.frames <= MOST_FRAMES

    @property
    def hidden(self) -> bool:
        """It came and went under the gantry, or close beside it."""
        return not self.held and not self.frames


@dataclass
class Outcome:
    reaches: list[Reach] = field(default_factory=list)
    moves: int = 0
    calm_moves: int = 0
    failures: list[str] = field(default_factory=list)  # One for each move not completed.
    needless_pauses: list[str] = field(default_factory=list)  # One for each calm move that paused.


def run_series(
    reaches: int,
    calm_moves: int,
    seed: int,
    rooms: Sequence[str],
    width: int,
    hands: Sequence[RealHand] = (),
) -> Outcome:
    """Station n has seed + n, and its share of the reaches and of the calm moves."""
    outcome = Outcome()
    stations = math.ceil((reaches or 5 * calm_moves) / _REACHES_PER_STATION)
    for n in range(stations):
        room = rooms[(seed + n) % len(rooms)]
        with closing(Station(seed + n, ROOMS[room], width, hands)) as station:
            shares = (len(range(n, total, stations)) for total in (reaches, calm_moves))
            _Trial(station, seed + n, room, outcome).run(*shares)
    return outcome


class _Trial:
    def __init__(self, station: Station, seed: int, room: str, outcome: Outcome) -> None:
        self._station, self._seed, self._room, self._outcome = station, seed, room, outcome
        self._rng = random.Random(f"reaches {seed}")
        self._zone = _zone(station.camera.renderer.view)
        self._at_rest = Scene(gantry=station.gripper.pose)
        self._reaches_left = 0

    def run(self, reaches: int, calm_moves: int) -> None:
        """A move that fails ends the trial, since the gantry is then who knows where."""
        self._reaches_left = reaches
        while calm_moves or self._reaches_left:
            self._outcome.moves += 1
            if failure := self._move(calm=calm_moves > 0):
                self._outcome.failures.append(f"Station {self._seed}: {failure}")
                return
            calm_moves = max(0, calm_moves - 1)

    def _move(self, calm: bool) -> str:
        """Returns what went wrong, if anything."""
        station, goal = self._station, self._lay_out()
        changed_s = station.now_s
        while station.now_s < changed_s + _AFTER_S or not (
            station.reading and station.reading.clear
        ):
            station.step()
            if station.reading and station.now_s > changed_s + _CLEAR_WITHIN_S:
                return f"The way never became clear. {station.reading.reason}"
        request, holds, reason = station.start(goal), station.holds, ""
        deadline_s = station.now_s + _MOVE_WITHIN_S
        reach_at_s = station.now_s + self._rng.uniform(*_BETWEEN_REACHES_S)
        while request.code is None and station.now_s < deadline_s:
            station.step()
            if station.held:
                reason = reason or station.reading.reason or "No verdict."
                reach_at_s += STEP_S
            elif not calm and self._reaches_left and station.now_s >= reach_at_s:
                began_s = station.now_s
                self._reach(request)
                deadline_s += station.now_s - began_s
                reach_at_s = station.now_s + self._rng.uniform(*_BETWEEN_REACHES_S)
        self._outcome.calm_moves += calm
        if calm and station.holds > holds:
            self._outcome.needless_pauses.append(f"Station {self._seed}: {reason}")
        if request.code is not Code.NONE:
            return request.message or f"The move never ended. {station.reading.reason}"
        arrived = station.table.at(goal.target) is not None
        return " ".join(station.gripper.collisions) or ("" if arrived else "The piece was lost.")

    def _lay_out(self) -> Goal:
        """Some opening, and any move of the robot's in it."""
        rng, table, game = self._rng, self._station.table, Game(Position(to_move=Colour.RED))
        table.set_up()
        for _ in range(2 * rng.randint(0, _OPENING_PLIES // 2)):
            mover, move = game.position.to_move, random_move(game.position, rng)
            piece = (
                table.pawn(mover)
                if isinstance(move, Square)
                else handling.racked_wall(table, mover)
            )
            assert piece
            table.put(piece, move)
            game.push(move)
        move = random_move(game.position, rng)
        if isinstance(move, Square):
            return Goal("pawn", game.position.red, move)
        return Goal("wall", RackSlot(Colour.RED, rng.choice(sorted(table.board().red_rack))), move)

    def _reach(self, request: Request) -> None:
        station, rng = self._station, self._rng
        reach = Reach(self._seed, self._room, rng.uniform(*_SPEED_MM_S), rng.uniform(0, 360))
        pose = station.gripper.pose
        x_mm, y_mm = (max(0.0, min(geometry.BOARD_MM, mm)) for mm in (pose.x_mm, pose.y_mm))
        hand = Hand(x_mm, y_mm, reach.arm_deg, rng.uniform(*_HEIGHT_MM), rng.randrange(1000))

        def count_frame(shot: Shot) -> None:
            if not reach.held and request.code is None:
                in_view, watched = self._shows_hand(shot.scene)
                reach.frames_in_view += reach.frames_in_view > 0 or in_view
                reach.frames += reach.frames > 0 or watched

        station.on_heard = count_frame
        for wait_s in self._script(hand, reach.speed_mm_s):
            for _ in range(math.ceil(wait_s / STEP_S)):
                before = station.gripper.pose
                station.step()
                if not reach.held or station.held:
                    self._measure(reach, moved=station.gripper.pose != before or not reach.held)
                reach.held |= station.held
        station.on_heard = lambda shot: None
        # A move that ended by itself before a hold was due tells nothing either way.
        if reach.held or request.code is None or reach.frames > MOST_FRAMES:
            self._outcome.reaches.append(reach)
            self._reaches_left -= 1

    def _script(self, hand: Hand, speed_mm_s: float) -> Script:
        yield from self._station.arm.reach(hand, speed_mm_s)
        yield _LINGER_S
        yield from self._station.arm.withdraw()
        yield _AFTER_S

    def _measure(self, reach: Reach, moved: bool) -> None:
        hand, pose = self._station.arm.hand, self._station.gripper.pose
        if hand and moved:
            distance_mm = math.hypot(hand.x_mm - pose.x_mm, hand.y_mm - pose.y_mm)
            reach.distance_mm = min(reach.distance_mm, distance_mm)

    def _shows_hand(self, scene: Scene) -> tuple[bool, bool]:
        """Over the table; and in the watched zone, which leaves out the gantry and its rest."""
        renderer = self._station.camera.renderer
        if not scene.hand or not (hand := renderer.hand_mask(scene) & self._zone).any():
            return False, False
        gantry = renderer.gantry_mask(scene) | renderer.gantry_mask(self._at_rest)
        apart_px = cv2.distanceTransform((~gantry).view(np.uint8), cv2.DIST_L2, 3)
        px_per_mm = renderer.view.focal_px / renderer.view.camera_mm[2]
        return True, bool(apart_px[hand].max() > _BY_THE_GANTRY_MM * px_per_mm)


def _zone(view: View) -> Array:
    """True at the pixels that look at the board, the racks and the margin, on the tiles' plane."""
    left, bottom, right, top = ZONE_MM
    corners = np.array([(left, bottom, 0), (right, bottom, 0), (right, top, 0), (left, top, 0)])
    sides = np.linspace(corners, np.roll(corners, -1, axis=0), 8, endpoint=False, axis=1)
    mask = np.zeros((view.height, view.width), np.uint8)
    cv2.fillPoly(mask, [np.rint(view.project(sides.reshape(-1, 3))).astype(np.int32)], 1)
    return mask > 0
