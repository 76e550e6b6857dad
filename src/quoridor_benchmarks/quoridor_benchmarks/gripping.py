"""Carries on crowded boards whose pawns stand off centre: camera, driver, firmware and gripper."""

import random
from contextlib import closing
from dataclasses import dataclass

from quoridor_benchmarks.tidying import final_position
from quoridor_core import Board, Colour, Game, Move, Place, RackSlot, Square, parse_place
from quoridor_driver.aiming.aimer import Aimer
from quoridor_driver.goal import Goal
from quoridor_driver.loopback import Loopback
from quoridor_driver.status import DriverError
from quoridor_sim.camera import Camera
from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import make_machine
from quoridor_sim.people import handling
from quoridor_sim.scene import Scene
from quoridor_sim.table import Table
from quoridor_sim.table_settings import TableSettings
from quoridor_vision import Status, read_board

_MOST_REQUESTS = 3


@dataclass(frozen=True)
class Carried:
    arrived: bool  # At the first grip.
    asked: bool  # A piece had to be centred first.
    collided: bool


def carry(seed: int, piece: str, aiming: bool, machine: str = "framed") -> Carried:
    """One of red's moves from a random game. A wall goes as near to the blue pawn as it can."""
    rng, settings = random.Random(f"grip {seed}"), TableSettings(seed=seed)
    board, target = _a_move(rng, piece)
    table = Table(rng, settings.off_centre_mm)
    handling.arrange(table, board)
    for colour in Colour:
        _put_again(table, board.pawn(colour), with_care=False)
    source = board.red if piece == "pawn" else RackSlot(Colour.RED, min(table.board().red_rack))
    assert source
    goal, gripper, asked = Goal(piece, source, target), Gripper(table), False
    with closing(make_machine(machine, gripper, settings.build())) as arduino:
        link, aimer, camera = Loopback(arduino, step_s=0.05), Aimer(), Camera.of_table(settings)
        link.get_ready()
        link.press()
        for _ in range(_MOST_REQUESTS):
            doubts: tuple[str, ...] = ()
            if aiming:
                shot = camera.expose(link.now_s, Scene(table.pieces, None, gripper.pose))
                reading = read_board(camera.develop(shot), steady_light=False)
                aimer.see(list(reading.placements), link.now_s, None)
                doubts = () if reading.status is Status.OK else reading.doubts
            try:
                if not doubts:
                    link.wait(aimer.move(link.driver.session, goal))
                    break
            except DriverError as refusal:
                doubts = (refusal.message.split()[0],)
            asked = True
            for place in doubts:
                _put_again(table, parse_place(place), with_care=True)
    return Carried(table.at(target) is not None, asked, bool(gripper.collisions))


def _put_again(table: Table, place: Place | None, with_care: bool) -> None:
    if place and (piece := table.at(place)):
        table.put(piece, place, with_care)


def _a_move(rng: random.Random, piece: str) -> tuple[Board, Move]:
    while True:
        played = final_position(rng).moves
        game = Game(moves=played[: rng.randrange(len(played))])
        position, blue = game.position, game.position.blue
        moves: list[Move] = [*(position.pawn_moves() if piece == "pawn" else position.wall_moves())]
        if moves and position.to_move is Colour.RED:
            rng.shuffle(moves)
            if not isinstance(moves[0], Square):
                moves.sort(
                    key=lambda m: max(
                        abs(m.column + 0.5 - blue.column), abs(m.row + 0.5 - blue.row)
                    )
                )
            return Board.of_game(game), moves[0]
