"""The whole robot on the simulated table, watched from outside."""

from __future__ import annotations

import contextlib
import json
import os
import socket
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import String

from quoridor_bringup import transport
from quoridor_bringup.launches import SIM
from quoridor_bringup.processes import processes, scratch_folder
from quoridor_core import QuoridorError
from quoridor_ros import qos
from quoridor_ros.parameter_files import ParameterFile, Section
from quoridor_ros.run import log_arguments
from quoridor_tools.launching.supervisor import Supervisor, show_all

NAMESPACE = "sim"
_SPARE_DOMAINS = range(40, 100)


class Simulation:
    """Subscribe on `node`, then iterate over `reports` until the table has played its games."""

    def __init__(
        self, node: Node, executor: SingleThreadedExecutor, supervisor: Supervisor
    ) -> None:
        self.node, self.supervisor, self._executor = node, supervisor, executor
        self._news: list[dict[str, Any]] = []
        node.create_subscription(String, "sim/report", self._take, qos.LATCHED_QUEUE)

    def spin(self, timeout_s: float = 0.1) -> bool:
        """Returns whether the simulation is still running."""
        self._executor.spin_once(timeout_s)
        return self.supervisor.poll()

    def reports(self) -> Iterator[dict[str, Any]]:
        while self.spin() or self._news:
            while self._news:
                yield self._news.pop(0)

    def _take(self, message: String) -> None:
        news = json.loads(message.data)
        if "kill" in news:
            self.supervisor.kill(news["kill"])
        if "stall" in news:
            self.supervisor.stall(news["stall"], news["seconds"])
        self._news.append(news)


def show_problems(name: str, line: str) -> None:
    if "http://" in line:
        print(line.partition("]: ")[2] or line, file=sys.stderr, flush=True)
    elif not line.startswith(("[INFO]", "[DEBUG]")):
        show_all(name, line)


@contextlib.contextmanager
def simulate(
    arguments: Mapping[str, str],
    parameters: Mapping[str, Mapping[str, Any]] | None = None,
    show: Callable[[str, str], None] = show_problems,
) -> Iterator[Simulation]:
    """`arguments` are sim.launch.py's; `parameters` go to the nodes that they name."""
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(scratch_folder(SIM)))
        extra = ParameterFile(tuple(Section(*each) for each in (parameters or {}).items()))
        nodes = processes(SIM, arguments, scratch, extra=extra)
        stack.enter_context(_own_domain())
        supervisor = stack.enter_context(Supervisor(nodes, show))
        stack.enter_context(_environment(transport.environment("local")))
        context = rclpy.Context()
        rclpy.init(
            args=log_arguments(), context=context, signal_handler_options=SignalHandlerOptions.NO
        )
        stack.callback(context.try_shutdown)
        namespace = arguments.get("namespace", NAMESPACE)
        node = Node(
            "spectator", namespace=namespace, context=context, start_parameter_services=False
        )
        stack.callback(node.destroy_node)
        executor = SingleThreadedExecutor(context=context)
        executor.add_node(node)
        yield Simulation(node, executor, supervisor)


@contextlib.contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            del os.environ[name]
            os.environ.update({} if value is None else {name: value})


@contextlib.contextmanager
def _own_domain() -> Iterator[None]:
    """The user's ROS domain, where RViz and rqt can see it, unless a simulation has it already."""
    usual = os.environ.get("ROS_DOMAIN_ID") or "0"
    with socket.socket(socket.AF_UNIX) as claim, socket.socket(socket.AF_UNIX) as spare:
        if not _bind(claim, f"sim-{usual}"):
            free = (d for d in _SPARE_DOMAINS if _bind(spare, f"domain-{d}"))
            if (domain := next(free, None)) is None:
                raise QuoridorError("Too many simulations are running: stop one.")
            print(
                f"Another simulation has domain {usual}: using ROS_DOMAIN_ID={domain}.",
                file=sys.stderr,
            )
            os.environ["ROS_DOMAIN_ID"] = str(domain)
        try:
            yield
        finally:
            os.environ["ROS_DOMAIN_ID"] = usual


def _bind(claim: socket.socket, name: str) -> bool:
    """An abstract socket's name is a lock that ends with its process."""
    try:
        claim.bind(f"\0quoridor-{name}")
    except OSError:
        return False
    return True
