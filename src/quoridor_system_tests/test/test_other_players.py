"""Red played by a second person, by the page and by a student's file; and a puzzle on the table."""

import re
import time
from pathlib import Path

import pytest
from player import Player
from quoridor_interfaces.srv import ChooseMove, StartGame
from robot_harness import PATIENCE_S, leave_a_game, spin_until

from quoridor_core import Position, Record
from quoridor_solver import Engine
from quoridor_tools.launching.simulation import simulate

GUIDE = (Path(__file__).resolve().parents[3] / "docs" / "teaching.md").read_text()
SMALL_FRAMES = {"table": {"width": 640, "height": 400, "rate_hz": 5.0, "off_centre_mm": 0.0}}
NEARLY_OVER = "/ / c7 g4 / 1 1 / 2"


def arguments(folder, **more):
    usual = {"human": "greedy", "fast": "true", "level": "greedy", "web": "false", "voice": "off"}
    return usual | {"data_dir": str(folder), **more}


@pytest.mark.parametrize("red", ["person", "page"])
def test_a_game_without_the_engine_is_sound_through_a_restart(tmp_path, red):
    leave_a_game(tmp_path, NEARLY_OVER, red=red)
    with simulate(arguments(tmp_path, red=red, human="web"), SMALL_FRAMES, lambda *_: None) as sim:
        player, moves = Player(sim), ["g3", "c8", "g2", "c9"]
        for ply, move in enumerate(moves):
            side = ("blue", "red")[ply % 2]
            needs = "choose" if (side, red) == ("red", "page") else "move"
            player.wait(moves=moves[:ply], needs=needs)
            if ply == 1:
                player.kill_referee(needs=needs)
            if needs == "choose":
                assert player.call("game/choose_move", ChooseMove, move=move).success
            else:
                player.by_hand(source=side, target=move, press_button=True)
        result = player.result()
    assert (result["sound"], result["winner"], result["moves"]) == (True, "red", moves)
    (record,) = (tmp_path / "games").iterdir()
    assert Record.load(record).tags["RedBy"] == red


def test_the_guides_file_plays_a_sound_game_on_the_printed_board(tmp_path):
    (tmp_path / "runner.py").write_text(re.search("```python\n([^`]*def choose[^`]*)```", GUIDE)[1])
    leave_a_game(tmp_path, NEARLY_OVER)
    given = arguments(tmp_path, solver=str(tmp_path / "runner.py"), mover="person")
    printed = {"table": SMALL_FRAMES["table"] | {"board": "printed", "width": 800, "height": 600}}
    with simulate(given, printed, lambda *_: None) as sim:
        assert Player(sim).result()["sound"]
    (record,) = (tmp_path / "games").iterdir()
    assert Record.load(record).tags["Red"] == "robot (runner.py)"


def solve_on_the_table(folder, puzzle):
    """Returns the result, and what was said."""
    said = []
    with simulate(
        arguments(folder, human="web"), SMALL_FRAMES, lambda _, line: said.append(line)
    ) as sim:
        player = Player(sim)
        spin_until(sim, lambda: player.state.needs == "move")
        assert player.call("game/start", StartGame, **puzzle).success
        done, deadline_s = None, time.monotonic() + PATIENCE_S
        while not (state := player.state).winner:
            assert sim.spin() and time.monotonic() < deadline_s, said[-5:]
            asked = state.needs, state.instruction, len(state.moves)
            if state.start != puzzle["position"] or asked == done:
                continue
            if state.needs == "fix_board":
                player.by_hand(tidy=True)
            elif state.needs == "move":
                move = str(Engine().analyse(Position.from_text(state.position), time_s=60).move)
                source = "blue" if len(move) == 2 else "blue:"
                player.by_hand(source=source, target=move, press_button=True)
            done = asked
        return player.result(), "".join(said)


def test_a_puzzle_is_set_up_on_the_table_and_solved(tmp_path):
    puzzle = {"position": "e8 / / g8 a3 / 0 1 / 2", "solutions": ["g8h"]}
    result, said = solve_on_the_table(tmp_path, puzzle)
    assert (result["sound"], result["winner"], result["moves"][0]) == (True, "blue", "g8h")
    assert "I am setting up the puzzle." in said and "That was the winning move" in said
