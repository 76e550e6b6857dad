"""Someone who follows a simulated game over ROS, and calls its services."""

import time

from diagnostic_msgs.msg import DiagnosticArray
from quoridor_interfaces.msg import GameState
from quoridor_interfaces.srv import MoveByHand
from robot_harness import spin_until
from std_srvs.srv import Trigger

from quoridor_ros import qos


class Player:
    def __init__(self, sim):
        self.sim, self.state, self.reporting = sim, GameState(), set()
        sim.node.create_subscription(GameState, "game/state", self._hear, qos.LATCHED_QUEUE)
        sim.node.create_subscription(DiagnosticArray, "/diagnostics", self._diagnose, 10)

    def _hear(self, state):
        self.state = state

    def _diagnose(self, array):
        self.reporting |= {status.name for status in array.status}

    def call(self, name, kind=Trigger, **request):
        client = self.sim.node.create_client(kind, name)
        spin_until(self.sim, client.service_is_ready)
        # A reply is lost if the server has not yet found this new client.
        found_s = time.monotonic()
        spin_until(self.sim, lambda: time.monotonic() > found_s + 0.5)
        answer = client.call_async(kind.Request(**request))
        spin_until(self.sim, answer.done)
        return answer.result()

    def by_hand(self, **request):
        assert self.call("sim/move_by_hand", MoveByHand, **request).success

    def wait(self, **fields):
        spin_until(self.sim, lambda: all(getattr(self.state, f) == v for f, v in fields.items()))

    def kill_referee(self, **then):
        """In the phase that it is in. Returns once its successor has spoken, as `then` says."""
        before, pid = self.state, self.sim.supervisor.pids["referee"]
        self.sim.supervisor.kill("referee")
        spin_until(self.sim, lambda: self.sim.supervisor.pids.get("referee", pid) != pid)
        self.state = GameState()
        self.wait(game_id=before.game_id, **then)
        assert self.state.moves[: len(before.moves)] == before.moves

    def result(self):
        return next(news["result"] for news in self.sim.reports() if "result" in news)
