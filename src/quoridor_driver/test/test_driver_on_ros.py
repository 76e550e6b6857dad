"""The driver's own process, on a real graph and a real pty, in simulated time."""

import os
import signal
import subprocess
import sys
import time

import pytest
import rclpy
import serial
from diagnostic_msgs.msg import DiagnosticArray
from quoridor_interfaces.action import MovePiece
from quoridor_interfaces.msg import ButtonPress, Clearance, GameState, MachineStatus
from quoridor_interfaces.srv import Jog, MachineCommand, MoveServo, Prepare
from rcl_interfaces.srv import SetParameters
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Header

from quoridor_core import Square, parse_wall
from quoridor_core.hazards import Hazard
from quoridor_core.timing import STALL_S
from quoridor_ros import qos
from quoridor_ros.convert import stamp_from_s
from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import make_machine
from quoridor_sim.serial_port import SerialPort
from quoridor_sim.table import Table

Result = MovePiece.Result


class World:
    """The table, and as much of a referee as the driver needs."""

    def __init__(self, kind, folder):
        self.table = Table()
        self.gripper = Gripper(self.table)
        self.machine = make_machine(kind, self.gripper)
        self.port = SerialPort(folder / "tty", self.machine)
        self.log = folder / "log"
        self.view_clear = True
        self.hazard = None  # The guard's reason; empty if clear, and None with no guard.
        self.status, self.presses, self.diagnostics = MachineStatus(), [], []
        self.now_s = 1000.0
        self.machine_speed = 1
        self.context = rclpy.Context()
        self.context.init()
        self.namespace = f"/{folder.name}"
        self.node = node = rclpy.create_node(
            "world", context=self.context, namespace=self.namespace
        )
        self.executor = SingleThreadedExecutor(context=self.context)
        self.executor.add_node(node)
        self.clock = node.create_publisher(Clock, "/clock", 1)
        self.game = node.create_publisher(GameState, "game/state", qos.LATCHED)
        self.guard = node.create_publisher(Clearance, "workspace/clear", qos.EVENTS)
        node.create_subscription(MachineStatus, "machine/status", self.on_status, qos.LATCHED)
        self.button = node.create_subscription(
            ButtonPress, "machine/button", self.presses.append, qos.EVENTS
        )
        node.create_subscription(DiagnosticArray, "/diagnostics", self.diagnostics.append, 1)
        self.action = ActionClient(node, MovePiece, "move_piece")
        self.process = None

    def on_status(self, status):
        self.status = status

    def start_driver(self):
        command = [sys.executable, "-c", "from quoridor_driver.driver_node import main; main()"]
        command += ["--ros-args", "-r", f"__ns:={self.namespace}", "-p", "use_sim_time:=true"]
        command += ["-p", f"port:={self.port.link_path}", "-p", f"data_dir:={self.log.parent}"]
        command += [] if self.hazard is None else ["-p", "hand_guard:=pause"]
        self.status = MachineStatus()
        with self.log.open("a") as log:
            self.process = subprocess.Popen(command, stderr=log)
        self.until(lambda: self.status.state and self.action.server_is_ready())

    def step(self):
        dt_s = 0.2 if self.machine.may_hurry else 0.02
        self.port.pump()
        self.machine.advance(dt_s * self.machine_speed)
        self.port.pump()
        self.now_s += dt_s
        self.clock.publish(Clock(clock=stamp_from_s(self.now_s)))
        if self.view_clear is not None and self.now_s % 0.4 < dt_s:
            self.game.publish(GameState(view_clear=self.view_clear))
        if self.hazard is not None:
            header = Header(stamp=stamp_from_s(self.now_s))
            self.guard.publish(Clearance(header=header, clear=not self.hazard, reason=self.hazard))
        end_s = time.monotonic() + 0.012
        while (left_s := end_s - time.monotonic()) > 0:
            self.executor.spin_once(left_s)

    def until(self, done):
        deadline_s = time.monotonic() + 90
        while not done():
            assert time.monotonic() < deadline_s, (self.status, self.log.read_text())
            self.step()

    def run(self, duration_s):
        end_s = self.now_s + duration_s
        self.until(lambda: self.now_s >= end_s)

    def reach(self, state):
        self.until(lambda: self.status.state == state)

    def wait(self, future):
        self.until(future.done)
        return future.result()

    def call(self, kind, name, **fields):
        client = self.node.create_client(kind, name)
        self.until(client.service_is_ready)
        return self.wait(client.call_async(kind.Request(**fields)))

    def send(self, piece, source, target, stages=None):
        goal = MovePiece.Goal(piece=piece, source=source, target=target)
        stages = [] if stages is None else stages
        return self.wait(
            self.action.send_goal_async(goal, lambda m: stages.append(m.feedback.stage))
        )

    def result(self, handle):
        return self.wait(handle.get_result_async()).result

    def press(self):
        self.until(self.button.get_publisher_count)
        count = len(self.presses)
        self.machine.set_button(True)
        self.run(0.1)
        self.machine.set_button(False)
        self.until(lambda: len(self.presses) > count and self.status.armed)

    def home(self):
        """The status shows a stop at once, but the machine is busy until it has answered it."""
        codes = (self.call(MachineCommand, "machine/home").error_code for _ in range(100))
        assert next(code for code in codes if code != Result.BUSY) == Result.NONE

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        self.until(lambda: self.process.poll() is not None)
        assert self.process.returncode == 0
        assert "Traceback" not in self.log.read_text()

    def close(self):
        if self.process:
            self.process.kill()
            self.process.wait()
        self.action.destroy()
        self.node.destroy_node()
        self.context.shutdown()
        self.port.close()
        self.machine.close()


@pytest.fixture
def world(request, tmp_path):
    world = World(request.param, tmp_path)
    yield world
    world.close()


@pytest.mark.parametrize("world", ["original"], indirect=True)
def test_original_machine_from_a_missing_port_to_a_move_and_ctrl_c(world):
    world.port.unplug()
    world.view_clear = False
    world.start_driver()
    device = str(world.port.link_path)
    assert world.status.error_code == Result.NO_PORT
    assert device in world.status.message
    world.until(lambda: any(device in d.status[0].message for d in world.diagnostics))
    world.until(lambda: "Plug in the Arduino" in world.log.read_text())

    world.port.plug()
    world.until(lambda: world.status.error_code == Result.NOT_CONNECTED)
    world.run(2)
    assert world.port.resets == 0
    world.view_clear = True
    world.reach(MachineStatus.IDLE)
    with pytest.raises(serial.SerialException):
        serial.Serial(device, exclusive=True)

    assert world.result(world.send("pawn", "e1", "e2")).error_code == Result.NOT_ARMED
    assert world.call(MachineCommand, "machine/stop").error_code == Result.UNSUPPORTED
    assert world.machine.moves_received == 0
    world.press()
    stages = []
    handle = world.send("wall", "red:3", "d4v", stages)
    world.reach(MachineStatus.MOVING)
    assert not world.send("pawn", "e1", "e2").accepted
    assert world.result(handle).error_code == Result.NONE
    assert not world.machine.moving
    assert world.table.board().walls == {parse_wall("d4v"): "red"}
    assert {"picking", "placing"} <= set(stages)

    world.press()
    handle = world.send("pawn", "e1", "e2")
    world.until(lambda: world.machine.moving)
    world.port.unplug()
    assert world.result(handle).error_code == Result.LINK_LOST
    assert world.port.resets == 1
    world.interrupt()


@pytest.mark.parametrize("world", ["framed"], indirect=True)
def test_our_machine_is_set_up_moved_cancelled_and_outlives_a_killed_driver(world):
    world.view_clear = None  # No referee at all.
    world.start_driver()
    world.reach(MachineStatus.UNHOMED)
    world.view_clear = True
    assert world.result(world.send("pawn", "e1", "e2")).error_code == Result.NOT_HOMED
    world.home()
    world.reach(MachineStatus.IDLE)

    offset = Parameter("x_offset_steps", value=-445).to_parameter_msg()
    assert (
        world.call(SetParameters, "driver/set_parameters", parameters=[offset])
        .results[0]
        .successful
    )
    assert world.call(Jog, "machine/jog", x_mm=100.0, y_mm=50.0).error_code == Result.NONE
    assert (world.gripper.pose.x_mm, world.gripper.pose.y_mm) == pytest.approx((101, 50), abs=0.2)
    assert world.call(MoveServo, "machine/servo", servo="rotation", angle=65).error_code == 0
    assert world.gripper.pose.angle_deg == pytest.approx(90, abs=0.5)

    world.press()
    handle = world.send("pawn", "e1", "e2")
    world.reach(MachineStatus.MOVING)
    assert world.wait(handle.cancel_goal_async()).goals_canceling
    assert world.result(handle).error_code == Result.CANCELLED
    world.reach(MachineStatus.STOPPED)
    world.home()
    world.reach(MachineStatus.IDLE)

    world.send("pawn", "e1", "e2")
    world.until(lambda: world.gripper.pose.held)
    world.process.kill()
    world.process.wait()
    while world.machine.moving:
        world.machine.advance(0.5)
    assert world.table.board().red == Square(4, 1)
    world.start_driver()
    world.reach(MachineStatus.UNHOMED)
    assert world.gripper.collisions == []

    world.home()
    world.reach(MachineStatus.IDLE)
    world.send("pawn", "e2", "e3")
    world.until(lambda: world.gripper.pose.held)
    world.machine_speed = 0
    world.interrupt()
    world.port.pump()
    world.machine.advance(15)
    assert world.gripper.pose.held


@pytest.mark.parametrize("world", ["framed"], indirect=True)
def test_guarded_machine_refuses_pauses_drops_old_orders_and_remembers_a_stop(world):
    def until_accepted(order):
        """A busy computer may stall the driver, which then refuses for a moment."""
        world.until(lambda: order().error_code == Result.NONE)

    def prepare(age_s=0.0):
        header = Header(stamp=stamp_from_s(world.now_s - age_s))
        return world.call(Prepare, "machine/prepare", header=header)

    world.hazard = Hazard.INTRUDER.value
    world.start_driver()
    world.until(lambda: Hazard.INTRUDER in world.status.message)
    world.until(lambda: world.result(world.send("pawn", "e1", "e2")).message == Hazard.INTRUDER)
    assert world.port.resets == 0
    world.hazard = ""
    world.reach(MachineStatus.UNHOMED)
    assert prepare(age_s=5).error_code == Result.EXPIRED
    until_accepted(prepare)
    world.reach(MachineStatus.IDLE)

    home = world.node.create_client(MachineCommand, "machine/home")
    world.until(home.service_is_ready)
    world.process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, world.process.pid, os.WSTOPPED)
    goal = world.action.send_goal_async(MovePiece.Goal(piece="pawn", source="e1", target="e2"))
    resume = home.call_async(MachineCommand.Request())
    time.sleep(STALL_S + 0.1)
    world.process.send_signal(signal.SIGCONT)
    assert world.result(world.wait(goal)).error_code == Result.EXPIRED
    assert world.wait(resume).error_code == Result.EXPIRED
    assert world.machine.moves_received == 0

    until_accepted(lambda: world.call(MoveServo, "machine/servo", servo="lift", angle=130))
    handle = world.send("pawn", "e1", "e2")
    world.until(lambda: world.gripper.pose.held)
    world.hazard = Hazard.INTRUDER.value
    world.until(lambda: world.machine.paused and world.status.error_code == Result.NOT_CLEAR)
    assert world.status.state == MachineStatus.MOVING
    world.hazard = ""
    assert world.result(handle).error_code == Result.NONE
    assert world.table.board().red == Square(4, 1)

    assert world.call(MachineCommand, "machine/stop").error_code == Result.NONE
    world.interrupt()
    world.start_driver()
    assert prepare().error_code == Result.STOPPED
    assert (world.status.state, world.port.resets) == (MachineStatus.STOPPED, 1)
