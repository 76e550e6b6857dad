"""The main job on real input: a cluttered photo, shaken and shadowed, ends as a serial move."""

import time

import cv2
import rclpy
from quoridor_interfaces.msg import GameState
from quoridor_interfaces.srv import AdoptBoard
from rclpy.executors import SingleThreadedExecutor
from robot_harness import PATIENCE_S, QUORIDOR, Running
from std_srvs.srv import Trigger

from quoridor_benchmarks.vision.streams import Webcam
from quoridor_benchmarks.vision.trials import labelled_photos
from quoridor_core import Colour, Position, RackSlot, Square, parse_move
from quoridor_ros import qos
from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import make_machine
from quoridor_sim.render import ROOMS, RoomCamera
from quoridor_sim.scene import Kind, Piece
from quoridor_sim.serial_port import SerialPort
from quoridor_sim.table import Table


def film(photo, path):
    picture, camera = Webcam.of(photo).with_clutter(0).photo.image, RoomCamera(ROOMS["harsh"])
    video = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), 15, picture.shape[1::-1])
    for frame in range(90):
        video.write(camera.frame(picture, frame / 15))
    video.release()


def table_like(board):
    """Only the robot's pieces, for the gripper to find."""
    table = Table()
    for piece in table.pieces:
        table.remove(piece)
    table.put(Piece(Kind.PAWN, "red", 0, 0), board.red)
    for index in board.red_rack:
        table.put(Piece(Kind.WALL, "red", 0, 0), RackSlot(Colour.RED, index))
    return table


def test_a_photo_with_tape_labels_and_a_cable_ends_as_a_legal_move_after_one_word(photos, tmp_path):
    (photo,) = (p for p in labelled_photos(photos) if p.name == "midgame_three_markers.jpg")
    film(photo, tmp_path / "room.avi")
    table = table_like(photo.truth)
    machine = make_machine("original", Gripper(table))
    port = SerialPort(tmp_path / "arduino", machine)
    context, states = rclpy.Context(), [GameState()]
    context.init()
    node = rclpy.create_node("visitor", context=context, namespace="photo")
    node.create_subscription(GameState, "game/state", states.append, qos.LATCHED_QUEUE)
    adopt = node.create_client(AdoptBoard, "game/adopt_board")
    accept = node.create_client(Trigger, "workspace/accept")
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    command = [*QUORIDOR, "robot", f"camera:={tmp_path}/room.avi", f"port:={port.link_path}"]
    command += ["namespace:=photo", "web:=false", f"data_dir:={tmp_path}"]
    with Running(command, tmp_path / "log") as robot:
        deadline_s = time.monotonic() + PATIENCE_S

        def until(done):
            while not done():
                assert time.monotonic() < deadline_s, robot.output
                port.pump()
                machine.advance(0.02)
                executor.spin_once(0.02)

        until(lambda: states[-1].needs == GameState.ACCEPT_TABLE and accept.service_is_ready())
        assert machine.moves_received == 0
        accept.call_async(Trigger.Request())
        until(lambda: states[-1].view_clear and states[-1].phase == "setting_up")
        while not states[-1].planned_move:  # A request may be refused, or its answer lost.
            adopt.call_async(AdoptBoard.Request(to_move="red"))
            again_s = time.monotonic() + 2
            until(lambda: states[-1].phase != "setting_up" or time.monotonic() > again_s)  # noqa: B023
            until(lambda: states[-1].phase == "setting_up" or states[-1].planned_move)
        state = states[-1]
        until(lambda: states[-1].needs == GameState.PRESS)  # It moves only once for each press.
        machine.set_button(True)
        machine.advance(0.2)
        machine.set_button(False)
        until(lambda: machine.moves_received)
        machine.advance(30)  # All at once: the film cannot show it, and would be found frozen.
    port.close()
    context.shutdown()
    position, move = Position.from_text(state.position), parse_move(state.planned_move)
    assert (position.red, position.blue) == (photo.truth.red, photo.truth.blue)
    assert set(position.walls) == set(photo.truth.walls)
    assert move in position.legal_moves()
    assert table.at(move).kind is (Kind.PAWN if isinstance(move, Square) else Kind.WALL)
