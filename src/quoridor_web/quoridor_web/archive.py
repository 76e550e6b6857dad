"""The referee's saved games. People may edit, add or damage these files."""

import os
import re
from datetime import date
from http import HTTPStatus
from pathlib import Path
from typing import Any

from quoridor_core import Board, Game, QuoridorError, Record
from quoridor_core.record import MAX_BYTES, tags_in
from quoridor_core.user_files import read_text
from quoridor_web.refusal import RefusalError
from quoridor_web.scoreboard import scoreboard

PAGE_SIZE = 20
_MOST_GAMES_A_DAY = 1000


class Archive:
    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "games"

    def page(self, skip: int) -> dict[str, Any]:
        """Summaries, newest first."""
        saved = self._saved_s()
        days = {name: self._day(name, saved[name]) or date.min for name in saved}
        names = sorted(saved, key=lambda name: (days[name], saved[name], name), reverse=True)
        games = []
        for name in names[skip : skip + PAGE_SIZE]:
            game = self._read(name)
            summary = {"saved_s": saved[name], "plies": len(game.get("moves", ()))} | {
                key: value for key, value in game.items() if key in ("name", "tags", "error")
            }
            if days[name] not in (date.min, date.fromtimestamp(saved[name])):
                summary["day"] = str(days[name])  # The file was copied or edited since.
            games.append(summary)
        return {"games": games, "total": len(names)}

    def today(self) -> dict[str, Any]:
        saved = self._saved_s()
        names = [name for name in sorted(saved) if self._day(name, saved[name]) == date.today()]
        return scoreboard([self._read(name) for name in names[-_MOST_GAMES_A_DAY:]])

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
        return {"name": name, "tags": dict(record.tags), **game_values(record.game)}

    def _day(self, name: str, saved_s: float) -> date | None:
        """By the Date tag, as a file's time changes when it is copied. None if that is no date."""
        try:
            written = tags_in(read_text(self._folder / name, MAX_BYTES)).get("Date")
        except QuoridorError:
            written = None
        if not written:
            return date.fromtimestamp(saved_s)
        try:
            return date(*map(int, re.findall(r"[0-9]{1,4}", written)[:3]))
        except (TypeError, ValueError):
            return None


def game_values(game: Game) -> dict[str, Any]:
    start = game.start
    return {
        "position": str(start),
        "first": start.to_move.value,
        "start": Board.of_game(Game(start)).to_json(),
        "walls_left": {"red": start.red_walls_left, "blue": start.blue_walls_left},
        "moves": [str(move) for move in game.moves],
        "positions": [str(position) for position in game.positions],
    }
