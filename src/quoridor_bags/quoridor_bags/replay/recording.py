"""Everything in a bag but its frames."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from rclpy.parameter import parameter_value_to_python

from quoridor_bags import topics
from quoridor_bags.files.bag import Bag
from quoridor_bags.files.contents import Contents, list_contents, unpack
from quoridor_bags.files.earlier_releases import with_codes
from quoridor_bags.topics import Topic, header_stamp_ns
from quoridor_core import Board, Game, Position, QuoridorError
from quoridor_core.settings import specs
from quoridor_game import events, messages
from quoridor_ros.convert import stamp_to_s
from quoridor_vision import VisionSettings

_READ = (
    topics.EVENTS,
    topics.STATE,
    topics.OBSERVATION,
    topics.VERDICT,
    topics.MACHINE,
    topics.PARAMETERS,
)


@dataclass(frozen=True)
class Input:
    """One of the referee's. A frame stands here as what it was read as then."""

    time_s: float
    sequence: int
    event: events.Event


@dataclass(frozen=True)
class Score:
    """A game at one moment."""

    time_s: float = field(compare=False)
    game_id: str = field(compare=False)
    start: Position
    moves: tuple[str, ...]
    winner: str = ""

    def leads_to(self, other: Score) -> bool:
        return self.start == other.start and other.moves[: len(self.moves)] == self.moves


@dataclass
class Recording:
    inputs: list[Input] = field(default_factory=list)
    states: list[Any] = field(default_factory=list)  # GameState messages,
    scores: list[Score] = field(default_factory=list)  # and the game in each of them.
    readings: dict[float, events.Observed] = field(default_factory=dict)  # By the frame's stamp.
    flaws: dict[float, str] = field(default_factory=dict)  # Likewise.
    machine: list[tuple[float, events.MachineReported]] = field(default_factory=list)
    vision_changes: list[tuple[float, dict[str, Any]]] = field(default_factory=list)
    unreadable: int = 0


def load_recording(bag: Bag, contents: Contents) -> Recording:
    recording = Recording()
    for message in bag.messages():
        if (topic := contents.topic_of(message)) not in _READ or topic is None:
            continue
        if (unpacked := unpack(message, topic)) is None:
            recording.unreadable += 1
            continue
        if topic is topics.EVENTS and unpacked.format > events.FORMAT:
            raise QuoridorError(
                f"{bag.path} has events of format {unpacked.format}, which needs a later release."
            )
        try:
            # As the referee's node reckons its time, to the last bit.
            _add(recording, topic, unpacked, header_stamp_ns(message.data) / 1e9, contents)
        except (QuoridorError, KeyError, TypeError, AttributeError):
            recording.unreadable += 1
    for stamp_s in recording.flaws.keys() & recording.readings.keys():
        recording.readings[stamp_s] = replace(
            recording.readings[stamp_s], flaw=recording.flaws[stamp_s]
        )
    return recording


def vision_values(event: Any, namespace: str) -> dict[str, Any]:
    """What a ParameterEvent says of the board reader. The rest is of the robot that recorded it."""
    live = {name for name, spec in specs(VisionSettings).items() if spec.live}
    if event.node != f"{namespace.rstrip('/')}/vision":
        return {}
    return {
        parameter.name: parameter_value_to_python(parameter.value)
        for parameter in (*event.new_parameters, *event.changed_parameters)
        if parameter.name in live
    }


def _add(
    recording: Recording, topic: Topic, message: Any, time_s: float, contents: Contents
) -> None:
    if topic is topics.EVENTS:
        event = events.decode(message.format, message.kind, message.data)
        if isinstance(event, events.FrameUsed):
            board = Board.from_json(event.board)
            frame = events.Observed(float(event.stamp_s), event.status, event.still, board)
            event = replace(frame, clear=event.clear, reason=event.reason, code=event.code)
            event = with_codes(event)
            recording.readings.setdefault(event.stamp_s, event)
        recording.inputs.append(Input(time_s, message.sequence, event))
    elif topic is topics.STATE:
        start, moves = Position.from_text(message.start), tuple(message.moves)
        recording.scores.append(Score(time_s, message.game_id, start, moves, message.winner))
        recording.states.append(message)
    elif topic is topics.OBSERVATION:
        recording.readings[stamp_to_s(message.header.stamp)] = with_codes(
            messages.observed(message)
        )
    elif topic is topics.VERDICT:
        recording.flaws[stamp_to_s(message.header.stamp)] = message.flaw
    elif topic is topics.MACHINE:
        recording.machine.append((time_s, messages.machine_reported(message)))
    elif values := vision_values(message, contents.namespace):
        recording.vision_changes.append((time_s, values))


def last_game(bag: Bag) -> Game:
    """As game/state last told it. A game with no moves counts only if there is no other."""
    scores = load_recording(bag, list_contents(bag)).scores
    if not scores:
        raise QuoridorError(f"{bag.path} holds no game/state, and so no game.")
    ends = list({score.game_id: score for score in scores}.values())
    score = next((score for score in reversed(ends) if score.moves), ends[-1])
    game = Game(score.start)
    for move in score.moves:
        game.push(move)
    return game
