"""A webcam, as OpenCV's V4L2 back end shows one."""

import cv2
import numpy as np
import pytest

from quoridor_vision.camera import locks
from quoridor_vision.camera.pictures import PictureError, decompress_frame
from quoridor_vision.camera.sources import CameraError, CameraSettings, open_camera

CONTROLS = (locks.EXPOSURE, locks.WHITE_BALANCE, locks.FOCUS)
ADAPTED = {cv2.CAP_PROP_EXPOSURE: 120, cv2.CAP_PROP_WB_TEMPERATURE: 3200, cv2.CAP_PROP_FOCUS: 0}
LAST_MANUAL = 30


class Webcam:
    """Made manual, a control goes back to its last manual value. It has no gain."""

    def __init__(self):
        self.values, self.manual, self.damaged = dict(ADAPTED), set(), []
        self.tells_its_values, self.lacks = True, ()

    def isOpened(self):
        return True

    grab = release = isOpened

    def retrieve(self):
        frame = np.full((48, 64, 3), self.values[cv2.CAP_PROP_EXPOSURE], np.uint8)
        return self.damaged.pop() if self.damaged else (True, frame)

    def get(self, name):
        return self.values.get(name, -1) if self.tells_its_values else LAST_MANUAL

    def set(self, name, number):
        for control in (c for c in CONTROLS if c not in self.lacks):
            value = control.values[0]
            if name == control.mode:
                manual = number == control.manual
                (self.manual.add if manual else self.manual.discard)(control)
                self.values[value] = LAST_MANUAL if manual else ADAPTED[value]
                return True
            if name == value and control in self.manual:
                self.values[value] = number
                return True
        return False


@pytest.fixture
def webcam(monkeypatch):
    webcam = Webcam()
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: webcam)
    return webcam


def stream(frames):
    locked = {"lock_exposure": True, "lock_white_balance": True, "lock_focus": True}
    source = open_camera(CameraSettings(device="/dev/null", **locked))
    for _ in range(frames):
        source.grab()
        assert source.retrieve().shape == (48, 64, 3)
    return source


def test_undecodable_frames_are_skipped(webcam):
    webcam.damaged = [(True, None), (False, None), (True, np.empty((0, 0, 3), np.uint8))]
    stream(1)


def test_a_camera_with_only_undecodable_frames_is_named(webcam):
    webcam.damaged = [(True, None)] * 1000
    with pytest.raises(CameraError, match=r"/dev/null.*none can be decoded"):
        stream(1)


def test_unplugging_is_an_error(webcam):
    source, webcam.grab = stream(1), lambda: False
    with pytest.raises(CameraError, match="/dev/null gives no picture: check its cable"):
        source.grab()


def test_locks_keep_the_adapted_values_until_the_camera_is_closed(webcam):
    source = stream(100)
    assert (webcam.manual, webcam.values, source.warning) == (set(CONTROLS), ADAPTED, "")
    source.close()
    assert webcam.manual == set()


def test_what_cannot_be_locked_as_it_was_stays_automatic_and_is_named(webcam):
    webcam.tells_its_values, webcam.lacks = False, [locks.FOCUS]
    assert stream(100).warning.endswith("cannot lock its focus or exposure.")
    assert webcam.values[cv2.CAP_PROP_EXPOSURE] == ADAPTED[cv2.CAP_PROP_EXPOSURE]


def noisy_jpeg(*options):
    pixels = np.random.default_rng(1).integers(0, 256, (96, 128, 3), np.uint8)
    return cv2.imencode(".jpg", pixels, list(options))[1].tobytes()


@pytest.mark.parametrize("options", [(), (cv2.IMWRITE_JPEG_RST_INTERVAL, 4)])
@pytest.mark.parametrize("tail", [b"", b"\0" * 99, b"\xff\xd9", b"\xff\xd9\0\0"])
def test_a_frame_needs_no_end_marker_and_one_that_is_cut_is_refused_even_with_it(options, tail):
    whole = noisy_jpeg(*options)
    assert np.array_equal(decompress_frame(whole[:-2] + tail), decompress_frame(whole))
    for size in range(50, len(whole) * 9 // 10, 499):
        with pytest.raises(PictureError):
            decompress_frame(whole[:size] + tail)


def test_a_table_that_is_mid_grey_is_not_taken_for_a_cut():
    grey = np.full((48, 64, 3), 128, np.uint8)
    assert np.array_equal(decompress_frame(cv2.imencode(".jpg", grey)[1].tobytes()[:-2]), grey)


def test_the_camera_skips_a_cut_frame_and_mends_one_without_its_marker(webcam):
    whole = noisy_jpeg()
    webcam.damaged = [(True, np.frombuffer(d, np.uint8)[None]) for d in (whole[:-2], whole[:5000])]
    source = open_camera(CameraSettings(device="/dev/null"))
    source.grab()
    assert source.frame().jpeg(85) == whole
