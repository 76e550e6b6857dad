"""All that must survive a crash. It changes only by journal entries, so resuming is replaying."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from quoridor_core import (
    LEVELS,
    Board,
    Colour,
    Ending,
    Game,
    Move,
    Outcome,
    Place,
    Position,
    QuoridorError,
    Record,
    parse_move,
    parse_place,
)

ROBOT, PERSON = Colour.RED, Colour.BLUE


@dataclass(frozen=True)
class Attempt:
    source: Place
    walls_in_rack: int  # Just before it, to tell a missed wall from a lost one.


@dataclass(frozen=True)
class Options:
    """The players' choices. They outlive a restart unless the parameters have changed since."""

    level: str = "medium"
    first: str = PERSON.value
    level_parameter: str = ""
    first_parameter: str = ""

    def __post_init__(self) -> None:
        if self.level not in LEVELS or self.first not in (ROBOT, PERSON):
            raise ValueError(self)


@dataclass
class Match:
    game_id: str = ""
    number: int = 0
    options: Options = field(default_factory=Options)
    game: Game = field(default_factory=Game)
    begun: bool = False  # The table has been seen in the starting position.
    restoring: bool = False  # After an undo, until the table matches.
    resigned: bool = False
    plan: Move | None = None
    attempts: list[Attempt] = field(default_factory=list)
    outcome: Outcome | None = None
    board: Board = field(default_factory=Board)  # The game's position, as it should look.

    def apply(self, entry: Mapping[str, Any]) -> None:
        """An entry that does not fit raises QuoridorError, and changes nothing."""
        try:
            self._apply(entry)
        except (KeyError, TypeError, ValueError, AttributeError):
            raise QuoridorError(f"This is not a journal entry: {str(entry)[:60]}") from None
        self.outcome = Outcome(ROBOT, Ending.RESIGNATION) if self.resigned else self.game.outcome()
        self.board = Board.of_game(self.game)

    def _apply(self, entry: Mapping[str, Any]) -> None:
        kind = entry["type"]
        if kind == "game":
            game, options = Game(Position.from_text(entry["start"])), Options(**entry["options"])
            self.game_id, self.number, self.options = entry["id"], int(entry["number"]), options
            self.game, self.begun, self.restoring, self.resigned = game, False, False, False
        elif not self.game_id:
            raise KeyError(kind)
        elif kind == "begin":
            self.game, self.begun = Game(Position.from_text(entry["start"])), True
        elif kind == "move":
            self.game.push(entry["move"])
        elif kind == "plan":
            self.game.position.play(entry["move"])
            self.plan = parse_move(entry["move"])
        elif kind == "carry":
            attempt = Attempt(parse_place(entry["source"]), int(entry["rack"]))
            kept = self.attempts[:-1] if entry.get("again") else self.attempts
            self.attempts = [*kept, attempt]
        elif kind == "undo":
            self.game = Game(self.game.start, self.game.moves[: entry["keep"]])
            self.restoring, self.resigned = True, False
        elif kind == "restored":
            self.restoring = False
        elif kind == "resign":
            self.restoring, self.resigned = False, True
        elif kind == "options":
            self.options = Options(**entry["options"])
        else:
            raise KeyError(kind)
        if kind in ("game", "begin", "move", "undo", "resign"):
            self.plan, self.attempts = None, []

    def record(self) -> Record:
        tags = {"Red": f"robot ({self.options.level})", "Blue": "person", "Result": "unfinished"}
        if self.outcome:
            tags |= {"Result": self.outcome.winner or "draw", "Ending": self.outcome.ending}
        return Record(self.game, tags)
