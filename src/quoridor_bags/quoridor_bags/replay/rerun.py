"""Runs today's referee over a run of events, and compares its game with the recorded one.

The referee's commands go nowhere: the recorded events already hold the answers to them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from quoridor_bags.replay.difference import Difference
from quoridor_bags.replay.event_runs import EventRun
from quoridor_bags.replay.recording import Score
from quoridor_bags.replay.rereading import Rereading
from quoridor_core import QuoridorError
from quoridor_game import commands, events
from quoridor_game.referee import Referee

# Topics are not recorded in step, so where a recording ends, one may be this far behind another.
_RAGGED_END_S = 1.0


def rerun(run: EventRun, rereading: Rereading) -> tuple[list[Score], Difference | None]:
    """The game after each change, and the first input that does not fit it."""
    referee, misfit = Referee(), None
    scores: list[Score] = []
    reached: set[str] = set()
    for item in run.inputs:
        event = item.event
        if isinstance(event, events.Observed):
            event = rereading.as_today(event)
        elif isinstance(event, events.Planned) and event.position not in reached and not misfit:
            words = f"The recording has the position {event.position}, which the replay never had."
            misfit = Difference("move", item.time_s, words)
        try:
            done = referee.handle(event, item.time_s)
        except (QuoridorError, TypeError, ValueError, AttributeError) as error:
            words = f"The referee cannot take event {item.sequence}: {error}"
            return scores, misfit or Difference("move", item.time_s, words)
        if scores and not any(isinstance(command, commands.Note) for command in done):
            continue
        view = referee.view()
        winner = str(view.outcome.winner or "draw") if view.outcome else ""
        moves = tuple(map(str, view.moves))
        scores.append(Score(item.time_s, view.game_id, view.start, moves, winner))
        reached.add(str(view.position))
    return scores, misfit


def move_differences(
    today: Sequence[Score], then: Sequence[Score], last_input_s: float
) -> Iterator[Difference]:
    """Each side must at some time have had every game that the other had: when does not matter."""
    if not today or not then:
        return
    end_s = then[-1].time_s
    for score in then:
        ragged = score.time_s > max(last_input_s, end_s - _RAGGED_END_S)
        if score.moves and score not in today and not (ragged and _one_more(today[-1], score)):
            yield Difference("move", score.time_s, _explain(score, _as_of(today, score.time_s)))
            break
    for score in today:
        covered = then[0].time_s <= score.time_s <= end_s - _RAGGED_END_S
        # game/state keeps only its last message, so a recorder can miss one.
        if score.moves and covered and not any(score.leads_to(other) for other in then):
            recorded = _as_of(then, score.time_s + _RAGGED_END_S)
            yield Difference("move", score.time_s, _explain(recorded, score))
            break


def _one_more(before: Score, after: Score) -> bool:
    return before.leads_to(after) and len(after.moves) <= len(before.moves) + 1


def _as_of(scores: Sequence[Score], time_s: float) -> Score:
    return next((score for score in reversed(scores) if score.time_s <= time_s), scores[0])


def _explain(then: Score, today: Score) -> str:
    for ply in range(max(len(then.moves), len(today.moves))):
        was, now = (s.moves[ply] if ply < len(s.moves) else "not made" for s in (then, today))
        if was != now:
            return f"Move {ply + 1} was {was} in the recording, and is {now} in the replay."
    was, now = (f"from {s.start} with the result {s.winner or 'open'}" for s in (then, today))
    return f"The game was {was}, and is now {now}."
