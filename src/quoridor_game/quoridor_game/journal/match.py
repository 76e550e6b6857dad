"""All that must survive a crash. It follows from the journal, so resuming is replaying."""

from __future__ import annotations

import copy
from dataclasses import dataclass, field, replace
from functools import cached_property

from quoridor_core import Board, Colour, Ending, Game, Move, Outcome, QuoridorError, Record
from quoridor_game.journal import entries
from quoridor_game.journal.entries import Attempt, Entry, Options

ROBOT, PERSON = Colour.RED, Colour.BLUE


@dataclass(frozen=True)
class Match:
    game_id: str = ""
    number: int = 0
    options: Options = field(default_factory=Options)
    game: Game = field(default_factory=Game)
    begun: bool = False  # The table has been seen in the starting position.
    restoring: bool = False  # After an undo, until the table matches.
    resigned: bool = False
    plan: Move | None = None
    attempts: tuple[Attempt, ...] = ()

    @cached_property
    def outcome(self) -> Outcome | None:
        return Outcome(ROBOT, Ending.RESIGNATION) if self.resigned else self.game.outcome()

    @cached_property
    def board(self) -> Board:
        """The game's position, as it should look."""
        return Board.of_game(self.game)

    def after(self, entry: Entry) -> Match:
        """An entry that does not fit raises QuoridorError."""
        if not self.game_id and not isinstance(entry, entries.NewGame):
            raise QuoridorError("A journal begins with a game.")
        afresh = replace(self, plan=None, attempts=())
        match entry:
            case entries.NewGame():
                return Match(entry.id, entry.number, entry.options, Game(entry.start))
            case entries.Begun():
                return replace(afresh, game=Game(entry.start), begun=True)
            case entries.Moved():
                game = copy.copy(self.game)
                game.push(entry.move)
                return replace(afresh, game=game)
            case entries.Chosen():
                self.game.position.play(entry.move)
                return replace(self, plan=entry.move)
            case entries.Attempt():
                kept = self.attempts[:-1] if entry.again else self.attempts
                return replace(self, attempts=(*kept, replace(entry, again=False)))
            case entries.Undone():
                game = Game(self.game.start, self.game.moves[: entry.keep])
                return replace(afresh, game=game, restoring=True, resigned=False)
            case entries.Restored():
                return replace(self, restoring=False)
            case entries.Resigned():
                return replace(afresh, restoring=False, resigned=True)
            case entries.OptionsChanged():
                return replace(self, options=entry.options)

    def record(self) -> Record:
        tags = {"Red": f"robot ({self.options.level})", "Blue": "person", "Result": "unfinished"}
        if self.outcome:
            tags |= {"Result": self.outcome.winner or "draw", "Ending": self.outcome.ending}
        return Record(self.game, tags)
