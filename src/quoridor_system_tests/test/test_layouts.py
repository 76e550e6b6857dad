"""The RViz layout and the rqt perspective, against what the nodes really publish."""

import ast
import json

import pytest
import rclpy
import yaml
from rclpy import qos
from robot_harness import BRINGUP

from quoridor_core import geometry
from quoridor_game import markers
from quoridor_game.referee import Referee
from quoridor_game.referee_node import RefereeNode
from quoridor_vision.camera_node import CameraNode
from quoridor_vision.vision_node import VisionNode

RVIZ = yaml.safe_load((BRINGUP / "config/quoridor.rviz").read_text())["Visualization Manager"]


@pytest.fixture(scope="module")
def publishers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layouts")
    context = rclpy.Context()
    context.init(
        ["--ros-args", "-p", f"referee:data_dir:={folder}", "-p", f"camera:device:={folder}"]
    )
    nodes = [make(context=context) for make in (RefereeNode, VisionNode, CameraNode)]
    yield {p.topic_name: (p.msg_type.__name__, p.qos_profile) for n in nodes for p in n.publishers}
    for node in nodes:
        node.destroy_node()
    context.try_shutdown()


def suits(offered, reliability="Reliable", durability="Volatile"):
    wanted = qos.QoSProfile(
        depth=5,
        reliability=qos.ReliabilityPolicy[reliability.upper().replace(" ", "_")],
        durability=qos.DurabilityPolicy[durability.upper().replace(" ", "_")],
    )
    return qos.qos_check_compatible(offered, wanted)[0] != qos.QoSCompatibility.ERROR


def test_each_rviz_display_has_a_publisher_of_its_type_that_suits_it(publishers):
    ours = [display for display in RVIZ["Displays"] if "Topic" in display]
    assert len(ours) == 3
    for display in ours:
        topic = display["Topic"]
        type_name, offered = publishers[f"/{topic['Value']}"]
        assert display["Class"] == f"rviz_default_plugins/{type_name}"
        assert suits(offered, topic["Reliability Policy"], topic["Durability Policy"])
        assert suits(offered), "a display that is added by hand asks for the default"


def test_rviz_looks_at_the_board_in_the_markers_frame():
    shown = markers.game_markers(Referee().view())
    assert {marker.header.frame_id for marker in shown} == {RVIZ["Global Options"]["Fixed Frame"]}
    focus = RVIZ["Views"]["Current"]["Focal Point"]
    assert (focus["X"], focus["Y"]) == (geometry.BOARD_MM / 2000,) * 2


def test_the_perspective_shows_an_image_that_is_published(publishers):
    groups = json.loads((BRINGUP / "config/quoridor.perspective").read_text())["groups"]
    manager, state = groups["pluginmanager"], groups["mainwindow"]["keys"]["state"]
    running = ast.literal_eval(manager["keys"]["running-plugins"]["repr"])
    instances = {
        f"plugin__{name.replace('/', '__')}__{n}" for name in running for n in running[name]
    }
    layout = bytes.fromhex(state[state["type"]].split("'")[1])
    assert all(name.removeprefix("plugin__").encode("utf-16-be") in layout for name in instances)
    ((instance, settings),) = manager["groups"].items()
    assert instance in instances
    topic = ast.literal_eval(settings["groups"]["plugin"]["keys"]["topic"]["repr"])
    assert publishers[topic][0] == "Image"
    assert suits(publishers[topic][1])
    assert suits(publishers["/diagnostics"][1])
