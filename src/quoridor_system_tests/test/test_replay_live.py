"""One game from end to end: set up a wrongly built machine, play, record, replay, and play back."""

import json
import subprocess
import time

import pytest
import rclpy
from quoridor_interfaces.msg import BoardObservation, GameState
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter
from robot_harness import BRINGUP, PATIENCE_S, QUORIDOR, leave_a_game
from sensor_msgs.msg import JointState

from quoridor_bringup.launches import REPLAY
from quoridor_bringup.processes import processes
from quoridor_ros import qos
from quoridor_tools import cli
from quoridor_tools.launching.supervisor import Supervisor

BUILT_WRONG = ("offset_x_mm=5", "offset_y_mm=5", "scale=1.02", "width=800", "height=450")
GREEN_AND_YELLOW = ("red_bgr=[70,170,40]", "blue_bgr=[40,210,240]")
TABLE = [f"--table={pair}" for pair in (*BUILT_WRONG, *GREEN_AND_YELLOW, "rate_hz=5")]


def test_a_game_after_set_up_is_recorded_replayed_and_played_back(tmp_path, capsys, monkeypatch):
    """One test, because the game is too dear to be played by several workers."""
    mcap = pytest.importorskip("mcap.reader", reason="the mcap package is not installed")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    bag, params = tmp_path / "bag", f"--params={tmp_path / 'sim.yaml'}"
    assert cli.main(["setup", "--sim", params, *TABLE], BRINGUP) == 0
    game = ["--human=random", "--level=greedy", "--seed=3", "--fast", "--json", f"--record={bag}"]
    leave_a_game(tmp_path / "games", "/ / e6 a3 / 1 1 / 2")
    command = [*QUORIDOR, "sim", *game, f"--data-dir={tmp_path / 'games'}", params, *TABLE]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S)
    assert done.returncode == 0, done.stderr
    played = json.loads(done.stdout)
    assert (played["moves"], played["collisions"]) == (played["table"]["moves"], [])

    capsys.readouterr()
    assert cli.main(["replay", str(bag), "--json"], BRINGUP) == 0
    assert json.loads(capsys.readouterr().out)["moves"] == played["moves"]

    assert "storage_identifier: mcap" in (bag / "metadata.yaml").read_text()
    with next(bag.glob("*.mcap")).open("rb") as file:
        reader = mcap.make_reader(file, validate_crcs=True)
        read = [(c.topic, s.name, s.encoding) for s, c, _ in reader.iter_messages()]
        assert len(read) == reader.get_summary().statistics.message_count
    assert {
        ("/sim/game/events", "quoridor_interfaces/msg/GameEvent", "ros2msg"),
        ("/sim/camera/image_raw/compressed", "sensor_msgs/msg/CompressedImage", "ros2msg"),
        ("/rosout", "rcl_interfaces/msg/Log", "ros2msg"),
    } <= set(read)
    more = "joint_states", "robot_description", "camera/pose", "board/placements", "game/say"
    assert {f"/sim/{name}" for name in more} <= {topic for topic, *_ in read}

    states, observations, joints = play_back(bag, tmp_path)
    assert states[-1].moves == played["moves"]
    assert len({tuple(message.position) for message in joints}) > 3
    # Only a vision node that was told the pieces' colours finds both pawns.
    assert any(seen.board.red and seen.board.blue for seen in observations)
    assert not (tmp_path / "data").exists()


def play_back(bag, scratch):
    arguments = {"bag": str(bag), "web": "false"}
    nodes = processes(REPLAY, arguments, scratch)
    assert [process.node.name for process in nodes[:2]] == ["player", "vision"]
    states, observations, context = [], [], rclpy.Context()
    context.init()
    node = Node("watcher", namespace="replay", context=context)
    node.create_subscription(GameState, "game/state", states.append, qos.LATCHED_QUEUE)
    node.create_subscription(BoardObservation, "board/observation", observations.append, 50)
    node.create_subscription(JointState, "joint_states", (joints := []).append, 50)
    player, hurried = node.create_client(SetParameters, "player/set_parameters"), None
    faster = SetParameters.Request(parameters=[Parameter("rate", value=25.0).to_parameter_msg()])
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    deadline_s = time.monotonic() + PATIENCE_S
    try:
        with Supervisor(nodes) as supervisor:
            while supervisor.poll():
                assert time.monotonic() < deadline_s
                executor.spin_once(0.1)
                # Discovery can take longer than the whole bag does at that rate.
                if observations and states and not hurried and player.service_is_ready():
                    hurried = player.call_async(faster)
    finally:
        node.destroy_node()
        context.try_shutdown()
    return states, observations, joints
