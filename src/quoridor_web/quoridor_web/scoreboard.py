"""A day's results against the robot, and the visitors who did best."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from quoridor_core import Board, Game

_RESULTS = ("red", "blue", "draw")
_BEST_SHOWN = 5
_START = Board.of_game(Game()).to_json()
# A game that goes on after its end was undone has a record for each end: NAME.txt, NAME.2.txt.
_ENDING_OF = re.compile(r"(?P<game>.*?)(?:\.(?P<ending>[0-9]{1,4}))?\.txt")

_Game = dict[str, Any]  # As the archive reads it.


def scoreboard(games: Sequence[_Game]) -> dict[str, Any]:
    counted = _last_endings([game for game in games if _is_against_the_robot(game)])
    results = Counter(game["tags"]["Result"] for game in counted)
    # A game from another position is no measure of anybody.
    rows = sorted((_row(game) for game in counted if game["start"] == _START), key=_rank)
    named = [{key: row[key] for key in ("name", "won", "count")} for row in rows if row["name"]]
    totals = {result: results[result] for result in _RESULTS}
    return totals | {"best": named[:_BEST_SHOWN], "replay": rows[0] if rows else None}


def _is_against_the_robot(game: _Game) -> bool:
    tags = game.get("tags", {})
    return tags.get("Result") in _RESULTS and not tags.keys() & {"RedBy", "Solutions"}


def _last_endings(games: Sequence[_Game]) -> list[_Game]:
    def parts(game: _Game) -> tuple[str, int]:
        name = _ENDING_OF.fullmatch(game["name"])
        assert name
        return name["game"], int(name["ending"] or 1)

    return list({parts(game)[0]: game for game in sorted(games, key=parts)}.values())


def _row(game: _Game) -> dict[str, Any]:
    name, moves = game["tags"].get("Blue", ""), game["moves"]
    return {
        "name": "" if name == "person" else name,
        "won": game["tags"]["Result"] == "blue",
        "count": len(moves[game["first"] == "red" :: 2]),  # The visitor's own moves.
        "first": game["first"],
        "moves": moves,
    }


def _rank(row: dict[str, Any]) -> tuple[bool, int]:
    """The quickest wins, and then those who held out longest."""
    return not row["won"], row["count"] if row["won"] else -row["count"]
