import math
import random
from dataclasses import replace
from unittest.mock import Mock

import pytest

from quoridor_core import Board, Colour, Game, Position, QuoridorError, geometry, parse_place
from quoridor_sim.people import handling
from quoridor_sim.people.faults import FAULTS, parse_faults
from quoridor_sim.people.mistakes import pick_mistake
from quoridor_sim.people.move_log import MoveLog
from quoridor_sim.people.person import Person
from quoridor_sim.people.surroundings import Heard
from quoridor_sim.table import Table


def by_hand(table, log, *moves):
    for move in moves:
        table.put(*handling.resolve(table, *move.split()))
        log.look(table.board())
    return list(log.moves)


def test_the_log_has_only_the_legal_moves_that_were_completed():
    table, log = Table(random.Random(1)), MoveLog(Game(Position(to_move=Colour.BLUE)))
    assert by_hand(table, log, "blue e7", "red e2", "red e1") == []
    assert by_hand(table, log, "blue e8") == ["e8"]
    assert by_hand(table, log, "blue d9") == ["d9"]
    assert by_hand(table, log, "red: d4h", "blue: a1v") == ["d9", "d4h", "a1v"]


def test_the_log_catches_up_with_two_moves_that_show_at_once_and_with_their_undoing():
    table, log = Table(random.Random(1)), MoveLog(Game(Position(to_move=Colour.BLUE)))
    start = table.board()
    by_hand(table, MoveLog(), "blue: a1h", "red e2")
    log.look(table.board())
    assert log.moves == ("a1h", "e2")
    log.look(start)
    assert log.moves == ()


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ("e5 e6", "no piece at e5"),
        ("blue e1", "already a piece"),
        ("blue: d4v", "d4h is in the way"),
        ("blue a1h", "cannot stand"),
        ("blue z9", "not a square"),
    ],
)
def test_what_no_hand_could_do_is_refused(move, words):
    table = Table()
    by_hand(table, MoveLog(), "blue: d4h")
    with pytest.raises(QuoridorError, match=words):
        handling.resolve(table, *move.split())


def test_every_mistake_is_illegal_and_can_be_tidied_away():
    game = Game(Position(to_move=Colour.BLUE), ["e8", "d7h", "a1h", "c3v"])
    for seed in range(100):
        table, log, in_hand = Table(), MoveLog(), None
        log.game = Game(game.start, game.moves)
        handling.arrange(table, Board.of_game(game))
        for piece, place in pick_mistake(table, game.position, random.Random(seed)):
            table.put(piece, place) if place else table.remove(in_hand := piece)
        log.look(table.board())
        assert log.game.moves == game.moves
        assert not log.agrees_with(table.board())
        handling.arrange(table, Board.of_game(game), in_hand)
        assert log.agrees_with(table.board())
        assert len(table.pieces) == 22


def test_faults_are_named_in_any_case_and_a_wrong_name_lists_them():
    assert parse_faults("all") == FAULTS
    assert parse_faults("Missed-Grip, hand,") == ("hand", "missed_grip")
    with pytest.raises(QuoridorError, match=r"'fire' is not a fault.*dropped_piece"):
        parse_faults("hand,fire")


def test_people_leave_pawns_up_to_9_mm_out_but_never_inside_a_wall():
    table, square, offs_mm = Table(random.Random(1), 9.0), parse_place("e5"), []
    for _ in range(200):
        table.put(table.pawn(Colour.BLUE), square)
        pawn = table.at(square)
        offs_mm.append(math.dist((pawn.x_mm, pawn.y_mm), geometry.centre(square)))
        table.put(*handling.resolve(table, "blue:", "e5h"))
        assert table.at(square).y_mm < geometry.centre(square).y_mm + 5
        table.put(*handling.resolve(table, "e5h", "blue:"))
    assert 8.5 < max(offs_mm) <= 9


def test_putting_it_right_centres_the_pawn_that_the_referee_marks():
    table, square = Table(), parse_place("e9")
    table.remove(pawn := table.at(square))
    table.add(replace(pawn, x_mm=pawn.x_mm + 8))
    person = Person(table, Mock(take_held=lambda: None), random.Random(1))
    person.heard = Heard(marks=("e9",))
    for wait_s in person.tidy(table.board()):
        person.arm.now_s += wait_s or 0.05
    assert table.at(square) == pawn
