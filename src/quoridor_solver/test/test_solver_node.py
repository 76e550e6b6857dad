import math
import time

import pytest
import rclpy
from action_msgs.msg import GoalStatus
from quoridor_interfaces.action import PlanMove
from quoridor_interfaces.srv import Advise
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter

from quoridor_core import LEVELS, Game, Position
from quoridor_solver import solver_node
from quoridor_solver.solver_node import SolverNode

Result = PlanMove.Result


class Client:
    def __init__(self, context):
        self.solver = SolverNode(context=context, namespace="solver_test")
        self.node = rclpy.create_node("client", context=context, namespace="solver_test")
        self.executor = SingleThreadedExecutor(context=context)
        self.executor.add_node(self.solver)
        self.executor.add_node(self.node)
        self.action = ActionClient(self.node, PlanMove, "plan_move")
        self.feedback = []
        self.until(self.action.server_is_ready)

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            self.executor.spin_once(timeout_sec=0.1)

    def wait(self, future):
        self.until(future.done)
        return future.result()

    def send(self, **fields):
        self.feedback = feedback = []
        goal = PlanMove.Goal(**fields)
        return self.wait(self.action.send_goal_async(goal, lambda m: feedback.append(m.feedback)))

    def plan(self, **fields):
        return self.wait(self.send(**fields).get_result_async())


@pytest.fixture(scope="module")
def client():
    context = rclpy.Context()
    rclpy.init(context=context)
    client = Client(context)
    yield client
    client.action.destroy()
    client.solver.destroy_node()
    client.node.destroy_node()
    rclpy.shutdown(context=context)


@pytest.mark.parametrize("level", [*LEVELS, ""])
def test_every_level_answers_for_the_position_after_the_moves(client, level):
    start, moves = "/ / e1 e9 / 10 10 / 2", ["e8", "e2", "e2h"]
    answer = client.plan(position=start, moves=moves, level=level, time_limit_s=0.05)
    assert (answer.status, answer.result.error_code) == (GoalStatus.STATUS_SUCCEEDED, Result.NONE)
    assert answer.result.move in map(str, Game(Position.from_text(start), moves).legal_moves())
    assert 0 < answer.result.win_chance < 1


@pytest.mark.parametrize(
    ("goal", "code", "cause"),
    [
        ({"position": "nonsense"}, Result.BAD_POSITION, "not a position"),
        ({"position": "a1 / b1 / a1 e9 / 9 9 / 1"}, Result.BAD_POSITION, "red no path"),
        ({"moves": ["e2", "e7"]}, Result.BAD_POSITION, "Move 2"),
        ({"level": "best"}, Result.BAD_LEVEL, "beginner"),
        ({"time_limit_s": -1.0}, Result.BAD_TIME_LIMIT, "-1"),
        ({"time_limit_s": math.nan}, Result.BAD_TIME_LIMIT, "nan"),
        ({"position": "/ / e9 a5 / 10 10 / 2"}, Result.GAME_OVER, "red has won"),
    ],
)
def test_a_bad_goal_is_refused_with_the_reason(client, goal, code, cause):
    answer = client.plan(**goal)
    assert (answer.status, answer.result.error_code) == (GoalStatus.STATUS_ABORTED, code)
    assert cause in answer.result.message
    assert not answer.result.move


def test_feedback_streams_and_a_cancel_returns_the_best_move_so_far(client):
    handle = client.send(level="max", time_limit_s=3000.0)
    client.until(lambda: client.feedback and client.feedback[-1].depth >= 5)
    assert Game(moves=client.feedback[-1].line).moves
    client.wait(handle.cancel_goal_async())
    answer = client.wait(handle.get_result_async())
    assert (answer.status, answer.result.error_code) == (GoalStatus.STATUS_CANCELED, Result.NONE)
    assert answer.result.move in map(str, Position().legal_moves())
    assert answer.result.depth >= 5


def test_a_new_goal_takes_over_from_an_abandoned_one_but_a_bad_goal_does_not(client):
    abandoned = client.send(level="max", time_limit_s=3000.0).get_result_async()
    assert client.plan(level="best").result.error_code == Result.BAD_LEVEL
    assert not abandoned.done()
    assert client.plan(level="greedy").result.move == "e2"
    assert client.wait(abandoned).result.error_code == Result.PREEMPTED


def test_it_thinks_on_after_its_move_when_asked_and_gives_way_to_the_next_goal(client, monkeypatch):
    searches, think = [], client.solver._engine.think

    def watched(game, *rest):
        searches.append(game.moves)
        return think(game, *rest)

    monkeypatch.setattr(client.solver._engine, "think", watched)
    monkeypatch.setattr(solver_node, "_LONGEST_PONDER_S", 3000.0)
    client.solver.set_parameters([Parameter("ponder", value=True)])
    move = client.plan(level="max", time_limit_s=0.05).result.move
    client.until(lambda: len(searches) == 2)
    assert [*map(str, searches[1])] == [move]
    assert client.plan(level="greedy").result.move == "e2"
    assert len(searches) == 3


def test_the_coach_explains_a_mistake_in_the_language_and_gives_the_paths(client):
    advise = client.node.create_client(Advise, "coach/advise")
    client.until(advise.service_is_ready)
    position = "a8c8e8 / / g8 a3 / 0 1 / 2"

    def ask(**fields):
        return client.wait(advise.call_async(Advise.Request(position=position, **fields)))

    hint = ask()
    assert (hint.move, hint.reason) == ("g8h", "This wall makes red's path 2 steps longer.")
    assert (hint.path_before, hint.path_after) == (["g8", "g9"], ["g8", "h8", "i8", "i9"])
    assert ask(played="a2", language="de").reason == "Rot kann jetzt sofort gewinnen."
    assert not any(ask(**bad).success for bad in ({"played": "i1"}, {"language": "xx"}))
