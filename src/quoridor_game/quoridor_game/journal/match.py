"""All that must survive a crash. It follows from the journal, so resuming is replaying."""

from __future__ import annotations

import copy
from dataclasses import dataclass, field, replace
from functools import cached_property

from quoridor_core import Board, Colour, Ending, Game, Move, Outcome, QuoridorError, Record
from quoridor_game.journal import entries
from quoridor_game.journal.entries import Attempt, Entry, Options

ROBOT, PERSON = Colour.RED, Colour.BLUE
START = Board.of_game(Game())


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
    player: str = ""
    # The ply and the level of each of the robot's choices.
    levels: tuple[tuple[int, str], ...] = ()
    endings_undone: int = 0  # Each has a record of its own, which no later one replaces.

    @property
    def record_name(self) -> str:
        return f"{self.game_id}.{self.endings_undone + 1}" if self.endings_undone else self.game_id

    @cached_property
    def outcome(self) -> Outcome | None:
        return Outcome(ROBOT, Ending.RESIGNATION) if self.resigned else self.game.outcome()

    @cached_property
    def board(self) -> Board:
        """The game's position, as it should look."""
        return Board.of_game(self.game)

    @property
    def persons_plies(self) -> list[int]:
        return [n for n, before in enumerate(self.game.positions[:-1]) if before.to_move is PERSON]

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
                level = len(self.game.moves), self.options.level
                return replace(self, plan=entry.move, levels=(*self.levels, level))
            case entries.Attempt():
                kept = self.attempts[:-1] if entry.again else self.attempts
                return replace(self, attempts=(*kept, replace(entry, again=False)))
            case entries.Undone():
                return replace(
                    afresh,
                    game=Game(self.game.start, self.game.moves[: entry.keep]),
                    restoring=True,
                    resigned=False,
                    levels=tuple(level for level in self.levels if level[0] < entry.keep),
                    endings_undone=self.endings_undone + bool(self.game.outcome()),
                )
            case entries.Restored():
                return replace(self, restoring=False)
            case entries.Resigned():
                return replace(afresh, restoring=False, resigned=True)
            case entries.Named():
                return replace(self, player=entry.player)
            case entries.OptionsChanged():
                return replace(self, options=entry.options)

    def record(self, unless_over: str = "unfinished") -> Record:
        played = dict.fromkeys(level for ply, level in self.levels if ply < len(self.game.moves))
        robot = f"robot ({', '.join(played) or self.options.level})"
        tags = {"Red": robot, "Blue": self.player or "person", "Result": unless_over}
        if self.outcome:
            tags |= {"Result": self.outcome.winner or "draw", "Ending": self.outcome.ending}
        return Record(self.game, tags)
