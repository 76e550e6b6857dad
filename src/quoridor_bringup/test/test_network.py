"""Two computers on a cable, as network namespaces that reach nothing else."""

import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from quoridor_bringup.launches import ROBOT
from quoridor_bringup.processes import processes

# It prints the name of each node when it first hears it.
NODE = """
import sys, rclpy
from std_msgs.msg import String
rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
node, heard = rclpy.create_node(name := sys.argv[1]), set()
def hear(message):
    if message.data not in heard:
        heard.add(message.data)
        print(message.data, flush=True)
node.create_subscription(String, "names", hear, 10)
publisher = node.create_publisher(String, "names", 10)
node.create_timer(0.2, lambda: publisher.publish(String(data=name)))
rclpy.spin(node)
"""
STOCK = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}


class Computer:
    def __init__(self, stack):
        self._stack = stack
        self.pid = self._start(["unshare", "--net", "sh", "-c", "echo && exec cat"]).pid

    def ip(self, words):
        subprocess.run(["nsenter", "-t", str(self.pid), "-n", "ip", *words.split()], check=True)

    def node(self, name, env):
        command = ["nsenter", "-t", str(self.pid), "-n", "timeout", "90", sys.executable]
        return self._start([*command, "-c", NODE, name], env)

    def _start(self, command, env=None):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = subprocess.Popen(command, env=os.environ | (env or {}), text=True, **pipes)
        self._stack.enter_context(process)
        self._stack.callback(process.terminate)
        process.heard = {process.stdout.readline().strip()}
        return process


@pytest.fixture
def computers():
    probe = "unshare --net ip link add wire type veth"
    if subprocess.run(probe, shell=True, capture_output=True, check=False).returncode:
        pytest.skip("network namespaces need root and iproute2")
    with ExitStack() as stack:
        robot, other = Computer(stack), Computer(stack)
        robot.ip(f"link add wire type veth peer name wire netns {other.pid}")
        for number, computer in enumerate((robot, other), start=1):
            computer.ip(f"address add 10.9.0.{number}/24 dev wire")
            computer.ip("link set lo up")
            computer.ip("link set wire up")
            computer.ip("route add default dev wire")
        yield robot, other


def hears(node, name):
    while name not in node.heard and (line := node.stdout.readline()):
        node.heard.add(line.strip())
    return name in node.heard


def test_by_default_only_this_computer_sees_the_robot(computers, tmp_path):
    here, there = computers
    stranger = there.node("stranger", STOCK | {"ROS_STATIC_PEERS": "10.9.0.1"})
    users = STOCK | {"ROS_STATIC_PEERS": "10.9.0.2"}
    robot = here.node("robot", users | processes(ROBOT, {}, tmp_path)[0].env)
    rviz = here.node("rviz", STOCK)
    assert hears(rviz, "robot") and hears(robot, "rviz")
    here.node("late", STOCK)  # Once this is heard, the robot has had longer.
    assert hears(stranger, "late")
    for node in (robot, stranger):
        node.terminate()
        node.heard |= {*node.stdout.read().split()}
    assert "robot" not in stranger.heard and "stranger" not in robot.heard


@pytest.mark.parametrize("network", ["local", "lan"])
def test_a_node_rejoins_after_the_address_has_changed(computers, tmp_path, network):
    here, there = computers
    env = processes(ROBOT, {"network": network}, tmp_path)[0].env
    old = here.node("old", env)
    if network == "lan":
        assert hears(there.node("solver", STOCK), "old") and hears(old, "solver")
    here.ip("address flush dev wire")
    here.ip("address add 10.9.7.1/24 dev wire")
    new = here.node("new", env)
    assert hears(new, "old") and hears(old, "new")
