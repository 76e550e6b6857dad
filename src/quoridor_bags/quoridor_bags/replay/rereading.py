"""Reads a bag's frames again with today's reader, and compares that with what was read then."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from quoridor_bags import topics
from quoridor_bags.files.bag import Bag
from quoridor_bags.files.contents import Contents, unpack
from quoridor_bags.replay.difference import Difference
from quoridor_bags.replay.recording import Recording
from quoridor_core import Board, Colour
from quoridor_core.hazards import Flaw
from quoridor_core.settings import with_values
from quoridor_game.events import Observed, Seen
from quoridor_ros.convert import stamp_to_s
from quoridor_vision import PictureError, Reading, StreamReader, VisionSettings, decode_image
from quoridor_vision.arrays import Image

# What the reader gave this near in time, it could have given for this frame: it reads a still
# scene afresh only now and then, and the recorder learns of a new parameter a second late.
_TIMING_SLACK_S = 1.2


@dataclass(frozen=True)
class Parameters:
    """The reader's: those that the bag holds come between these two."""

    fallback: VisionSettings
    overrides: Mapping[str, Any]


def read_frames(
    bag: Bag, contents: Contents, recording: Recording, parameters: Parameters, reader: StreamReader
) -> Iterator[tuple[float, Image, Reading]]:
    """Every frame, with its stamp. One that is not a picture is counted as unreadable."""
    reader.settings = with_values(parameters.fallback, parameters.overrides)
    changes = list(recording.vision_changes)
    if changes and {"red_hue_deg", "blue_hue_deg"} <= changes[0][1].keys():
        changes[0] = (0.0, changes[0][1])  # The recorder's first look, at what already held.
    for message in bag.messages():
        topic = contents.topic_of(message)
        if topic not in (topics.RAW, topics.COMPRESSED, topics.CAMERA_INFO) or topic is None:
            continue
        if (unpacked := unpack(message, topic)) is None:
            recording.unreadable += 1
            continue
        if topic is topics.CAMERA_INFO:
            reader.use_camera_info(unpacked)
            continue
        stamp_s = stamp_to_s(unpacked.header.stamp) or message.time_ns / 1e9
        values: dict[str, Any] = {}
        while changes and changes[0][0] <= stamp_s:
            values |= changes.pop(0)[1]
        if values:
            reader.settings = with_values(reader.settings, {**values, **parameters.overrides})
        try:
            image = decode_image(unpacked)
        except PictureError:
            recording.unreadable += 1
            continue
        yield stamp_s, image, reader.read(image, stamp_s)


class Rereading:
    """Today's readings beside the recorded ones."""

    def __init__(self, recording: Recording, today: Mapping[float, Reading]) -> None:
        self.today = {
            stamp_s: Observed(stamp_s, Seen(r.status), r.still, r.board, r.message, r.doubts)
            for stamp_s, r in today.items()
        }
        self.stamps = sorted(today)
        self._then = recording.readings
        self._then_stamps = sorted(recording.readings)
        settles = (v["settle_s"] for _, v in recording.vision_changes if "settle_s" in v)
        self._settle_s = min(settles, default=VisionSettings.settle_s)

    def frame_for(self, then: Observed) -> float | None:
        """A still scene had been the same for a while, so a lost frame has stand-ins."""
        index = bisect_right(self.stamps, then.stamp_s) - 1
        reach_s = self._settle_s if then.still else 0.0
        found = index >= 0 and then.stamp_s - self.stamps[index] <= reach_s
        return self.stamps[index] if found else None

    def nearest_frame(self, time_s: float) -> float | None:
        """The last up to then, or else the first."""
        index = max(0, bisect_right(self.stamps, time_s) - 1)
        return self.stamps[index] if self.stamps else None

    def as_today(self, then: Observed) -> Observed:
        """Stillness and the verdict depend on frames that the bag lacks: the recording's stand."""
        if (stamp_s := self.frame_for(then)) is None or not then.still:
            return then
        today = self.today[stamp_s]
        # Where a bag begins in mid-stream, the reader has yet to learn that the light flickers.
        is_cold = stamp_s < self.stamps[0] + _TIMING_SLACK_S < self.stamps[-1]
        if is_cold and today.status is Seen.OBSTRUCTED:
            return then
        if then.flaw == Flaw.BESIDE_THE_BOARD.code:  # That needs the table that was accepted.
            return then
        if not _agree(then, today) and self._was_read_nearby(then, today):
            return then
        return replace(
            today,
            stamp_s=then.stamp_s,
            still=True,
            clear=then.clear,
            reason=then.reason,
            code=then.code,
        )

    def all_frames(self) -> list[Observed]:
        """In order. Where the bag has no word on stillness, a board that is read twice is still."""
        frames, last = {}, None
        for stamp_s in self.stamps:
            today = self.today[stamp_s]
            frames[stamp_s] = replace(
                today, still=today.still or bool(last and _agree(last, today))
            )
            last = today
        for then in self._then.values():
            if self.frame_for(then) is not None:
                frames[then.stamp_s] = self.as_today(then)
        return [frames[stamp_s] for stamp_s in sorted(frames)]

    def first_difference(self) -> Difference | None:
        for stamp_s in self._then_stamps:
            then = self._then[stamp_s]
            if not _agree(then, today := self.as_today(then)):
                return Difference("board", stamp_s, _explain(then, today))
        return None

    def _was_read_nearby(self, then: Observed, today: Observed) -> bool:
        """Within one still scene only: the board before a move is no excuse for missing it."""
        index = bisect_left(self._then_stamps, then.stamp_s)
        for step in (-1, 1):
            at = index + step
            while 0 <= at < len(self._then_stamps):
                other = self._then[self._then_stamps[at]]
                if not other.still or abs(other.stamp_s - then.stamp_s) > _TIMING_SLACK_S:
                    break
                if _agree(other, today):
                    return True
                at += step
        return False


def _agree(a: Observed, b: Observed) -> bool:
    """A board that is not `ok` is only a guess, on which nothing is decided."""
    return a.board == b.board if a.status == b.status == "ok" else "ok" not in (a.status, b.status)


def _explain(then: Observed, today: Observed) -> str:
    if then.status != today.status:
        why = today.message or then.message
        return f"This frame was read as {then.status}, and is now {today.status}. {why}".strip()
    before, after = _facts(then.board), _facts(today.board)
    gone, new = ("; ".join(sorted(f)) or "nothing" for f in (before - after, after - before))
    return f"This frame was read with {gone}, where now there is {new}."


def _facts(board: Board) -> set[str]:
    return {
        *(f"the {side} pawn on {board.pawn(side) or 'no square'}" for side in Colour),
        *(f"a {colour} wall at {wall}" for wall, colour in board.walls.items()),
        *(f"a wall in slot {side}:{index}" for side in Colour for index in board.rack(side)),
    }
