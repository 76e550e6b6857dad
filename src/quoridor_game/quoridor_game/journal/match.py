"""All that must survive a crash. It follows from the journal, so resuming is replaying."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from quoridor_core import (
    Board,
    Colour,
    Ending,
    Game,
    Move,
    Outcome,
    Position,
    QuoridorError,
    Record,
    Wall,
)
from quoridor_core.notation import WALLS_EACH
from quoridor_game.journal import entries
from quoridor_game.journal.entries import Attempt, Entry, Options

ROBOT, PERSON = Colour.RED, Colour.BLUE
START = Board.of_game(Game())
# Why a game is given up. The values are GameDetails'.
LEFT_ALONE, NEW_GAME, PIECES_RESET = "left_alone", "new_game", "pieces_reset"


@dataclass(frozen=True)
class Result:
    """How a game ended, or was given up."""

    result: str
    ending: str
    red: str
    names: Mapping[Colour, str]
    record_name: str  # Empty if it had no move.


@dataclass(frozen=True)
class Match:
    game_id: str = ""
    number: int = 0
    options: Options = field(default_factory=Options)
    game: Game = field(default_factory=Game)
    red: str = "engine"  # Who chooses red's moves in this game.
    solutions: tuple[str, ...] = ()  # It is a puzzle, and these first moves win it.
    begun: bool = False  # The table has been seen in the starting position.
    restoring: bool = False  # After an undo, until the table matches.
    resigned: Colour | None = None
    plan: Move | None = None
    attempts: tuple[Attempt, ...] = ()
    names: Mapping[Colour, str] = field(default_factory=dict)
    next_names: Mapping[Colour, str] = field(default_factory=dict)
    # The ply and the level of each of the robot's choices.
    levels: tuple[tuple[int, str], ...] = ()
    endings_undone: int = 0  # Each has a record of its own, which no later one replaces.
    previous: Result | None = None  # Until this game has a move. A restart forgets it.

    @property
    def record_name(self) -> str:
        return f"{self.game_id}.{self.endings_undone + 1}" if self.endings_undone else self.game_id

    @cached_property
    def outcome(self) -> Outcome | None:
        if self.resigned:
            return Outcome(self.resigned.other, Ending.RESIGNATION)
        return self.game.outcome()

    @cached_property
    def board(self) -> Board:
        """The game's position, as it should look."""
        board = Board.of_game(self.game)
        if not self.solutions:
            return board
        return replace(board, walls={**board.walls, **_dealt_out(self.game.start)})

    @property
    def level(self) -> str:
        """A puzzle is defended as well as it can be."""
        return "max" if self.solutions else self.options.level

    @property
    def has_two_people(self) -> bool:
        """Both move their own pieces."""
        return self.red == "person"

    def is_by_hand(self, colour: Colour) -> bool:
        return colour is PERSON or self.has_two_people

    @property
    def persons_plies(self) -> list[int]:
        before = self.game.positions[:-1]
        return [n for n, position in enumerate(before) if self.is_by_hand(position.to_move)]

    @property
    def latest_result(self) -> Result | None:
        return self._result() if self.outcome else self.previous

    def after(self, entry: Entry) -> Match:
        """An entry that does not fit raises QuoridorError."""
        if not self.game_id and not isinstance(entry, entries.NewGame):
            raise QuoridorError("A journal begins with a game.")
        afresh = replace(self, plan=None, attempts=())
        match entry:
            case entries.NewGame():
                return self._followed_by(entry)
            case entries.Begun():
                return replace(afresh, game=Game(entry.start), begun=True)
            case entries.Moved():
                game = copy.copy(self.game)
                game.push(entry.move)
                by_hand = self.is_by_hand(self.game.position.to_move)
                return replace(afresh, game=game, previous=None if by_hand else self.previous)
            case entries.Chosen():
                self.game.position.play(entry.move)
                level = len(self.game.moves), self.level
                return replace(self, plan=entry.move, levels=(*self.levels, level))
            case entries.Attempt():
                kept = self.attempts[:-1] if entry.again else self.attempts
                return replace(self, attempts=(*kept, replace(entry, again=False)))
            case entries.Undone():
                return replace(
                    afresh,
                    game=Game(self.game.start, self.game.moves[: entry.keep]),
                    restoring=True,
                    resigned=None,
                    levels=tuple(level for level in self.levels if level[0] < entry.keep),
                    endings_undone=self.endings_undone + bool(self.game.outcome()),
                )
            case entries.Restored():
                return replace(self, restoring=False)
            case entries.Resigned():
                return replace(afresh, restoring=False, resigned=entry.colour)
            case entries.Named(for_next_game=True):
                return replace(self, next_names={**self.next_names, entry.colour: entry.player})
            case entries.Named():
                return replace(self, names={**self.names, entry.colour: entry.player})
            case entries.OptionsChanged():
                return replace(self, options=entry.options)

    def record(self, unless_over: str = "unfinished") -> Record:
        played = dict.fromkeys(level for ply, level in self.levels if ply < len(self.game.moves))
        tags = {
            "Red": f"robot ({', '.join(played) or self.level})",
            "Blue": self.names.get(PERSON) or "person",
            "Result": unless_over,
        }
        if self.outcome:
            tags |= {"Result": self.outcome.winner or "draw", "Ending": self.outcome.ending}
        if self.red != "engine":
            tags |= {"Red": self.names.get(ROBOT) or "person", "RedBy": self.red}
        if self.solutions:
            tags["Solutions"] = " ".join(self.solutions)
        return Record(self.game, tags)

    def _followed_by(self, entry: entries.NewGame) -> Match:
        was_played = self.outcome or self.persons_plies
        return Match(
            entry.id,
            entry.number,
            entry.options,
            Game(entry.start),
            red="engine" if entry.solutions else entry.options.red,
            solutions=tuple(entry.solutions.split()),
            names={ROBOT: entry.red_name, PERSON: entry.blue_name},
            previous=self._result(entry.cause) if was_played else self.previous,
        )

    def _result(self, cause: str = "") -> Result:
        result, ending = result_when_given_up(cause), cause
        if self.outcome:
            result, ending = str(self.outcome.winner or "draw"), self.outcome.ending.value
        record_name = self.record_name if self.game.moves else ""
        return Result(result, ending, self.red, self.names, record_name)


def result_when_given_up(cause: str) -> str:
    """The Result tag of a game that is given up."""
    return "abandoned" if cause == LEFT_ALONE else "unfinished"


def _dealt_out(start: Position) -> dict[Wall, str]:
    """A puzzle's walls by the rack that they come from, so that each keeps what it should."""
    walls = sorted(start.walls, key=lambda wall: (wall.column, wall))
    reds = WALLS_EACH - start.red_walls_left
    return {wall: (ROBOT if n < reds else PERSON).value for n, wall in enumerate(walls)}
