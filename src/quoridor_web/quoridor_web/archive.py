"""The referee's saved games. People may edit, add or damage these files."""

import os
from collections import Counter
from datetime import date
from http import HTTPStatus
from pathlib import Path
from typing import Any

from quoridor_core import Board, Game, QuoridorError, Record
from quoridor_core.record import MAX_BYTES
from quoridor_core.user_files import read_text
from quoridor_web.refusal import RefusalError

PAGE_SIZE = 20
_MOST_GAMES_A_DAY, _BEST_SHOWN = 1000, 5


class Archive:
    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "games"

    def page(self, skip: int) -> dict[str, Any]:
        """Summaries, newest first."""
        saved = self._saved_s()
        names = sorted(saved, key=lambda name: (saved[name], name), reverse=True)
        games = []
        for name in names[skip : skip + PAGE_SIZE]:
            game = self._read(name)
            summary = {key: game[key] for key in ("name", "tags", "error") if key in game}
            games.append(summary | {"saved_s": saved[name], "plies": len(game.get("moves", ()))})
        return {"games": games, "total": len(names)}

    def today(self) -> dict[str, Any]:
        """The scoreboard: the results, and the visitors who did best."""
        saved = self._saved_s()
        names = [name for name in saved if date.fromtimestamp(saved[name]) == date.today()]
        games = [self._read(name) for name in names[:_MOST_GAMES_A_DAY]]
        games = [g for g in games if g.get("tags", {}).get("Result") in ("red", "blue", "draw")]
        results = Counter(game["tags"]["Result"] for game in games)
        rows = [
            {"name": name, "won": game["tags"]["Result"] == "blue", "plies": len(game["moves"])}
            for game in games
            if (name := game["tags"].get("Blue", "person")) != "person"
        ]
        # The quickest wins, and then those who held out longest.
        rows.sort(key=lambda row: (not row["won"], row["plies"] * (1 if row["won"] else -1)))
        return {result: results[result] for result in ("red", "blue", "draw")} | {
            "best": rows[:_BEST_SHOWN]
        }

    def game(self, name: str) -> dict[str, Any]:
        self.file(name)  # It refuses what is not listed, or is too large.
        try:
            text = read_text(self._folder / name, MAX_BYTES)
        except QuoridorError:
            text = ""  # The game's own error says why.
        return self._read(name) | {"text": text}

    def file(self, name: str) -> bytes:
        """Only a name from the folder's own listing is ever opened."""
        if name not in self._saved_s():
            raise RefusalError(HTTPStatus.NOT_FOUND, "There is no such game.")
        try:
            with open(self._folder / name, "rb") as file:
                data = file.read(MAX_BYTES + 1)
        except OSError as error:
            message = f"Cannot read {name}: {error.strerror}."
            raise RefusalError(HTTPStatus.NOT_FOUND, message) from None
        if len(data) > MAX_BYTES:
            raise RefusalError(HTTPStatus.UNPROCESSABLE_ENTITY, f"{name} is too large for a game.")
        return data

    def _saved_s(self) -> dict[str, float]:
        try:
            with os.scandir(self._folder) as entries:
                return {
                    entry.name: entry.stat().st_mtime
                    for entry in entries
                    if entry.name.endswith(".txt")
                    and entry.name.isprintable()
                    and entry.is_file(follow_symlinks=False)
                }
        except FileNotFoundError:
            return {}
        except OSError as error:
            message = f"Cannot read the folder of games: {error.strerror}."
            raise RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, message) from None

    def _read(self, name: str) -> dict[str, Any]:
        try:
            record = Record.load(self._folder / name)
        except QuoridorError as error:
            return {"name": name, "error": str(error).replace(f"{self._folder}{os.sep}", "")}
        start = record.game.start
        return {
            "name": name,
            "tags": dict(record.tags),
            "position": str(start),
            "first": start.to_move.value,
            "start": Board.of_game(Game(start)).to_json(),
            "walls_left": {"red": start.red_walls_left, "blue": start.blue_walls_left},
            "moves": [str(move) for move in record.game.moves],
        }
