"""The two nodes, in this process and as processes of their own, over real topics."""

import array
import signal
import subprocess
import sys
import time

import cv2
import numpy as np
import pytest
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped
from quoridor_interfaces.msg import BoardObservation, Clearance, Placements, Verdict
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from quoridor_core.errors import SettingError
from quoridor_core.hazards import Hazard
from quoridor_ros import live_parameters
from quoridor_vision import decode_image
from quoridor_vision.camera_node import CameraNode
from quoridor_vision.vision_node import VisionNode

CALIBRATION = """
image_width: 64
image_height: 48
camera_matrix: {data: [50, 0, 32, 0, 50, 24, 0, 0, 1]}
distortion_coefficients: {data: [0, 0, 0, 0, 0]}
rectification_matrix: {data: [1, 0, 0, 0, 1, 0, 0, 0, 1]}
projection_matrix: {data: [50, 0, 32, 0, 0, 50, 24, 0, 0, 0, 1, 0]}
"""


class Graph:
    def __init__(self):
        self.context = rclpy.Context()
        self.context.init()
        self.executor = SingleThreadedExecutor(context=self.context)
        self.probe = rclpy.create_node("probe", context=self.context)
        self.executor.add_node(self.probe)

    def start(self, kind, **parameters):
        overrides = [Parameter(name, value=value) for name, value in parameters.items()]
        node = kind(context=self.context, parameter_overrides=overrides)
        self.executor.add_node(node)
        return node

    def listen(self, kind, topic):
        heard = []
        self.probe.create_subscription(kind, topic, heard.append, 10)
        return heard

    def until(self, condition, meanwhile=lambda: None):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            meanwhile()
            for _ in range(5):
                self.executor.spin_once(0.02)


@pytest.fixture
def graph():
    graph = Graph()
    yield graph
    for node in graph.executor.get_nodes():
        node.destroy_node()
    graph.executor.shutdown()
    graph.context.shutdown()


def said(diagnostics, words):
    return any(words in status.message for report in diagnostics for status in report.status)


def test_a_photo_goes_from_the_camera_to_a_still_observation(graph, photos):
    observations = graph.listen(BoardObservation, "board/observation")
    poses = graph.listen(PoseStamped, "camera/pose")
    placements = graph.listen(Placements, "board/placements")
    graph.start(VisionNode, transport="compressed")
    graph.start(CameraNode, device=str(photos / "small_top_markers.jpg"))
    graph.until(lambda: observations and observations[-1].still and poses and placements)
    assert (poses[0].header.frame_id, 0.3 < poses[0].pose.position.z < 0.8) == ("board", True)
    seen = observations[-1]
    assert not observations[0].still
    assert (seen.status, seen.board.red, seen.board.blue) == ("ok", "i8", "f9")
    assert {(w.place, w.colour) for w in seen.board.walls} == {("a8v", "red"), ("g1h", "blue")}
    assert list(seen.board.red_rack) == [2, 3, 5, 6, 7, 8, 9]
    pawn = next(piece for piece in placements[0].pieces if piece.place == "i8")
    assert (pawn.x_mm, pawn.y_mm) == pytest.approx((252, 222), abs=6)
    assert (pawn.colour, 0.3 < pawn.sigma_mm < 1.5) == ("red", True)


def test_a_table_is_asked_about_once_and_remembered_after_a_restart(graph, photos, tmp_path):
    verdicts = graph.listen(Verdict, "workspace/verdict")
    service = graph.probe.create_client(Trigger, "workspace/accept")

    def accept():
        graph.until(service.service_is_ready)
        graph.until((answer := service.call_async(Trigger.Request())).done)
        return answer.result()

    vision = graph.start(VisionNode, transport="compressed", data_dir=str(tmp_path))
    assert not accept().success
    graph.start(CameraNode, device=str(photos / "small_top_markers.jpg"))
    graph.until(lambda: verdicts and verdicts[-1].code == "not_accepted")
    graph.until(lambda: accept().success)
    graph.until(lambda: not verdicts[-1].code)

    graph.executor.remove_node(vision)
    vision.destroy_node()
    restarted_s = time.time() + 1
    graph.start(VisionNode, transport="compressed", data_dir=str(tmp_path))
    graph.until(lambda: not verdicts[-1].code and verdicts[-1].header.stamp.sec > restarted_s)


def test_every_frame_is_answered_with_its_own_stamp_even_a_malformed_one(graph):
    observations = graph.listen(BoardObservation, "board/observation")
    pictures = graph.listen(Image, "board/debug_image")
    graph.start(VisionNode)
    camera = graph.probe.create_publisher(Image, "camera/image_raw", 1)
    frame = Image(width=64, height=48, step=192, encoding="rgb8", data=array.array("B", b"short"))
    frame.header.stamp.sec = 7
    graph.until(lambda: observations, lambda: camera.publish(frame))
    assert (observations[0].status, observations[0].header.stamp.sec) == ("no_board", 7)
    assert "malformed" in observations[0].message

    frame.data, frame.header.stamp.sec = array.array("B", bytes(192 * 48)), 8
    graph.until(lambda: pictures, lambda: camera.publish(frame))
    assert (pictures[0].width, pictures[0].header.stamp.sec) == (64, 8)


def test_the_camera_keeps_trying_until_its_device_appears_and_again_after_it_goes(graph, tmp_path):
    folder, unplugged = tmp_path / "camera", tmp_path / "unplugged"
    unplugged.mkdir()
    cv2.imwrite(str(unplugged / "a.png"), np.full((48, 64, 3), (1, 2, 3), np.uint8))
    diagnostics = graph.listen(DiagnosticArray, "/diagnostics")
    frames = graph.listen(Image, "camera/image_raw")
    graph.start(CameraNode, device=str(folder), picture_s=0.1)
    for _ in range(2):
        graph.until(lambda: said(diagnostics, f"No camera at {folder}: plug it in"))
        frames.clear()
        unplugged.rename(folder)
        graph.until(lambda: frames)
        assert (frames[0].encoding, list(frames[0].data[:3])) == ("bgr8", [1, 2, 3])
        diagnostics.clear()
        folder.rename(unplugged)


def test_a_calibration_file_is_published_as_camera_info(graph, tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), np.zeros((48, 64, 3), np.uint8))
    (tmp_path / "lens.yaml").write_text(CALIBRATION)
    infos = graph.listen(CameraInfo, "camera/camera_info")
    graph.start(CameraNode, device=str(tmp_path), calibration_file=str(tmp_path / "lens.yaml"))
    graph.until(lambda: infos)
    assert list(infos[0].k) == [50, 0, 32, 0, 50, 24, 0, 0, 1]


def test_a_bad_calibration_file_stops_start_up_by_name(graph, tmp_path):
    (tmp_path / "lens.yaml").write_text("image_width: 64")
    with pytest.raises(SettingError, match=r"calibration_file.*lens\.yaml"):
        graph.start(CameraNode, device=str(tmp_path), calibration_file=str(tmp_path / "lens.yaml"))


def test_two_hues_alike_are_refused_while_running(graph):
    node = graph.start(VisionNode)
    (result,) = node.set_parameters([Parameter("blue_hue_deg", value=5.0)])
    assert not result.successful
    assert "blue_hue_deg" in result.reason


def test_a_parameter_that_was_set_live_outlives_its_node(graph, tmp_path, monkeypatch):
    monkeypatch.setenv(live_parameters.FILE_VARIABLE, str(tmp_path / "live.json"))
    graph.start(VisionNode, settle_s=0.5).set_parameters([Parameter("settle_s", value=0.8)])
    successor = graph.start(VisionNode, settle_s=0.5)
    assert successor.settings.settle_s == successor.get_parameter("settle_s").value == 0.8


def test_with_no_camera_the_process_says_so_once_and_ends_quietly_on_ctrl_c(tmp_path):
    command = [sys.executable, "-m", "quoridor_vision.camera_node", "--ros-args", "-p"]
    command.append(f"device:={tmp_path}/video9")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as camera:
        complaint = next(line for line in camera.stderr if "No camera" in line)
        camera.send_signal(signal.SIGINT)
        rest = camera.communicate(timeout=60)[1]
    assert f"{tmp_path}/video9" in complaint
    assert "camera:=PATH" in complaint
    assert (camera.returncode, rest) == (0, "")


@pytest.mark.parametrize(
    ("stamp_s", "words"),
    [(lambda now_s: 0, "zero"), (lambda now_s: 5000, "uptime"), (lambda now_s: now_s - 3, "s old")],
)
def test_wrong_stamps_are_named_and_arrival_times_can_replace_them(graph, stamp_s, words):
    verdicts = graph.listen(Clearance, "workspace/clear")
    node = graph.start(VisionNode)
    camera = graph.probe.create_publisher(Image, "camera/image_raw", 1)
    frame = Image(width=64, height=48, step=192, encoding="bgr8", data=bytes(192 * 48))

    def publish():
        frame.header.stamp.sec = int(stamp_s(time.time()))
        camera.publish(frame)

    graph.until(lambda: verdicts, publish)
    assert verdicts[0].reason.startswith(Hazard.LATE)
    assert words in verdicts[0].reason
    node.set_parameters([Parameter("frame_time", value="arrival")])
    graph.until(lambda: verdicts[-1].reason == Hazard.DARK, publish)


def test_nothing_is_clear_while_the_named_file_of_looks_is_missing(graph, tmp_path):
    verdicts = graph.listen(Clearance, "workspace/clear")
    cv2.imwrite(str(tmp_path / "a.png"), np.zeros((48, 64, 3), np.uint8))
    graph.start(VisionNode, gantry_file=str(tmp_path / "gone.json"))
    graph.start(CameraNode, device=str(tmp_path))
    graph.until(lambda: verdicts and verdicts[-1].reason.startswith(Hazard.NO_LOOKS))
    assert not verdicts[-1].clear
    assert "gone.json: No such file" in verdicts[-1].reason


def test_a_jpeg_that_is_cut_short_gets_no_verdict_unless_all_are(graph):
    verdicts = graph.listen(Verdict, "workspace/verdict")
    overlays = graph.listen(CompressedImage, "board/debug_image/compressed")
    vision = graph.start(VisionNode, transport="compressed", frame_time="arrival")
    pixels = np.random.default_rng(1).integers(0, 256, (96, 128, 3), np.uint8)
    whole = cv2.imencode(".jpg", pixels)[1].tobytes()

    def send(data, name):
        vision._on_frame(CompressedImage(header=Header(frame_id=name), data=data))

    def answered():
        return {verdict.header.frame_id for verdict in verdicts}

    graph.until(lambda: verdicts and overlays, lambda: send(whole, "whole"))
    for data, name in [(whole, "whole"), (whole[:5000], "cut"), (whole[:-2], "unmarked")]:
        send(data, name)
    graph.until(lambda: "unmarked" in answered())
    assert "cut" not in answered() and decode_image(overlays[0]).shape == pixels.shape
    graph.until(lambda: "cut" in answered(), lambda: send(whole[:5000], "cut"))
