"""The node's own rules about time, with its callbacks called by hand on a clock of the test's."""

from functools import partial
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import rclpy
from quoridor_interfaces.msg import BoardObservation, MachineStatus, Verdict
from rclpy.parameter import Parameter
from referee_bench import START
from std_msgs.msg import Header

from quoridor_core.hazards import Hazard
from quoridor_game import clients, events, referee_node
from quoridor_ros.convert import board_to_message, stamp_from_s
from quoridor_ros.node import Health
from quoridor_ros.stalls import StallWatch


class Rig:
    """Red is to move, and the machine is idle."""

    def __init__(self, context, folder, monkeypatch):
        self.now_s, self.write_s = 100.0, 0.0
        self.calls, self.health = Mock(), Mock()
        for module in (referee_node, clients):
            monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=self.clock, strftime=str))
        monkeypatch.setattr(referee_node, "StallWatch", partial(StallWatch, self.clock))
        monkeypatch.setattr(referee_node, "Clients", lambda *_: self.calls)
        monkeypatch.setattr(referee_node.RefereeNode, "now_s", self.clock)
        monkeypatch.setattr(referee_node.RefereeNode, "report", self.health)
        monkeypatch.setattr(referee_node.Storage, "flush", self.flush)
        values = [Parameter("data_dir", value=str(folder)), Parameter("first", value="red")]
        self.node = referee_node.RefereeNode(context=context, parameter_overrides=values)
        self.run(0.2)

    def clock(self):
        return self.now_s

    def flush(self):
        self.now_s += self.write_s

    def run(self, for_s, hazard=None, state="idle"):
        for _ in range(round(for_s / 0.1)):
            self.now_s += 0.1
            header, board = Header(stamp=stamp_from_s(self.now_s)), board_to_message(START)
            self.node._status(MachineStatus(state=state))
            code, reason = (hazard.code, hazard) if hazard else ("", "")
            self.node._on_verdict(Verdict(header=header, code=code, reason=reason))
            self.node._observed(
                BoardObservation(header=header, status="ok", still=True, board=board)
            )

    def solver_answers(self):
        self.node._runner.handle(events.Planned("/ / e1 e9 / 10 10 / 1", "e2"))


@pytest.fixture
def rig(tmp_path, monkeypatch):
    context = rclpy.Context()
    context.init()
    rig = Rig(context, tmp_path, monkeypatch)
    yield rig
    rig.node.destroy_node()
    context.shutdown()


@pytest.mark.parametrize("write_s", [0.4, 20.0])
def test_a_carry_behind_slow_writes_waits_for_a_new_look(rig, write_s):
    rig.write_s = write_s
    rig.solver_answers()
    rig.run(5.0, Hazard.INTRUDER)
    assert rig.calls.carry.call_count == 0
    rig.run(0.2)
    assert rig.calls.carry.call_count == 1


def test_a_move_is_announced_before_it_is_ordered(rig):
    shown = []
    rig.calls.carry.side_effect = lambda _: shown.append(rig.node._state)
    rig.solver_answers()
    assert [(state.phase, state.planned_move) for state in shown] == [("moving", "e2")]


def test_what_queued_up_during_a_stall_does_nothing(rig):
    rig.now_s += 20
    rig.run(0.3, state="unhomed")
    rig.run(0.3)
    rig.solver_answers()
    assert not rig.node._runner.request(events.Requested("resign")).success
    assert (rig.calls.home.call_count, rig.calls.carry.call_count) == (0, 0)
    rig.run(4.0)
    assert (rig.calls.home.call_count, rig.calls.carry.call_count) == (0, 1)


def test_the_diagnostics_name_what_spoils_the_view(rig):
    rig.run(0.1, Hazard.DARK)
    rig.solver_answers()
    health, message = rig.health.call_args.args
    assert (health, Hazard.DARK in message) == (Health.WARN, True)


@pytest.mark.parametrize(
    ("after_s", "stalled", "cancels"), [(0.1, False, 0), (4.0, False, 1), (4.0, True, 0)]
)
def test_a_goal_that_reaches_the_driver_late_is_cancelled(
    rig, monkeypatch, after_s, stalled, cancels
):
    driver, answer, handle = Mock(), rclpy.task.Future(), Mock(accepted=True)
    driver.send_goal_async.return_value = answer
    monkeypatch.setattr(clients, "ActionClient", lambda *_: driver)
    calls = clients.Clients(rig.node, Mock(), Mock(order_may_be_old=lambda: stalled))
    calls.carry(clients.Carry(START.red, START.blue))
    rig.now_s += after_s
    answer.set_result(handle)
    assert handle.cancel_goal_async.call_count == cancels


def test_the_diagnostics_tell_a_dead_vision_node_from_a_silent_camera(rig):
    rig.solver_answers()
    for camera_is_silent in (False, True):
        for _ in range(20):
            rig.now_s += 0.3
            rig.node._status(MachineStatus(state="idle"))
            if camera_is_silent:
                rig.node._on_verdict(Verdict(code=Hazard.NO_FRAMES.code))
            rig.node._tick()
        health, message = rig.health.call_args.args
        assert health is Health.WARN
        assert ("plugged in" in message, "vision" in message) == (
            camera_is_silent,
            not camera_is_silent,
        )


def test_the_diagnostics_name_a_solver_that_does_not_answer(rig):
    rig.run(6.0)
    health, message = rig.health.call_args.args
    assert (health, "solver" in message) == (Health.WARN, True)


def test_the_parameter_level_and_the_game_agree_whichever_is_changed(rig):
    assert rig.node._runner.request(events.Requested("set_level", "hard")).success
    assert rig.node.get_parameter("level").value == rig.node._state.level == "hard"
    rig.node.set_parameters([Parameter("level", value="medium")])
    assert rig.node.get_parameter("level").value == rig.node._state.level == "medium"
