"""The launch files under the real `ros2 launch`."""

import json
import shutil
import sys

import pytest
from ament_index_python import get_package_prefix
from robot_harness import BRINGUP, PATIENCE_S, Running

pytest.importorskip("launch", reason="the launch package is not installed")

# What `ros2 launch` does, for where `launch` is installed without the command.
WITHOUT_ROS2 = f"""
import sys
from launch import LaunchDescription, LaunchService
from launch.actions import IncludeLaunchDescription
arguments = [word.split(":=") for word in sys.argv[2:]]
file = IncludeLaunchDescription("{BRINGUP}/launch/" + sys.argv[1], launch_arguments=arguments)
service = LaunchService(argv=sys.argv[2:])
service.include_launch_description(LaunchDescription([file]))
sys.exit(service.run())
"""
LAUNCH = ("ros2", "launch", "quoridor_bringup")
if not shutil.which("ros2"):
    LAUNCH = (sys.executable, "-c", WITHOUT_ROS2)


def test_sim_launch_plays_a_game_and_ends(tmp_path):
    arguments = [
        "human:=random",
        "games:=1",
        "fast:=true",
        "seed:=3",
        "level:=greedy",
        "web:=false",
    ]
    with Running([*LAUNCH, "sim.launch.py", *arguments], tmp_path / "log") as launch:
        launch.process.wait(PATIENCE_S)
    result = json.loads(launch.output.partition("Game 1: ")[2].splitlines()[0])
    assert result["sound"]
    assert "Traceback" not in launch.output


def test_robot_launch_plays_against_the_simulated_tables_pty_and_camera(tmp_path):
    port = tmp_path / "arduino"
    table = [
        f"{get_package_prefix('quoridor_sim')}/lib/quoridor_sim/table_node",
        "--ros-args",
        "-r",
        "__ns:=/hall",
    ]
    table += ["-p", f"port:={port}", "-p", "human:=random", "-p", "fast:=true"]
    table += ["-p", "width:=640", "-p", "height:=400"]
    robot = [*LAUNCH, "robot.launch.py", f"port:={port}", "start_camera:=false", "namespace:=hall"]
    robot += ["use_sim_time:=true", "web_port:=0", "level:=greedy", f"data_dir:={tmp_path}"]
    with Running(table, tmp_path / "table"), Running(robot, tmp_path / "log") as launch:
        launch.wait_for("I am checking my move")
        assert launch.press_ctrl_c() == []
    assert "Traceback" not in launch.output


@pytest.mark.parametrize(("bad", "words"), [("levle:=max", "levle"), ("level:=expert", "expert")])
def test_a_bad_argument_stops_the_launch_with_its_name(tmp_path, bad, words):
    with Running([*LAUNCH, "sim.launch.py", bad, "web:=false"], tmp_path / "log") as launch:
        launch.process.wait(PATIENCE_S)
    assert words in launch.output
    assert "Traceback" not in launch.output
