"""A round robin between Python files, and its standings."""

import csv
import io
import subprocess
from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations, islice
from pathlib import Path

from quoridor_core import Colour, Game, Move, QuoridorError
from quoridor_solver.arena.contestant import ContestantError, FileContestant, SilenceError
from quoridor_solver.arena.matches import ALLOWANCE_S, NO_ANSWER, Played, openings, play_game

MOST_ENTRIES = 200
BOTH_FORFEIT = "both_forfeit"
_TRIES_TO_LOAD = 2  # A file that hangs as it loads is waited for only so often.
_COLUMNS = ("rank", "player", "points", "games", "wins", "draws", "losses", "forfeits", "reason")


@dataclass
class Entrant:
    player: FileContestant
    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: Counter[str] = field(default_factory=Counter)  # By the reason.
    _hangs: int = 0

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    def get_ready(self) -> str:
        """Why it cannot play, or nothing."""
        try:
            if self._hangs < _TRIES_TO_LOAD:
                self.player.new_game(0)
                self._hangs = 0
                return ""
        except SilenceError:
            self._hangs += 1
        except ContestantError as error:
            self.player.close(0.0)
            return str(error)
        self.player.close(0.0)
        return f"It did not load in {self.player.start_patience_s:g} s."

    def score(self, played: Played, colour: Colour) -> None:
        if played.winner is colour:
            self.wins += 1
        elif played.winner is None and played.ending != BOTH_FORFEIT:
            self.draws += 1
        else:
            self.losses += 1


def entrants_in(folder: Path) -> list[Entrant]:
    """Files whose names begin with a dot or an underscore are not entries."""
    if not folder.is_dir():
        raise QuoridorError(f"{folder} is not a folder.")
    files = [file for file in sorted(folder.iterdir()) if file.suffix.lower() == ".py"]
    files = [file for file in files if file.is_file() and file.name[0] not in "._"]
    if not 2 <= len(files) <= MOST_ENTRIES:
        raise QuoridorError(
            f"A tournament needs 2 to {MOST_ENTRIES} .py files, and {folder} has {len(files)}."
        )
    entrants = [Entrant(FileContestant(file)) for file in files]
    for entrant in entrants:
        entrant.player.notes = subprocess.DEVNULL
    return entrants


def round_robin(
    entrants: Sequence[Entrant], games: int, movetime_ms: int, seed: int
) -> Generator[tuple[Entrant, Entrant, Played], None, None]:
    """The colours alternate. Each pair plays from the start, and then from the same openings."""
    starts = chain([()], openings(seed))
    schedule = list(islice(((moves, colour) for moves in starts for colour in Colour), games))
    for first, second in combinations(entrants, 2):
        try:
            for opening, colour in schedule:
                yield (
                    first,
                    second,
                    _play({colour: first, colour.other: second}, colour, opening, movetime_ms),
                )
        finally:
            first.player.close(0.0)
            second.player.close(0.0)


def _play(
    sides: dict[Colour, Entrant], first_plays: Colour, opening: tuple[Move, ...], movetime_ms: int
) -> Played:
    excuses = {colour: why for colour, entrant in sides.items() if (why := entrant.get_ready())}
    if excuses:
        winner = next((colour for colour in Colour if colour not in excuses), None)
        ending = NO_ANSWER if winner else BOTH_FORFEIT
        played = Played(Game(), first_plays, winner, ending, " ".join(excuses.values()))
    else:
        players = {colour: entrant.player for colour, entrant in sides.items()}
        go, patience_s = f"go movetime {movetime_ms}", movetime_ms / 1000 + ALLOWANCE_S
        played = play_game(players, first_plays, opening, go, patience_s)
        excuses = (
            {played.winner.other: played.message} if played.winner and played.forfeited else {}
        )
    for colour, entrant in sides.items():
        entrant.score(played, colour)
        entrant.forfeits.update([excuses[colour]] if colour in excuses else [])
    return played


def standings(entrants: Sequence[Entrant]) -> list[dict[str, str]]:
    """Best first. Those with equal points share a rank. The reason is the commonest forfeit's."""
    rows = []
    for each in sorted(entrants, key=lambda entrant: -entrant.points):
        rank = 1 + sum(other.points > each.points for other in entrants)
        tally = each.wins, each.draws, each.losses
        reason = max(each.forfeits, key=each.forfeits.__getitem__, default="")
        cells = (
            rank,
            each.player.name,
            f"{each.points:g}",
            sum(tally),
            *tally,
            each.forfeits.total(),
            reason,
        )
        rows.append(dict(zip(_COLUMNS, map(str, cells), strict=True)))
    return rows


def as_csv(rows: list[dict[str, str]]) -> str:
    """A spreadsheet would run a cell that begins like a formula, so that is marked as text."""
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    for row in rows:
        cells = row.values()
        writer.writerow(f"'{c}" if c.lstrip().startswith(tuple("=+-@")) else c for c in cells)
    return table.getvalue()
