"""Steps a bag through today's board reader and referee, in this process."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2

from quoridor_bags.files.bag import Bag
from quoridor_bags.files.contents import list_contents
from quoridor_bags.replay.difference import Difference
from quoridor_bags.replay.event_runs import EventRun, event_runs
from quoridor_bags.replay.recording import Score, load_recording
from quoridor_bags.replay.rereading import Parameters, Rereading, read_frames
from quoridor_bags.replay.rerun import move_differences, rerun
from quoridor_bags.replay.spectator import follow
from quoridor_game.events import Observed
from quoridor_vision import StreamReader, draw_overlay


@dataclass
class Result:
    games: list[Score] = field(default_factory=list)  # Each as it ended.
    difference: Difference | None = None
    notes: list[str] = field(default_factory=list)  # What the bag did not allow to be checked.
    compared: bool = False  # The bag holds something to compare with.
    frames: int = 0
    events: int = 0
    start_s: float = 0.0
    end_s: float = 0.0


class Replay:
    def __init__(self, bag: Bag, parameters: Parameters, namespace: str | None = None) -> None:
        self._bag, self._parameters = bag, parameters
        self._contents = list_contents(bag, namespace)
        self._recording = load_recording(bag, self._contents)
        frames = read_frames(bag, self._contents, self._recording, parameters, StreamReader())
        today = {stamp_s: replace(reading, _sketch=None) for stamp_s, _, reading in frames}
        self._rereading = Rereading(self._recording, today)

    def run(self) -> Result:
        recording, rereading = self._recording, self._rereading
        times = [*rereading.stamps, *(item.time_s for item in recording.inputs if item.time_s)]
        result = Result(
            compared=bool(recording.readings or recording.scores),
            frames=len(rereading.stamps),
            events=len(recording.inputs),
            start_s=min(times, default=0.0),
            end_s=max(times, default=0.0),
        )
        runs = event_runs(recording)
        scores, found = self._referee(runs) if runs else self._spectate()
        # A misread board is the cause of the different move that follows it.
        found = [rereading.first_difference(), *found]
        result.difference = min(filter(None, found), key=lambda d: d.time_s, default=None)
        games = list({score.game_id: score for score in scores}.values())
        result.games = [game for game in games if game.moves] or games[-1:]
        result.notes = self._notes(runs)
        return result

    def save_frame(self, time_s: float, folder: Path) -> Path | None:
        """The frame at that time, and beside it what today's reader makes of it."""
        wanted_s = self._rereading.nearest_frame(time_s)
        frames = read_frames(
            self._bag, self._contents, self._recording, self._parameters, StreamReader()
        )
        for stamp_s, image, reading in frames:
            if stamp_s == wanted_s:
                folder.mkdir(parents=True, exist_ok=True)
                path = folder / f"frame-{stamp_s:.3f}.png"
                path.write_bytes(cv2.imencode(".png", image)[1].tobytes())
                overlay = cv2.imencode(".jpg", draw_overlay(image, replace(reading, still=True)))[1]
                path.with_suffix(".overlay.jpg").write_bytes(overlay.tobytes())
                return path
        return None

    def _referee(self, runs: list[EventRun]) -> tuple[list[Score], list[Difference | None]]:
        scores: list[Score] = []
        found: list[Difference | None] = []
        for number, run in enumerate(runs, start=1):
            next_s = min((later.start_s for later in runs[number:]), default=math.inf)
            first_s, last_s = run.start_s, run.inputs[-1].time_s
            until_s = last_s if run.lost_after else next_s
            then = [s for s in self._recording.scores if first_s <= s.time_s < until_s]
            today, misfit = rerun(run, self._rereading)
            scores += today
            found += [*move_differences(today, then, last_s), misfit]
        return scores, found

    def _spectate(self) -> tuple[list[Score], list[Difference | None]]:
        rereading, then = self._rereading, self._recording.scores
        today = follow(rereading.all_frames(), then[0] if then else None)
        # Only a camera can be followed here: not a resignation, nor a move that was taken back.
        endings = {score.game_id: replace(score, winner="") for score in then}.values()
        for ending in endings:
            seen = [s for s in today if s.time_s <= ending.time_s]
            if ending.moves and seen and all(s.moves != ending.moves for s in today):
                reached = max(seen, key=lambda s: (s.leads_to(ending), len(s.moves)))
                missed = [s for s in then if s.leads_to(ending) and not s.leads_to(reached)]
                return today, [*move_differences([reached], missed, rereading.stamps[-1])]
        return today, []

    def _notes(self, runs: list[EventRun]) -> list[str]:
        recording = self._recording
        notes = [f"{name} is cut off, and replays as far as it goes." for name in self._bag.cut]
        if recording.unreadable:
            notes.append(f"{recording.unreadable} messages cannot be read, and are left out.")
        if not runs:
            notes.append(
                "The referee cannot be run without game/events from the start, or with game/state "
                "beside them. The moves are worked out from the boards alone."
            )
        elif any(run.joined or run.lost_after for run in runs):
            notes.append("Some events are missing. The moves there are taken from game/state.")
        if runs and not recording.scores:
            notes.append("Without game/state, only boards and the solver's positions are compared.")
        still = [i.event for i in recording.inputs if isinstance(i.event, Observed)]
        still = [frame for frame in still if frame.still]
        lacking = [frame for frame in still if self._rereading.frame_for(frame) is None]
        if lacking:
            stamps = self._rereading.stamps
            early = stamps and lacking[-1].stamp_s < stamps[0]
            notes.append(
                f"Of the {len(still)} still frames that the referee used, {len(lacking)} "
                f"{'came before the recording began' if early else 'are not in the bag'}. "
                "Their recorded readings stand in."
            )
        return notes
