"""Cameras, videos and folders of pictures."""

import os

import cv2
import numpy as np
import pytest

from quoridor_vision import CameraError, CameraSettings, open_camera
from quoridor_vision.camera.rest import Rest


def grey(level):
    return np.full((48, 64, 3), level, np.uint8)


def levels(source, count):
    seen = []
    for _ in range(count):
        source.grab()
        seen.append(round(source.retrieve().mean() / 50) * 50)
    return seen


def test_a_folder_is_shown_in_order_over_and_over_skipping_what_is_broken(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), grey(50))
    (tmp_path / "b.jpg").write_bytes(b"")
    cv2.imwrite(str(tmp_path / "c.PNG"), grey(100))
    source = open_camera(CameraSettings(str(tmp_path), rate_hz=100, picture_s=0.02))
    assert levels(source, 6) == [50, 50, 100, 100, 50, 50]
    assert "b.jpg" in source.warning


def test_a_video_starts_again_at_its_end(tmp_path):
    video = cv2.VideoWriter(
        str(tmp_path / "game.avi"), int.from_bytes(b"MJPG", "little"), 100, (64, 48)
    )
    for level in (50, 100, 150):
        video.write(grey(level))
    video.release()
    source = open_camera(CameraSettings(str(tmp_path / "game.avi")))
    assert levels(source, 5) == [50, 100, 150, 50, 100]
    source.close()


def test_each_failure_names_the_device_and_a_fix(tmp_path):
    (tmp_path / "notes.avi").write_text("not a video")
    for device, words in [
        ("987", "No camera at /dev/video987: plug it in"),
        (tmp_path, f"No readable picture at {tmp_path}: put"),
        (tmp_path / "notes.avi", "notes.avi as a video: name another"),
    ]:
        with pytest.raises(CameraError, match=words):
            open_camera(CameraSettings(str(device)))


def test_a_camera_that_may_not_be_opened_says_which_group_to_join(monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # tests may run as root
    with pytest.raises(CameraError, match=r"No permission .*/dev/null.*usermod -aG video"):
        open_camera(CameraSettings("/dev/null"))


def test_an_mjpeg_video_hands_over_its_own_jpegs_in_every_round(tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 200, (64, 48))
    for level in (50, 100):
        video.write(np.full((48, 64, 3), level, np.uint8))
    video.release()
    source = open_camera(CameraSettings(str(tmp_path / "a.avi")))
    for _ in range(5):
        source.grab()
        frame = source.frame()
        assert (frame.width, frame.height) == (64, 48)
        assert frame.jpeg(quality=30) in (tmp_path / "a.avi").read_bytes()


def test_the_camera_rests_only_while_vision_keeps_saying_that_nothing_moves():
    rest, resting = Rest(), []
    for now_s in range(30):
        if now_s < 25:
            rest.frame_read(still=now_s != 8, now_s=now_s)
        if now_s == 16:
            rest.stir(now_s)
        resting += [now_s] if rest.resting(now_s) else []
    assert resting == [6, 7, 14, 15, 22, 23, 24, 25]
