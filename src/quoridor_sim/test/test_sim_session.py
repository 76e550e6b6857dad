import math
import random
from dataclasses import replace
from types import SimpleNamespace

from quoridor_core import Board, Colour, Game, geometry
from quoridor_sim.people.game_series import GameSeries
from quoridor_sim.people.surroundings import Heard
from quoridor_sim.table import Table


def test_after_a_game_the_person_still_centres_a_pawn_when_asked():
    table, start = Table(random.Random(1)), Board.of_game(Game())
    equipment = SimpleNamespace(moving=False, held=None, take_held=lambda: None)
    session = GameSeries(table, equipment, "random", 1, ())
    over = Heard("1", "game_over", wanted=start, winner="red")
    session.hear(over)
    session.step(0.0)
    pawn = table.pawn(Colour.RED)
    table.remove(pawn)
    table.add(replace(pawn, x_mm=pawn.x_mm + 7))
    words = "Stand the red pawn in the middle of its square, by e1."
    session.hear(replace(over, needs="fix_board", instruction=words, marks=("e1",)))
    for tenth in range(100):
        session.step(tenth / 10)
    pawn = table.pawn(Colour.RED)
    assert math.dist((pawn.x_mm, pawn.y_mm), geometry.centre(start.red)) < 2.5
