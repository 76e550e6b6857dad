"""Reads one picture on its own."""

import numpy as np

from quoridor_vision.arrays import Image
from quoridor_vision.camera.pictures import shrunk
from quoridor_vision.pieces.colours import PieceColours
from quoridor_vision.pieces.light_doubts import MIN_LEVEL
from quoridor_vision.pose.board_pose import BoardPose, Intrinsics, NoBoardError, find_pose
from quoridor_vision.printed.locating import find_printed_pose, is_printed
from quoridor_vision.printed.reader import PrintedReader
from quoridor_vision.reading import Reading, Status
from quoridor_vision.table_reader import TableReader

_WORKING_SIDE_PX = 1400
_MIN_SIDE_PX = 100


def read_board(
    image: Image,
    colours: PieceColours = PieceColours(),  # noqa: B008
    *,
    steady_light: bool = True,
) -> Reading:
    """Reads a BGR picture, with nothing known beforehand.

    Without `steady_light`, a faint patch is taken for flicker rather than for a pale coin.
    """
    frame, shrink = working_copy(image)
    try:
        table = locate(frame, shrink)
    except NoBoardError as error:
        return unread(frame, error)
    return table.read(table.top_view.of(frame), colours, steady_light=steady_light).reading


def working_copy(image: Image) -> tuple[Image, int]:
    """The picture at a size that is enough to read, and how many times smaller that is."""
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 3 or not image.size:
        raise ValueError(f"Expected a BGR image of uint8, not {image.dtype} {image.shape}.")
    shrink = -(-max(image.shape) // _WORKING_SIDE_PX)
    return shrunk(image, shrink), shrink


def locate(
    frame: Image, shrink: int, intrinsics: Intrinsics | None = None, last: BoardPose | None = None
) -> TableReader | PrintedReader:
    """Finds the board in a working copy. Raises NoBoardError."""
    if min(frame.shape[:2]) < _MIN_SIDE_PX:
        raise NoBoardError("No board in the picture: it is too small to show one.")
    try:
        pose = find_pose(frame, intrinsics, last)
    except NoBoardError:
        if printed := find_printed_pose(frame, intrinsics, last):
            return PrintedReader(printed, frame.shape, shrink)
        raise
    if is_printed(pose, frame):
        return PrintedReader(
            find_printed_pose(frame, intrinsics, last) or pose, frame.shape, shrink
        )
    return TableReader(pose, frame.shape, shrink)


def is_dark(frame: Image) -> bool:
    return bool(np.percentile(frame[::8, ::8], 95) < MIN_LEVEL)


def unread(frame: Image, error: NoBoardError) -> Reading:
    """The reading of a frame in which the board was not found."""
    if error.covered:
        return Reading(Status.OBSTRUCTED, str(error))
    if is_dark(frame):
        return Reading(
            Status.NO_BOARD, "No board in the picture: there is too little light to see."
        )
    return Reading(Status.NO_BOARD, str(error))
