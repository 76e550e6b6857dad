"""Cuts a recording's events into runs that a referee can follow without a gap."""

from __future__ import annotations

import math
from dataclasses import dataclass

from quoridor_bags.replay.recording import Input, Recording
from quoridor_core import Colour, Ending, Position, parse_move
from quoridor_game import events
from quoridor_game.journal import entries


@dataclass(frozen=True)
class EventRun:
    inputs: list[Input]  # The first is a Started.
    joined: bool  # That was made up from game/state, because the bag lacks what came before.
    lost_after: bool  # Events after the last are missing.

    @property
    def start_s(self) -> float:
        """A restarted referee stamps its first inputs zero, until simulated time reaches it."""
        return next((item.time_s for item in self.inputs if item.time_s), math.inf)


def event_runs(recording: Recording) -> list[EventRun]:
    unbroken: list[list[Input]] = []
    for item in recording.inputs:
        follows = unbroken and item.sequence == unbroken[-1][-1].sequence + 1
        if follows and not isinstance(item.event, events.Started):
            unbroken[-1].append(item)
        else:
            unbroken.append([item])
    runs = []
    for number, run in enumerate(unbroken):
        joined = not isinstance(run[0].event, events.Started)
        lost_after = number + 1 < len(unbroken) and unbroken[number + 1][0].sequence > 0
        if inputs := _join(recording, run) if joined else run:
            runs.append(EventRun(inputs, joined, lost_after))
    return runs


def _join(recording: Recording, run: list[Input]) -> list[Input]:
    """Begin where game/state says all that the referee knows: when it waits for the person."""
    for state, score in zip(recording.states, recording.scores, strict=True):
        waiting = state.needs == state.MOVE or state.phase in (state.SETTING_UP, state.GAME_OVER)
        if waiting and run[0].time_s <= score.time_s < run[-1].time_s:
            break
    else:
        return []
    start = Position.from_text(state.start)
    options = entries.Options(state.level, Colour(state.first), state.level, state.first)
    journal: list[entries.Entry] = [entries.NewGame(state.game_id, 1, start, options)]
    if state.phase != state.SETTING_UP:
        journal.append(entries.Begun(start))
    journal += [entries.Moved(parse_move(move)) for move in state.moves]
    if state.ending == Ending.RESIGNATION:
        journal.append(entries.Resigned())
    settings = {**_settings_at(recording, score.time_s), "level": state.level, "first": state.first}
    opening: list[events.Event] = [events.Started(settings, journal, f"{state.game_id}-replay")]
    opening += _machine_at(recording, run, score.time_s)
    return [
        *(Input(score.time_s, 0, event) for event in opening),
        *(item for item in run if item.time_s > score.time_s),
    ]


def _settings_at(recording: Recording, time_s: float) -> dict[str, object]:
    """Without a `started`, only the states show whether turns end by themselves."""
    turns = [state for state in recording.states if state.phase == state.PERSON_TURN]
    by_button = any(state.press_ends_turn for state in turns)
    settings: dict[str, object] = {"turn_end": "button" if by_button else "auto", "any_level": True}
    for item in recording.inputs:
        if item.time_s <= time_s and isinstance(
            item.event, events.Started | events.SettingsChanged
        ):
            settings |= item.event.settings
    return settings


def _machine_at(recording: Recording, run: list[Input], time_s: float) -> list[events.Event]:
    told = [(i.time_s, i.event) for i in run if isinstance(i.event, events.MachineReported)]
    reports = [pair for pair in (*recording.machine, *told) if pair[0] <= time_s]
    # The person is only asked to move while the machine is idle.
    idle = (
        -math.inf,
        events.MachineReported(events.Machine.IDLE, bool(told and told[0][1].needs_press)),
    )
    return [max(reports, key=lambda pair: pair[0], default=idle)[1]]
