"""A clip: a few seconds of a bag's frames, and what truly stood on the board in one of them."""

from __future__ import annotations

import json
import math
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from rclpy.serialization import serialize_message
from std_msgs.msg import String

from quoridor_bags import topics
from quoridor_bags.files.bag import Bag
from quoridor_bags.files.contents import Contents, list_contents, unpack
from quoridor_bags.files.mcap_file import Message
from quoridor_bags.files.writer import BagWriter
from quoridor_bags.replay.recording import load_recording
from quoridor_bags.replay.rereading import Parameters, read_frames
from quoridor_core import Board, Colour, QuoridorError, parse_square, parse_wall
from quoridor_vision import Reading, Status, StreamReader

FORMAT = 1
_BEFORE_S, _AFTER_S = 3.0, 1.0
_MOST_FRAMES = 12
_LOOK_AGAIN_S = 0.5
_EXAMPLE = '"red=e2 blue=e8 d4h c3v"'


@dataclass(frozen=True)
class Truth:
    stamp_s: float  # Of the frame that shows it.
    board: Board  # Only the places of its pawns and walls count.


def parse_truth(text: str) -> Board:
    """Both pawns, each on a square or `none`, and the walls on the board."""
    words = text.lower().replace(",", " ").replace("=", " = ").split()
    pawns, walls = {}, {}
    while words:
        word = words.pop(0)
        if words[:1] != ["="]:
            walls[parse_wall(word)] = "other"
        elif word in tuple(Colour) and word not in pawns and len(words) > 1:
            pawns[word] = None if words[1] == "none" else parse_square(words[1])
            del words[:2]
        else:
            raise QuoridorError(f"the truth names each pawn once, as in {_EXAMPLE}.")
    if len(pawns) < len(Colour):
        raise QuoridorError(f"the truth needs both pawns, as in {_EXAMPLE}; or red=none.")
    return Board(pawns[Colour.RED], pawns[Colour.BLUE], walls)


def in_words(board: Board) -> str:
    """The inverse of `parse_truth`."""
    pawns = (f"{side}={board.pawn(side) or 'none'}" for side in Colour)
    return " ".join([*pawns, *map(str, sorted(board.walls))])


def cut(bag: Bag, namespace: str | None, at_s: float, board: Board, folder: Path) -> float:
    """The truth is of the frame nearest to `at_s` from the start. Returns that frame's time."""
    if folder.exists():
        raise QuoridorError(f"{folder} exists already: choose another name.")
    contents = list_contents(bag, namespace)
    stamps = sorted({_stamp_s(m) for m in bag.messages() if contents.topic_of(m) in topics.CAMERAS})
    if not stamps:
        raise QuoridorError(f"{bag.path} holds no camera frames.")
    inputs = load_recording(bag, contents).inputs
    start_s = min(stamps[0], *(item.time_s or math.inf for item in inputs), math.inf)
    stamp_s = min(stamps, key=lambda each_s: abs(each_s - start_s - at_s))
    if not abs(stamp_s - start_s - at_s) <= _BEFORE_S:
        span = f"{stamps[0] - start_s:.1f} to {stamps[-1] - start_s:.1f} s"
        raise QuoridorError(f"{bag.path} has no frame near {at_s:g} s: its frames are from {span}.")
    near = [each_s for each_s in stamps if -_BEFORE_S <= each_s - stamp_s <= _AFTER_S]
    kept = {stamp_s, *near[:: math.ceil(len(near) / _MOST_FRAMES)]}
    _write(bag, contents, kept, Truth(stamp_s, board), folder)
    return stamp_s - start_s


def truth_of(bag: Bag) -> Truth | None:
    """None if the bag is no clip. The truth comes first, so a long bag is not read for it."""
    first = next(bag.messages(), None)
    if first is None or first.topic != topics.TRUTH.name:
        return None
    try:
        stored = json.loads(unpack(first, topics.TRUTH).data)
        later = stored["format"] > FORMAT
        truth = None if later else Truth(float(stored["stamp_s"]), parse_truth(stored["board"]))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise QuoridorError(f"the truth in {bag.path} is damaged.") from None
    if later:
        raise QuoridorError(f"{bag.path} is a clip that needs a later release.")
    return truth


def read_again(bag: Bag, truth: Truth, parameters: Parameters) -> Reading:
    """Today's reading of the truth's frame, once that has stood for long enough to be still."""
    contents, reader = list_contents(bag), StreamReader()
    frames = read_frames(bag, contents, load_recording(bag, contents), parameters, reader)
    for stamp_s, image, reading in frames:
        if stamp_s == truth.stamp_s:
            for _ in range(math.ceil(reader.settings.settle_s / _LOOK_AGAIN_S)):
                stamp_s += _LOOK_AGAIN_S
                reading = reader.read(image, stamp_s)
            return reading
    raise QuoridorError(f"{bag.path} has lost the frame that its truth is of.")


def misreading(reading: Reading, truth: Truth) -> str:
    """What is wrong, or nothing."""
    if reading.status is not Status.OK:
        return f"It is read as {reading.status}. {reading.message}"
    if reading.board.same_places(truth.board):
        return ""
    return f"It is read as {in_words(reading.board)}, and the truth is {in_words(truth.board)}."


def _stamp_s(frame: Message) -> float:
    return topics.header_stamp_s(frame.data) or frame.time_ns / 1e9


def _write(bag: Bag, contents: Contents, kept: set[float], truth: Truth, folder: Path) -> None:
    """The camera's latest calibration and all of vision's parameters go before the frames."""
    messages: list[tuple[topics.Topic, Message]] = []
    info: list[tuple[topics.Topic, Message]] = []
    for message in bag.messages():
        if (topic := contents.topic_of(message)) is None:
            continue
        if topic is topics.CAMERA_INFO and message.time_ns / 1e9 <= truth.stamp_s + _AFTER_S:
            info = [(topic, message)]
        elif topic is topics.PARAMETERS or (topic in topics.CAMERAS and _stamp_s(message) in kept):
            messages.append((topic, message))
    first_ns = min(message.time_ns for _, message in messages)
    timed = [(topic, first_ns, message.data) for topic, message in info]
    timed += [(topic, message.time_ns, message.data) for topic, message in messages]
    write_clip(folder, contents.namespace, truth, timed)


def write_clip(
    folder: Path, namespace: str, truth: Truth, messages: list[tuple[topics.Topic, int, bytes]]
) -> None:
    """Each message has its topic and its time in nanoseconds."""
    stored = {"format": FORMAT, "stamp_s": truth.stamp_s, "board": in_words(truth.board)}
    kinds = dict.fromkeys(topic for topic, _, _ in messages)
    first_ns = min(time_ns for _, time_ns, _ in messages)
    with closing(BagWriter(folder, namespace, [topics.TRUTH, *kinds])) as clip:
        clip.write(topics.TRUTH, first_ns, serialize_message(String(data=json.dumps(stored))))
        for message in messages:
            clip.write(*message)
