import os
import signal
import subprocess
import sys

NODE = """
import itertools, signal, time
from rclpy.node import Node
from quoridor_ros import run

run._HUNG_AFTER_S = 0.5
calls = itertools.count()

def loop_outside_python():
    sum(itertools.repeat(0))

def work_in_short_spells():
    until_s = time.process_time() + 0.05
    while time.process_time() < until_s:
        sum(range(10_000))
    if next(calls) == 20:
        time.sleep(0.7)
        signal.raise_signal(signal.SIGTERM)

def make_node():
    node = Node("busy")
    node.create_timer(0.01, {callback})
    return node

run.run_node(make_node)
"""


def run_with(callback, **env):
    command = [sys.executable, "-c", NODE.format(callback=callback)]
    return subprocess.run(
        command, env=os.environ | env, capture_output=True, text=True, timeout=120, check=False
    )


def test_a_node_in_an_endless_loop_says_where_and_dies():
    ended = run_with("loop_outside_python")
    assert ended.returncode == -signal.SIGVTALRM
    assert "loop_outside_python" in ended.stderr


def test_a_node_that_is_busy_or_stalled_lives_on():
    assert run_with("work_in_short_spells").returncode == 0


def test_a_node_runs_with_no_place_for_its_log_and_says_so(tmp_path):
    (tmp_path / "card").touch()
    ended = run_with("work_in_short_spells", ROS_LOG_DIR=f"{tmp_path}/card/log")
    assert ended.returncode == 0 and "cannot keep a log file" in ended.stderr
