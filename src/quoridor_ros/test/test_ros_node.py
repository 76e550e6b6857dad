from dataclasses import dataclass

import pytest
import rclpy
from rclpy.context import Context
from rclpy.parameter import Parameter
from rclpy.publisher import Publisher

from quoridor_core import Board, Game
from quoridor_core.errors import SettingError
from quoridor_core.settings import setting
from quoridor_ros.convert import board_from_message, board_to_message, stamp_from_s, stamp_to_s
from quoridor_ros.node import RobotNode


@dataclass(frozen=True)
class Example:
    rate_hz: float = setting(5.0, "How often.", low=1, high=30, live=True)
    mode: str = setting("a", "Which way.", choices=("a", "b"), live=True)
    port: str = setting("auto", "Where.")
    word: str = setting("", "To get in.", secret=True)


@pytest.fixture
def make():
    context = Context()
    rclpy.init(context=context)

    def make(**values):
        overrides = [Parameter(name, value=value) for name, value in values.items()]
        return RobotNode("example", Example(), context=context, parameter_overrides=overrides)

    yield make
    context.shutdown()


def test_parameters_are_described_and_only_live_ones_change(make):
    node = make(rate_hz=10, use_sim_time=True, format_version=1)
    assert node.settings == Example(rate_hz=10.0)
    described = node.describe_parameter("rate_hz")
    assert (described.description, described.floating_point_range[0].to_value) == ("How often.", 30)
    changes = [("rate_hz", 20.0), ("rate_hz", 99.0), ("mode", "c"), ("port", "x")]
    results = node.set_parameters([Parameter(name, value=value) for name, value in changes])
    assert [result.successful for result in results] == [True, False, False, False]
    assert node.settings == Example(rate_hz=20.0)


@pytest.mark.parametrize("bad", [{"rate": 1.0}, {"rate_hz": 0.5}, {"format_version": 2}])
def test_a_bad_parameter_stops_start_up_with_its_name(make, bad):
    with pytest.raises(SettingError, match=f"example: .*arameter {next(iter(bad))}"):
        make(**bad)


def test_boards_and_stamps_survive_being_messages():
    walls = Board.of_game(Game(moves=["d4h", "a1v"])).walls
    board = Board(None, Game().position.blue, walls, frozenset({0, 9}), frozenset())
    assert board_from_message(board_to_message(board)) == board
    assert stamp_to_s(stamp_from_s(12.25)) == 12.25


def test_a_secret_is_neither_served_nor_ever_published(make, monkeypatch):
    published = []
    monkeypatch.setattr(Publisher, "publish", lambda _, message: published.append(str(message)))
    node = make(word="open-sesame")
    assert (node.settings.word, node.get_parameter("word").value) == ("open-sesame", "")
    assert any("word" in message for message in published)
    assert not any("open-sesame" in message for message in published)
