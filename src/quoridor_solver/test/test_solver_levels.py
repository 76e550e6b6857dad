import shutil
import subprocess
from itertools import islice
from pathlib import Path
from random import Random

import pytest

from quoridor_core import LEVELS, Colour, Game, IllegalMoveError, Position, QuoridorError, Square
from quoridor_solver import greedy_move
from quoridor_solver.arena.matches import openings
from quoridor_solver.engines.bench import DEPTH, GAMES, bench_search, kernels
from quoridor_solver.engines.codes import is_searched_in_a_mirror, to_codes
from quoridor_solver.engines.engine import WEIGHTS, Engine, Limits, load_network

SIGNATURE = 131_449
ARM_TOOLS = ("aarch64-linux-gnu-g++", "qemu-aarch64")
WORK = Limits(nodes=5000)
MIDDLE_GAME = ("e2", "e8", "e3", "e7", "e4", "e6", "d3h", "d6h", "c5v", "f3h")


@pytest.fixture(scope="module")
def engine():
    return Engine(memory_mb=1)


def play_out(game, choose):
    while not game.outcome():
        game.push(choose[game.position.to_move](game))
    return game.outcome().winner


@pytest.mark.parametrize("kernel", kernels())
def test_every_kernel_gives_the_pinned_signature(kernel):
    assert bench_search(kernel).nodes == SIGNATURE


@pytest.mark.parametrize(
    ("position", "move"),
    [
        ("/ / e1 e9 / 10 10 / 1", "e2"),  # level, so it steps
        ("/ / e1 e3 / 0 10 / 1", "e2"),  # behind, but without walls
        ("/ / e4 e5 / 0 0 / 1", "e6"),  # a jump
        ("e5 / / e4 e5 / 0 0 / 1", "d5"),  # a diagonal jump, to the side that is open
        ("a2c2 / / i1 e3 / 5 5 / 1", "e2h"),  # the wall that costs blue most
        ("a1c1e1g1 / h1 / a5 i2 / 0 5 / 2", "i1"),
    ],
)
def test_greedy_follows_the_original_strategy(position, move):
    assert str(greedy_move(Position.from_text(position))) == move


def test_greedy_steps_when_the_only_wall_in_the_way_would_seal_the_rival_in():
    position = Position.from_text("h3 / g1 / a1 i2 / 5 5 / 1")
    sealed = Position.from_text("h2 / g1 / a1 i2 / 5 5 / 1")
    assert str(greedy_move(position)) == "h1h"
    assert str(greedy_move(sealed)) == "a2"


def test_a_finished_game_has_no_move(engine):
    won = Position.from_text("/ / e9 a5 / 10 10 / 2")
    with pytest.raises(IllegalMoveError, match="red has won"):
        greedy_move(won)
    with pytest.raises(IllegalMoveError, match="red has won"):
        engine.think(Game(won), "max", WORK)


@pytest.mark.parametrize("level", LEVELS)
def test_games_against_random_and_greedy_people_reach_a_goal(engine, level):
    random = Random(1)
    people = (lambda g: random.choice(g.legal_moves()), lambda g: greedy_move(g.position))
    for seed, person in enumerate(people, start=1):
        robot = lambda game: engine.think(game, level, WORK, seed).move  # noqa: B023, E731
        winner = play_out(Game(), {Colour.RED: robot, Colour.BLUE: person})
        assert winner == Colour.RED or (
            winner and level in ("beginner", "easy", "greedy", "adaptive")
        )


@pytest.mark.parametrize("level", ["beginner", "easy"])
def test_weak_levels_do_not_wander(engine, level):
    for seed, opening in enumerate(islice(openings(1), 60), start=1):
        position = Game(moves=opening).position
        move, mover = engine.think(Game(position), level, WORK, seed).move, position.to_move
        if isinstance(move, Square):
            assert position.play(move).distance(mover) < position.distance(mover)


@pytest.mark.parametrize("level", LEVELS[:-1])
def test_a_level_below_max_ignores_time_memory_threads_and_earlier_searches(level):
    game = Game(moves=MIDDLE_GAME)
    small = Engine(memory_mb=1).think(game, level, Limits(time_s=600), seed=5)
    large = Engine(memory_mb=8, threads=2)
    large.think(game, "max", WORK)
    again = large.think(game, level, Limits(), seed=5)
    assert (small.line, small.score, small.nodes) == (again.line, again.score, again.nodes)


@pytest.mark.parametrize("level", ["beginner", "easy", "medium", "hard", "max"])
def test_openings_vary_and_a_seed_fixes_them(level):
    def opening(seed):
        engine, game = Engine(memory_mb=1), Game()
        for _ in range(10):
            game.push(engine.think(game, level, WORK, seed).move)
        return game.moves

    assert opening(1) == opening(1)
    assert len({opening(seed) for seed in range(1, 9)}) > 1


def test_a_position_is_not_brought_about_a_third_time(engine):
    assert str(engine.think(Game(), "hard", WORK).move) == "e2"
    shuffled = Game(moves=["e2", "e8", "e1", "e9"] * 2)
    assert str(engine.think(shuffled, "hard", WORK).move) != "e2"


def test_threads_add_nodes_and_give_a_legal_line():
    game = Game(moves=MIDDLE_GAME)
    thought = Engine(threads=3).think(game, "max", Limits(nodes=20_000))
    assert thought.nodes > 20_000
    for move in thought.line:
        game.push(move)


def test_no_time_at_all_still_gives_a_legal_move(engine):
    game = Game(moves=MIDDLE_GAME)
    assert engine.think(game, "max", Limits(time_s=0)).move in game.legal_moves()


def test_a_damaged_weights_file_is_refused(tmp_path):
    weights = WEIGHTS.read_bytes()
    assert len(weights) < 2_000_000
    for damaged in (weights[:-1], weights + b"\0", weights[:4] + b"\2" + weights[5:]):
        (tmp_path / "weights").write_bytes(damaged)
        with pytest.raises(QuoridorError, match="not a weights file of version 1"):
            load_network(tmp_path / "weights")


def test_a_game_and_its_mirror_image_get_the_same_score(engine):
    opening, thoughts = ["e2", "e8", "e3", "e7", "e4", "e6"], []
    for walls in (["a3h", "c6v"], ["h3h", "f6v"]):
        engine.new_game()
        thoughts.append(engine.think(Game(moves=opening + walls), "max", WORK))
    assert thoughts[0].score == thoughts[1].score
    assert to_codes(thoughts[0].line) == to_codes(thoughts[1].line, mirrored=True)


@pytest.mark.skipif(not all(map(shutil.which, ARM_TOOLS)), reason=f"needs {ARM_TOOLS}")
def test_the_neon_build_gives_the_same_signature(tmp_path):
    package, (compiler, emulator) = Path(__file__).parents[1], ARM_TOOLS
    sources = [s for s in package.glob("cpp/*.cpp") if s.stem != "bindings"]
    unity = tmp_path / "all.cpp"
    unity.write_text(
        "".join(f'#include "{s}"\n' for s in [*sources, package / "test/signature.cpp"])
    )
    flags = ["-std=c++17", "-O2", "-static", "-pthread", f"-I{package / 'cpp'}"]
    subprocess.run([compiler, *flags, unity, "-o", tmp_path / "arm"], check=True)
    games = [Game(moves=moves.split()) for moves in GAMES]
    codes = [" ".join(map(str, to_codes(g.moves, is_searched_in_a_mirror(g)))) for g in games]
    command = [emulator, tmp_path / "arm", WEIGHTS, str(DEPTH), *codes]
    assert subprocess.check_output(command, text=True) == f"neon {SIGNATURE}\n"
