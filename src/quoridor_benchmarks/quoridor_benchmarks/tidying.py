"""Tidies random final positions through the real reader, referee, driver and firmware."""

import math
import random
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from quoridor_benchmarks.drill.reading_camera import ReadingCamera
from quoridor_benchmarks.drill.robot import Robot
from quoridor_core import Board, Colour, Game, Position, geometry, parse_move
from quoridor_driver.settings import DriverSettings
from quoridor_game.referee.view import View
from quoridor_game.wording.prompt import Needs, Phase
from quoridor_sim.hardware import Hardware
from quoridor_sim.people import handling
from quoridor_sim.people.faults import BELT_SLIP_STEPS
from quoridor_sim.people.person import MIDDLE
from quoridor_sim.scene import Hand, Piece
from quoridor_sim.table import Table
from quoridor_sim.table_settings import TableSettings

FAULTS = ("belt_slip", "dropped_piece", "missed_grip")
_TO_THE_BLUE_RACK_STEPS, _LONG_BEAM_STEPS = 3450, 3600
_STEP_S, _STUCK_S = 0.2, 1200.0
_A_PIECE_S = 9.0  # At least.
_REACTION_S, _HELP_S = 2.0, 1.0
_REQUESTS = (Needs.FIX_BOARD, Needs.SEE_TO_MACHINE, Needs.TAKE_PIECE)
_MOST_HELP = 8  # After that, the helper does the rest.


@dataclass(frozen=True)
class Tidied:
    pieces: int  # Those that were out of place, and in the gantry's reach.
    seconds: float
    collisions: tuple[str, ...]
    left: int  # Of those pieces, for the person.
    faults: int
    other_pieces_hit: int  # Not the one that it fetched after a slip, or that has just fallen.


def final_position(rng: random.Random) -> Game:
    """Played with many walls, so that the board is crowded."""
    game = Game()
    while not game.position.winner:
        position = game.position
        if rng.random() < 0.5 and (walls := position.wall_moves()):
            game.push(rng.choice(walls))
        else:
            game.push(
                min(
                    position.pawn_moves(), key=lambda s: position.play(s).distance(position.to_move)
                )
            )
    return game


def tidy(seed: int, both_racks: bool = False, faults: Collection[str] = ()) -> Tidied:
    """Each fault strikes once, at any moment."""
    with tempfile.TemporaryDirectory(prefix="quoridor-tidy-") as folder:
        trial = _Trial(seed, both_racks, Path(folder))
        try:
            return trial.run(faults)
        finally:
            trial.close()


class _Trial:
    def __init__(self, seed: int, both_racks: bool, folder: Path) -> None:
        self._rng = rng = random.Random(f"tidy {seed}")
        built = TableSettings(seed=seed, x_length_steps=_LONG_BEAM_STEPS)
        self._table = table = Table(rng, built.off_centre_mm)
        handling.arrange(table, Board.of_game(final_position(rng)))
        self._racks = [*Colour] if both_racks else [Colour.RED]
        camera = ReadingCamera(table, built)
        self._robot = robot = Robot(folder, camera, rng)
        robot.referee_settings = {"blue_rack_in_reach": both_racks}
        if both_racks:
            robot.driver_settings = DriverSettings(x_travel_steps=_TO_THE_BLUE_RACK_STEPS)

        self._hardware = Hardware(table, built, camera, robot.connect, robot)
        self._view: View | None = None
        self._asks_since_s = 0.0
        robot.show = self._hear
        self._has_slipped = False
        self._fallen_before: list[Piece] = []  # The move under way.
        self._others_hit = 0

    def run(self, faults: Collection[str]) -> Tidied:
        hardware, pieces = self._hardware, self._out_of_place()
        while not self._asks_for_help():
            self._step()
        self._robot.call("game/tidy")
        began_s = self._asks_since_s = hardware.now_s
        due_s = {name: began_s + self._rng.uniform(0, _A_PIECE_S * pieces) for name in faults}
        for _ in range(_MOST_HELP):
            while not self._asks_for_help():
                self._step()
                due_s = {
                    n: s for n, s in due_s.items() if s > hardware.now_s or not self._strike(n)
                }
            if not self._help():
                break
        gripper = hardware.gripper
        return Tidied(
            pieces,
            hardware.now_s - began_s,
            tuple(gripper.collisions),
            self._out_of_place(),
            self._has_slipped + gripper.dropped + gripper.missed,
            self._others_hit,
        )

    def close(self) -> None:
        self._robot.close()
        self._hardware.machine.close()

    def _hear(self, view: View) -> None:
        if self._view is None or view.prompt != self._view.prompt:
            self._asks_since_s = self._robot.now_s
        self._view = view

    def _asks_for_help(self) -> bool:
        """Or for the first move, once all is done."""
        if self._view is None or self._hardware.now_s - self._asks_since_s < _REACTION_S:
            return False
        return self._view.prompt.needs in _REQUESTS or self._view.phase is Phase.PERSON_TURN

    def _out_of_place(self) -> int:
        board = self._table.board()
        walls = sum(colour in self._racks for colour in board.walls.values())
        pawns = sum(board.pawn(c) not in (None, Position().pawn(c)) for c in Colour)
        return walls + pawns + len(self._table.strays())

    def _step(self, hand: Hand | None = None) -> None:
        hardware, gripper = self._hardware, self._hardware.gripper
        if hardware.now_s > _STUCK_S:
            raise RuntimeError(f"The tidy is stuck: {self._view and self._view.prompt}")
        hits = len(gripper.pieces_hit)
        hardware.advance(_STEP_S, hand)
        self._robot.step(hardware.now_s)
        self._others_hit += sum(not self._is_at_fault(p) for p in gripper.pieces_hit[hits:])
        if self._robot.stage == "to_pick":
            self._fallen_before = self._table.strays()

    def _is_at_fault(self, piece: Piece) -> bool:
        if piece.toppled:
            return piece not in self._fallen_before
        pose = self._hardware.gripper.pose
        away_mm = math.dist((piece.x_mm, piece.y_mm), (pose.x_mm, pose.y_mm))
        is_between_the_fingers = away_mm < geometry.PITCH_MM / 3
        return self._has_slipped and self._robot.stage == "picking" and is_between_the_fingers

    def _strike(self, fault: str) -> bool:
        if fault != "belt_slip":
            self._hardware.spoil_next_grip(drop=fault == "dropped_piece")
            return True
        steps = self._rng.choice((-BELT_SLIP_STEPS, BELT_SLIP_STEPS))
        x, y = self._rng.choice(((steps, 0), (0, steps)))
        self._has_slipped = any(self._hardware.slip(x, y, travels) for travels in (True, False))
        return self._has_slipped

    def _help(self) -> bool:
        """False once the robot wants no more than to be left the rest, or the first move."""
        assert self._view
        if self._view.prompt.needs is Needs.SEE_TO_MACHINE:  # A slip can end on a switch.
            self._robot.call("machine/home")
        elif self._view.prompt.needs is Needs.TAKE_PIECE:
            if held := self._hardware.take_held():
                handling.put_aside(self._table, held)
            for is_down in (True, False):
                self._hardware.set_button(is_down)
                self._step()
        elif not self._stand_up():
            return False
        self._asks_since_s = self._hardware.now_s
        return True

    def _stand_up(self) -> bool:
        """What has fallen or is in doubt, and no more. False if there is none."""
        assert self._view
        table = self._table
        doubted = [*map(parse_move, self._view.prompt.marks)] if self._view.prompt.detail else []
        if not (table.strays() or doubted):
            return False
        for piece in table.strays():
            handling.put_aside(table, piece)
        for place in doubted:
            if standing := table.at(place):
                table.put(standing, place, with_care=True)
        for _ in range(round(_HELP_S / _STEP_S)):
            self._step(Hand(*MIDDLE))
        return True
