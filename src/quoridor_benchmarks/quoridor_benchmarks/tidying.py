"""Times the tidying of random final positions, on our firmware and the simulated mechanics."""

import random
from contextlib import closing
from dataclasses import dataclass, replace

from quoridor_core import Board, Colour, Game, Square
from quoridor_driver.goal import Goal
from quoridor_driver.loopback import Loopback
from quoridor_driver.settings import DriverSettings
from quoridor_game.commands import Carry
from quoridor_game.journal.match import START
from quoridor_game.referee.tidying import plan_carries
from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import Build, make_machine
from quoridor_sim.people import handling
from quoridor_sim.table import Table

_TO_THE_BLUE_RACK_STEPS = 3450
_LOOK_S = 0.5  # Between two trips, for the table to be still and the camera to say so.


@dataclass(frozen=True)
class Tidied:
    pieces: int
    seconds: float
    collisions: tuple[str, ...]
    left: int  # Pieces that it should have put back, and did not.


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


def tidy(seed: int, both_racks: bool, one_by_one: bool) -> Tidied:
    """One by one, each piece is an ordinary move, from the rest and back."""
    rng = random.Random(f"tidy {seed}")
    table = Table(rng)
    handling.arrange(table, Board.of_game(final_position(rng)))
    gripper, racks = Gripper(table), [*Colour] if both_racks else [Colour.RED]
    settings = DriverSettings()
    settings = replace(settings, x_travel_steps=_TO_THE_BLUE_RACK_STEPS) if both_racks else settings
    with closing(make_machine("framed", gripper, Build(x_length_steps=3600))) as machine:
        link = Loopback(machine, settings, step_s=0.05)
        link.get_ready()
        began_s, tried = link.now_s, list[Carry]()
        while carries := plan_carries(
            table.board(), START, [*Colour], racks, [c.source for c in tried]
        ):
            carries = carries[:1] if one_by_one else carries
            goals = [
                Goal("pawn" if isinstance(c.target, Square) else "wall", c.source, c.target)
                for c in carries
            ]
            request = link.driver.session.move_all(goals)
            link.run_until(lambda: request.code is not None, timeout_s=400)  # noqa: B023
            link.run(_LOOK_S)
            tried += carries
    board = table.board()
    left = len(table.strays()) + sum(colour in racks for colour in board.walls.values())
    left += sum(board.pawn(colour) != START.pawn(colour) for colour in Colour)
    return Tidied(len(tried), link.now_s - began_s, tuple(gripper.collisions), left)
