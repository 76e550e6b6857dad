"""The node's callbacks, called in orders that a real graph produces only by chance."""

import time
from unittest.mock import Mock

import pytest
import rclpy
from quoridor_interfaces.action import MovePiece
from rclpy.action import CancelResponse
from rclpy.clock import ClockType
from rclpy.parameter import Parameter

from quoridor_driver.driver_node import DriverNode
from quoridor_driver.status import State


@pytest.fixture
def node(tmp_path):
    context = rclpy.Context()
    context.init()
    values = {"port": str(tmp_path / "absent"), "data_dir": str(tmp_path)}
    overrides = [Parameter(name, value=value) for name, value in values.items()]
    node = DriverNode(context=context, namespace=f"/{tmp_path.name}", parameter_overrides=overrides)
    yield node
    node.destroy_node()
    context.shutdown()


def test_goal_that_is_cancelled_before_it_is_started_never_runs(node):
    handle = Mock(request=MovePiece.Goal(piece="pawn", source="e1", target="e2"))
    node._servers._on_accepted(handle)
    assert node._servers._on_cancel(handle) is CancelResponse.ACCEPT
    handle.is_cancel_requested = True
    with pytest.raises(StopIteration) as ended:
        node._servers._execute(MovePiece, node._one_piece, handle).send(None)
    assert ended.value.value.error_code == MovePiece.Result.CANCELLED
    assert node._interlock.status.state is not State.STOPPED


def test_time_and_timers_do_not_follow_the_wall_clock(node):
    assert {timer.clock.clock_type for timer in node.timers} == {ClockType.STEADY_TIME}
    started_s, before_s = time.monotonic(), node._time.now_s()
    node.get_clock().now = lambda: rclpy.time.Time(seconds=time.time() + 3600)
    assert node._time.now_s() - before_s <= time.monotonic() - started_s
