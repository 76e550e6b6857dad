import contextlib
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from quoridor_core import (
    RACK_SLOTS,
    SQUARES,
    WALLS,
    Board,
    Colour,
    Game,
    IllegalMoveError,
    NotationError,
    Position,
    QuoridorError,
    Record,
    RecordError,
    Square,
    Wall,
    parse_move,
    parse_place,
)

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


@st.composite
def games(draw):
    rng = random.Random(draw(st.integers(0, 2**32)))
    game = Game(Position(to_move=draw(st.sampled_from(Colour))))
    for _ in range(draw(st.integers(0, 70))):
        if game.position.winner:
            break
        walls = game.position.wall_moves() if rng.random() < 0.4 else []
        game.push(rng.choice(walls or game.position.pawn_moves()))
    return game


def mirrored(move):
    if isinstance(move, Square):
        return Square(8 - move.column, move.row)
    return Wall(7 - move.column, move.row, move.orientation)


@seeded
@given(games())
def test_play_accepts_exactly_the_legal_moves_and_keeps_the_position_valid(game):
    accepted = set()
    for move in (*SQUARES, *WALLS):
        with contextlib.suppress(IllegalMoveError):
            game.position.play(move).validate()
            accepted.add(move)
    assert accepted == set(game.legal_moves())


@seeded
@given(games())
def test_the_rules_are_the_same_in_a_mirror(game):
    image = Game(game.start, map(mirrored, game.moves))
    assert set(image.legal_moves()) == set(map(mirrored, game.legal_moves()))


@seeded
@given(games())
def test_positions_boards_and_records_survive_being_written(game):
    assert Position.from_text(str(game.position)) == game.position
    assert Board.from_json(Board.of_game(game).to_json()) == Board.of_game(game)
    assert Record.from_text(str(Record(game))).game.positions == game.positions


@seeded
@given(st.text(), st.text('abehiv0159 /\n[]{};."#'))
def test_no_text_raises_anything_but_our_own_errors(anything, plausible):
    for text in (anything, plausible):
        with contextlib.suppress(NotationError):
            assert str(parse_move(text)) == text.strip().lower()
        with contextlib.suppress(QuoridorError):
            Position.from_text(text).validate()
        with contextlib.suppress(RecordError):
            Record.from_text(text)


def test_every_place_reads_back_in_either_case():
    for place in (*SQUARES, *WALLS, *RACK_SLOTS):
        assert parse_place(str(place)) == parse_place(str(place).upper()) == place
