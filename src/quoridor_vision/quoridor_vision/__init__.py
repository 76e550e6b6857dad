"""Reads a Quoridor board from pictures. Nothing exported here needs ROS."""

from quoridor_core.geometry import SWEEP_SQUARES
from quoridor_vision.camera.pictures import PictureError, decode_image, load_picture
from quoridor_vision.camera.source import CameraError
from quoridor_vision.camera.sources import CameraSettings, open_camera
from quoridor_vision.commissioning import Survey, learn_colours, marker_sheet, survey
from quoridor_vision.guard.gantry_learner import GantryLearner
from quoridor_vision.guard.gantry_looks import GantryLooks
from quoridor_vision.overlay import draw_overlay
from quoridor_vision.pieces.colours import PieceColours
from quoridor_vision.reader import read_board
from quoridor_vision.reading import Reading, Status
from quoridor_vision.settings import VisionSettings
from quoridor_vision.stream import StreamReader

__all__ = [
    "SWEEP_SQUARES",
    "CameraError",
    "CameraSettings",
    "GantryLearner",
    "GantryLooks",
    "PictureError",
    "PieceColours",
    "Reading",
    "Status",
    "StreamReader",
    "Survey",
    "VisionSettings",
    "decode_image",
    "draw_overlay",
    "learn_colours",
    "load_picture",
    "marker_sheet",
    "open_camera",
    "read_board",
    "survey",
]
