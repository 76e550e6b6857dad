"""The reader's time on one core, beside plain ArUco detection on the same frames."""

import random
import statistics
import time
from collections.abc import Callable
from functools import partial

import cv2

from quoridor_sim.random_tables import random_board, stand
from quoridor_sim.render import Light, Renderer, Room, RoomCamera, View
from quoridor_vision import Status, StreamReader, read_board
from quoridor_vision.pose.markers import detect_markers


def time_reader(seed: int, frames: int, room: Room) -> dict[str, float]:
    """Medians over 1280x720 frames. Each shows a new random board, so nothing of one frame's
    reading can serve the next but the pose."""
    cv2.setNumThreads(1)
    rng, renderer, stream = random.Random(seed), Renderer(View(), Light()), StreamReader()
    times: dict[str, list[float]] = {"aruco": [], "stream": [], "unchanged": [], "cold": []}
    camera, exact = RoomCamera(room, seed), 0
    for index in range(frames + 1):
        board = random_board(rng)
        picture = renderer.render(stand(board, rng))
        frame, again = (camera.frame(picture, index + later_s) for later_s in (0, 0.1))
        jobs: dict[str, Callable[[], object]] = {
            "aruco": partial(detect_markers, frame),
            "stream": partial(stream.read, frame, index),
            "unchanged": partial(stream.read, again, index + 0.1),
            "cold": partial(read_board, frame),
        }
        for name, job in jobs.items():
            start = time.process_time()
            job()
            times[name].append((time.process_time() - start) * 1000)
        reading = stream.read(again, index + 0.1)
        exact += index > 0 and reading.status is Status.OK and reading.board == board
    # The first frame finds the pose and fills the caches.
    ms = {name: statistics.median(values[1:]) for name, values in times.items()}
    return {
        "frames": frames,
        "exact": exact,
        **{f"{name}_ms": round(value, 2) for name, value in ms.items()},
        "stream_per_aruco": round(ms["stream"] / ms["aruco"], 2),
        "cold_per_aruco": round(ms["cold"] / ms["aruco"], 2),
    }
