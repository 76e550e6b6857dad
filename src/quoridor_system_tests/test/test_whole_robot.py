"""Every node in its own process, on the simulated table."""

import json
import os
import signal
import subprocess
import time

import pytest
from ament_index_python import get_packages_with_prefixes
from player import Player
from quoridor_interfaces.srv import AdoptBoard, NewGame, SetLevel
from robot_harness import PATIENCE_S, QUORIDOR, Running, alive, leave_a_game, spin_until

from quoridor_core import Record
from quoridor_tools.launching.simulation import simulate

STOCK_NODES = "robot_state_publisher" in get_packages_with_prefixes()
SMALL_FRAMES = ["--table", "width=640", "--table", "height=400", "--table", "rate_hz=5"]


@pytest.mark.parametrize(
    ("machine", "first", "faults"),
    [
        ("original", "red", "illegal_move,early_press,missed_grip,arduino_reset,kill_driver"),
        ("framed", "blue", "hand,dropped_piece,camera_bump,serial_unplug,kill_solver,belt_slip"),
    ],
)
def test_a_game_with_faults_is_sound_and_is_saved(tmp_path, machine, first, faults):
    leave_a_game(tmp_path, f"/ / e4 a5 / 1 1 / {1 if first == 'red' else 2}")
    command = [*QUORIDOR, "sim", "--human", "random", "--fast", "--json", "--seed", "3"]
    command += ["--machine", machine, "--first", first, "--faults", faults, "--level", "greedy"]
    command += ["--data-dir", str(tmp_path), *SMALL_FRAMES]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    result = json.loads(done.stdout)
    assert (result["first"], result["moves"]) == (first, result["table"]["moves"])
    assert result["table"][result["winner"]][1] == {"red": "9", "blue": "1"}[result["winner"]]
    assert result["starts_under_a_hand"] == 0
    assert len(result["faults"]) >= 3
    (record,) = (tmp_path / "games").iterdir()
    assert list(map(str, Record.load(record).game.moves)) == result["moves"]


def test_a_healthy_start_logs_no_warning_and_no_error(tmp_path):
    command = [*QUORIDOR, "sim", "--verbose", "--port", "0", *SMALL_FRAMES, "voice:=off"]
    with Running(command, tmp_path / "log") as sim:
        sim.wait_for("Your turn.")
        assert "[WARN]" not in sim.output and "[ERROR]" not in sim.output


def test_the_referee_resumes_after_being_killed_in_each_phase_and_serves_its_services():
    arguments = {
        "machine": "original",
        "first": "red",
        "level": "greedy",
        "web": "false",
        "voice": "off",
    }
    table = {"width": 960, "height": 540, "rate_hz": 8, "off_centre_mm": 0.0}
    with simulate(arguments, {"table": table}) as sim:
        player = Player(sim)

        def frozen(node, stopped):
            os.kill(sim.supervisor.pids[node], signal.SIGSTOP if stopped else signal.SIGCONT)

        player.wait(phase="waiting", needs="press")
        player.kill_referee(phase="waiting", needs="press")
        player.by_hand(press_button=True)
        player.wait(phase="moving")
        frozen("table", True)  # Time stands still, with the move under way.
        frozen("vision", True)
        player.kill_referee(planned_move="e2")
        frozen("table", False)
        player.wait(phase="checking", needs="clear_view")
        player.kill_referee(phase="checking")
        frozen("vision", False)
        player.wait(moves=["e2"], needs="move")
        player.kill_referee(phase="person_turn", needs="move")

        hint = player.call("game/hint")
        assert hint.message in player.state.legal_moves
        frozen("solver", True)
        player.by_hand(source="blue", target="e8", press_button=True)
        player.wait(phase="thinking")
        player.kill_referee(phase="thinking")
        frozen("solver", False)
        player.wait(moves=["e2", "e8", "e3"], needs="move")

        assert player.call("game/undo").success
        player.wait(phase="restoring")
        player.kill_referee(phase="restoring")
        player.by_hand(tidy=True)
        player.wait(moves=["e2"], needs="move")
        assert player.call("game/resign").success
        player.wait(winner="red")
        player.kill_referee(phase="game_over", ending="resignation")

        assert player.call("game/set_level", SetLevel, level="easy").success
        assert player.call("game/new", NewGame, first="blue").success
        player.wait(phase="setting_up")
        player.kill_referee(phase="setting_up", level="easy", first="blue", view_clear=True)
        spin_until(sim, lambda: player.call("game/adopt_board", AdoptBoard).success)
        player.wait(position="/ / e2 e9 / 10 10 / 2", phase="person_turn")
        nodes = ("table", "vision", "solver", "driver", "referee")
        assert player.reporting == {f"/sim/{node}" for node in nodes}


def test_without_devices_the_robot_names_them_keeps_trying_and_stops_cleanly(tmp_path):
    camera, port = tmp_path / "video9", tmp_path / "ttyACM9"
    command = [*QUORIDOR, "robot", f"camera:={camera}", f"port:={port}", "web_port:=0"]
    with Running(command, tmp_path / "log") as robot:
        for words in (str(camera), f"no serial port {port}", "http://"):
            robot.wait_for(words)
        assert len(robot.children()) == 7 + STOCK_NODES
        assert robot.press_ctrl_c() == []
    assert robot.process.returncode == 0
    assert "Traceback" not in robot.output
    assert "restarting" not in robot.output


def test_no_node_outlives_a_killed_launcher(tmp_path):
    command = [*QUORIDOR, "robot", "start_camera:=false", f"port:={tmp_path}/none", "web:=false"]
    with Running(command, tmp_path / "log") as robot:
        robot.wait_for("no serial port")
        children = robot.children()
        robot.process.kill()
        deadline_s = time.monotonic() + PATIENCE_S
        while any(map(alive, children)):
            assert time.monotonic() < deadline_s
            time.sleep(0.2)
    assert len(children) == 5 + STOCK_NODES


def test_an_out_of_range_parameter_stops_start_up_with_its_name(tmp_path):
    (tmp_path / "mine.yaml").write_text("referee:\n  ros__parameters:\n    grip_attempts: 99\n")
    command = [*QUORIDOR, "sim", "--human", "random", "--params", str(tmp_path / "mine.yaml")]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S, check=False)
    assert done.returncode == 2
    assert done.stderr.endswith("referee: Parameter grip_attempts must be from 1 to 10, not 99.\n")


def play(tmp_path, *arguments):
    command = [*QUORIDOR, "sim", "--fast", "--json", "--level", "greedy", *SMALL_FRAMES]
    command += ["--data-dir", str(tmp_path), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_game_with_a_reach_a_stop_and_a_stall_is_sound(tmp_path):
    leave_a_game(tmp_path, "/ / c4 g6 / 0 0 / 1")
    faults = ("hand_in_motion", "stop", "stall_driver")
    (result,) = play(tmp_path, "--human", "greedy", "--faults", ",".join(faults))
    assert result["sound"] and set(result["faults"]) == set(faults)
    assert (result["starts_under_a_hand"], result["collisions"]) == (0, [])


def test_with_no_gantry_a_game_is_resumed_pieces_and_all_and_is_sound(tmp_path):
    leave_a_game(tmp_path, "a1 / h5 / c6 g4 / 1 0 / 2", "g3")
    (result,) = play(tmp_path, "--human", "greedy", "mover:=person", "language:=de")
    assert (result["sound"], result["moves"][0]) == (True, "g3")
    assert {"a1h", "h5v"} <= result["table"]["walls"].keys()
    assert [file.name for file in (tmp_path / "games").iterdir()] == ["old.txt"]


def test_a_visitor_who_goes_by_the_voice_finishes_a_game_that_is_recorded(tmp_path):
    leave_a_game(tmp_path, "/ / c7 g7 / 0 0 / 2")
    (result,) = play(tmp_path, "--human", "visitors", "--seed", "1", "open_day:=true")
    assert (result["sound"], result["abandoned"], result["operator_calls"]) == (True, False, 0)
    assert list((tmp_path / "bags").glob("*/*.mcap"))
