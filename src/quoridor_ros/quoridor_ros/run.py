"""A node's `main`."""

import faulthandler
import os
import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import rclpy
from rclpy.executors import Executor, SingleThreadedExecutor
from rclpy.logging import get_logging_directory
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from quoridor_core import QuoridorError

# The launchers restart a node that dies, unless it exits with this status and says this.
BAD_SETTINGS_STATUS = 2
REFUSAL = "Cannot start. "
RESTART_DELAY_S = 1.0
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
# Of processor time in one callback, so a stall or a debugger uses none. Other threads may keep
# every core busy meanwhile.
_HUNG_AFTER_S = 10.0 + 2 * (os.cpu_count() or 1)


def log_arguments() -> list[str]:
    """ROS would not start where it cannot write its log, as on a card that is full."""
    try:
        Path(folder := get_logging_directory()).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(b"\n")
    except (OSError, RuntimeError) as error:
        print(
            f"[WARN] ROS cannot keep a log file, so this is the only log. {error}", file=sys.stderr
        )
        return ["--ros-args", "--disable-external-lib-logs"]
    return []


def run_node(
    make_node: Callable[[], Node], make_executor: Callable[[], Executor] = SingleThreadedExecutor
) -> None:
    """Spin until told to stop, then exit quietly. ROS still works during `destroy_node`."""
    # A signal only sets a flag, so the second Ctrl-C that `ros2 launch` passes on breaks nothing.
    received: list[int] = []
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda number, _frame: received.append(number))
    # The launch files hold SIGINT back until now, because one during imports prints a traceback.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
    try:
        rclpy.init(
            args=[*sys.argv, *log_arguments()], signal_handler_options=SignalHandlerOptions.NO
        )
    except RuntimeError as error:
        print(f"{REFUSAL}Bad ROS arguments or parameter file: {error}", file=sys.stderr)
        sys.exit(BAD_SETTINGS_STATUS)
    try:
        node = make_node()
    except QuoridorError as error:
        print(f"{REFUSAL}{error}", file=sys.stderr)
        rclpy.shutdown()
        sys.exit(BAD_SETTINGS_STATUS)
    executor = make_executor()
    executor.add_node(node)
    # Fast DDS 2.14 can loop for ever on a frame that came in fragments, where no Python runs.
    # The timer's signal then prints the stack and ends the process, which the launchers restart.
    faulthandler.register(signal.SIGVTALRM, all_threads=False, chain=True)
    try:
        while not received:
            signal.setitimer(signal.ITIMER_VIRTUAL, _HUNG_AFTER_S)
            executor.spin_once()  # The diagnostics timer ends each wait within a second.
    finally:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        node.destroy_node()
        executor.shutdown(timeout_sec=2.0)
        rclpy.try_shutdown()
