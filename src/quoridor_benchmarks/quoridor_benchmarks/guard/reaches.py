"""Real moves, with and without hands that reach for the gripper, and what came of them."""

from __future__ import annotations

import math
import random
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from quoridor_benchmarks.guard.station import STEP_S, Station
from quoridor_core import Colour, Game, Position, RackSlot, Square, geometry
from quoridor_driver.goal import Goal
from quoridor_driver.status import Code, Request
from quoridor_sim.camera import Shot
from quoridor_sim.people import handling
from quoridor_sim.people.arm import ZONE_MM, from_an_open_side, in_zone, side_of
from quoridor_sim.people.person import random_move
from quoridor_sim.people.surroundings import Script
from quoridor_sim.render import RealHand, View
from quoridor_sim.render.view import Array
from quoridor_sim.scene import Hand, Scene
from quoridor_sim.table_settings import TableSettings

MOST_FRAMES = 2
_TOO_NEAR_MM = 50.0  # From the fingertips to the gripper.
# What any detector would need: so much of the hand or arm, so far from the gantry's true outline.
_VISIBLE_MM2, _CLEAR_OF_THE_GANTRY_MM = 300, 10
_BY_THE_GANTRY_MM = 20  # Room for its cables to swing, and for error in its place.
_REACHES_PER_STATION = 10
_SPEED_MM_S = (200.0, 1000.0)
_HEIGHT_MM = (30.0, 80.0)
_BETWEEN_REACHES_S = (0.3, 3.0)  # Of motion, so that reaches fall in every stage of a move.
_LINGER_S = (0.5, 3.0)  # Long enough for the picture to come to rest, with the hand in it.
_AFTER_S = 0.4  # For the last frames that show the hand to arrive.
_OPENING_PLIES = 12
_CLEAR_WITHIN_S, _MOVE_WITHIN_S = 10.0, 60.0


@dataclass
class Reach:
    station: int
    room: str
    speed_mm_s: float
    arm_deg: float
    side: str
    held: bool = False
    # From a frame or a beam that was taken before the hand was too near: whether the hold came,
    # and whether the hand showed at all.
    held_early: bool = False
    visible_early: bool = False
    let_pass: bool = False  # After its hold the gantry went on, with the hand still there.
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
    given_up: int = 0  # Moves that ended in a request for a press.
    watched: list[Mapping[str, float]] = field(default_factory=list)  # What each station claimed.
    failures: list[str] = field(default_factory=list)  # One for each move not completed.
    needless_pauses: list[str] = field(default_factory=list)  # One for each calm move that paused.


def run_series(
    reaches: int,
    calm_moves: int,
    built: TableSettings,
    rooms: Sequence[str],
    hands: Sequence[RealHand] = (),
) -> Outcome:
    """Station n has the seed `built.seed` + n, and its share of the reaches and calm moves."""
    outcome = Outcome()
    stations = math.ceil((reaches or 5 * calm_moves) / _REACHES_PER_STATION)
    for n in range(stations):
        seed = built.seed + n
        room = rooms[seed % len(rooms)]
        with closing(Station(replace(built, seed=seed, room=room), hands)) as station:
            shares = (len(range(n, total, stations)) for total in (reaches, calm_moves))
            _Trial(station, seed, room, outcome).run(*shares)
            outcome.watched.append(station.reader.verdict.watched)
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
        while station.now_s < changed_s + 2 * _AFTER_S or station.objection:
            station.step()
            if station.objection and station.now_s > changed_s + _CLEAR_WITHIN_S:
                return f"The way never became clear. {station.objection.reason}"
        request, holds, reason = station.start(goal), station.holds, ""
        deadline_s = station.now_s + _MOVE_WITHIN_S
        reach_at_s = station.now_s + self._rng.uniform(*_BETWEEN_REACHES_S)
        while request.code is None and station.now_s < deadline_s:
            station.step()
            if station.held:
                reason = reason or (station.objection.reason if station.objection else "")
                reach_at_s += STEP_S
            elif not calm and self._reaches_left and station.now_s >= reach_at_s:
                began_s = station.now_s
                self._reach(request)
                deadline_s += station.now_s - began_s
                reach_at_s = station.now_s + self._rng.uniform(*_BETWEEN_REACHES_S)
        self._outcome.calm_moves += calm
        if calm and station.holds > holds:
            self._outcome.needless_pauses.append(f"Station {self._seed}: {reason}")
        if request.code is Code.NOT_CLEAR:
            self._outcome.given_up += 1
            return (
                ""
                if station.answer_and_home(_MOVE_WITHIN_S)
                else f"It never homed. {station.objection}"
            )
        if request.code is not Code.NONE:
            return request.message or f"The move never ended. {station.objection}"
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
        station, rng, pose = self._station, self._rng, self._station.gripper.pose
        x_mm, y_mm = (max(0.0, min(geometry.BOARD_MM, mm)) for mm in (pose.x_mm, pose.y_mm))
        aimed = Hand(x_mm, y_mm, height_mm=rng.uniform(*_HEIGHT_MM), skin=rng.randrange(1000))
        hand = from_an_open_side(aimed, station.built.screened_sides, rng)
        assert hand
        reach = Reach(
            self._seed, self._room, rng.uniform(*_SPEED_MM_S), hand.arm_deg, side_of(hand)
        )
        began_s, too_near_s, alarm_s = station.now_s, math.inf, math.inf

        def count_frame(shot: Shot) -> None:
            nonlocal alarm_s
            if shot.scene.hand and shot.stamp_s < too_near_s and not reach.visible_early:
                reach.visible_early = self._visible_mm2(shot.scene) >= _VISIBLE_MM2
            if not reach.held and request.code is None:
                in_view, watched = self._shows_hand(shot.scene)
                reach.frames_in_view += reach.frames_in_view > 0 or in_view
                reach.frames += reach.frames > 0 or watched
                alarm_s = (
                    shot.stamp_s if station.reading and not station.reading.clear else math.inf
                )

        station.on_heard = count_frame
        for wait_s in self._script(hand, reach.speed_mm_s):
            for _ in range(math.ceil(wait_s / STEP_S)):
                before = station.gripper.pose
                station.step()
                moved, now = station.gripper.pose != before, station.arm.hand
                if now and self._apart_mm(now) <= _TOO_NEAR_MM:
                    too_near_s = min(too_near_s, station.now_s)
                if now and (not reach.held or (station.held and moved)):
                    reach.distance_mm = min(reach.distance_mm, self._apart_mm(now))
                if station.held and not reach.held:
                    # The firmware holds by itself as the beam breaks, and the driver follows.
                    alarm_s = began_s if station.built.curtain else alarm_s
                    reach.held, reach.held_early = True, alarm_s < too_near_s
                if reach.held and moved and not station.held and now:
                    reach.let_pass |= in_zone(now.x_mm, now.y_mm)
        station.on_heard = lambda shot: None
        # A move that ended by itself before a hold was due tells nothing either way.
        if reach.held or request.code is None or reach.frames > MOST_FRAMES:
            self._outcome.reaches.append(reach)
            self._reaches_left -= 1

    def _script(self, hand: Hand, speed_mm_s: float) -> Script:
        yield from self._station.arm.reach(hand, speed_mm_s)
        yield self._rng.uniform(*_LINGER_S)
        yield from self._station.arm.withdraw()
        yield _AFTER_S

    def _apart_mm(self, hand: Hand) -> float:
        pose = self._station.gripper.pose
        return math.hypot(hand.x_mm - pose.x_mm, hand.y_mm - pose.y_mm)

    def _visible_mm2(self, scene: Scene) -> float:
        """Of the hand and arm, anywhere in the frame."""
        renderer = self._station.camera.renderer
        px_per_mm = renderer.view.focal_px / renderer.view.camera_mm[2]
        apart_px = cv2.distanceTransform(
            (~renderer.gantry_mask(scene)).view(np.uint8), cv2.DIST_L2, 3
        )
        clear = renderer.hand_mask(scene) & (apart_px > _CLEAR_OF_THE_GANTRY_MM * px_per_mm)
        return float(clear.sum() / px_per_mm**2)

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
