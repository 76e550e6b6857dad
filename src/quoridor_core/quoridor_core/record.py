"""Game records: tags, then moves. The reader takes them as people type them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from quoridor_core.dialects import OTHERS, OURS, Dialect, dialect_named
from quoridor_core.errors import QuoridorError, RecordError
from quoridor_core.game import Game
from quoridor_core.notation import Colour, parse_colour, quoted
from quoridor_core.position import Position
from quoridor_core.user_files import read_text

FORMAT = 1
NOTATION = OURS.name
MAX_BYTES = 256 * 1024

_GAME_TAGS = ("Format", "Notation", "First", "Position")
_MAX_POSITION_CHARACTERS = 400  # Twenty walls take 40, and a position's reader is not linear.
_Tags = Mapping[str, tuple[int, str]]  # Each value with its line, as for the words.
_Words = Sequence[tuple[int, str]]
_POSITION_ALONE = re.compile(r"\ufeff?\s*+((?:[a-z0-9\s]*+/){4}\s*+[12])\s*+", re.IGNORECASE)
_FLAGS = re.IGNORECASE | re.MULTILINE | re.VERBOSE
# Reading takes linear time. So whatever may be long is possessive, and whatever looks far ahead
# either takes all that it saw or ends the reading with an error.
_TOKEN = re.compile(
    rf"""
      \[ [ \t]*+ (?P<tag>[a-z]\w*+) [ \t:=]*+
        (?P<value> "(?:[^"\\\n]|\\.)*+" [ \t]*+ | [^]\n]*+ ) \]
    | ^ [ \t]*+ (?P<plain_tag>{"|".join(_GAME_TAGS)}|red|blue|date|result|ending)
        [ \t]*+ [:=] (?P<plain_value>[^\n\#]*+)
    | \{{ [^}}]*+ \}} | \( [^)]*+ \) | (?:\#|//) [^\n]*+
    | (?P<unclosed> [{{(\[] )
    # A semicolon separates moves when moves follow it, and otherwise starts a comment.
    | (?<=\S) ; (?= [ \t;"]{{0,40}}+ [a-z]{{0,2}} \d )
    | (?P<semicolon> ; )
    | \n | [^\S\n]++ | [,|"'\u200b\ufeff]
    | (?:1-0|0-1|1/2-1/2|\*) (?!\S)
    | \d++ (?: [.):]++ | (?![\w/-]) ) | \.++ | \u2026
    | (?P<word> (?: [^\s,;|"'{{(\#/] | /(?!/) )++ )
    """,
    _FLAGS,
)
_ONLY_MOVES = re.compile(
    r"(?: [ \t,;] | (?: [hv]?[a-i][1-9][hv]?[!?]* | \d++[.):]* ) (?!\w) )*+ $", _FLAGS
)


@dataclass(frozen=True)
class Record:
    """A game with its descriptive tags, such as Red, Blue, Date and Result."""

    game: Game
    tags: Mapping[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        start = self.game.start
        tags = {"Format": str(FORMAT), "Notation": NOTATION, "First": start.to_move.value}
        if start != Position(to_move=start.to_move):
            tags["Position"] = str(start)
        tags |= {name: value for name, value in self.tags.items() if name not in _GAME_TAGS}
        lines = [f'[{name} "{_escaped(value)}"]' for name, value in tags.items()] + [""]
        moves = [str(move) for move in self.game.moves]
        lines += [
            f"{at // 2 + 1}. {' '.join(moves[at : at + 2])}" for at in range(0, len(moves), 2)
        ]
        return "\n".join(lines) + "\n"

    @staticmethod
    def load(path: Path | str) -> Record:
        try:
            text = read_text(path, MAX_BYTES)
        except QuoridorError as error:
            raise RecordError(str(error)) from None
        try:
            return Record.from_text(text)
        except RecordError as error:
            raise RecordError(f"{path}: {error}") from None

    @staticmethod
    def from_text(text: str) -> Record:
        if len(text) > MAX_BYTES:
            raise RecordError(f"it is larger than {MAX_BYTES // 1024} KiB, the limit for a record.")
        tags: dict[str, tuple[int, str]] = {}
        words: list[tuple[int, str]] = []
        if position := _POSITION_ALONE.fullmatch(text):
            tags["Position"], text = (1, position[1]), ""
        for line, token in _tokens(text):
            if token["unclosed"]:
                what = "tag" if token["unclosed"] == "[" else "comment"
                raise RecordError(f"line {line}: this {what} is never closed.")
            if token["word"]:
                words.append((line, token["word"].rstrip("!?.") or token["word"]))
            elif name := _tag_name(token):
                if name in tags:
                    raise RecordError(f"line {line}: a second {name} tag; a file holds one game.")
                tags[name] = line, _tag_value(token)
        if not tags and not words:
            raise RecordError("there is no game in it.")
        dialect, start = _start(tags)
        try:
            game = _played(start, dialect, words)
        except RecordError as error:
            raise RecordError(" ".join([str(error), *_other_readings(tags, words)])) from None
        return Record(game, {n: value for n, (_, value) in tags.items() if n not in _GAME_TAGS})


def tags_in(text: str) -> dict[str, str]:
    """Quickly, since the moves are not played. It takes any text."""
    tokens = takewhile(lambda token: not token["unclosed"], (token for _, token in _tokens(text)))
    return {_tag_name(token): _tag_value(token) for token in tokens if _tag_name(token)}


def _tag_name(token: re.Match[str]) -> str:
    name = token["tag"] or token["plain_tag"] or ""
    return name.title() if name.islower() or name.isupper() else name


def _tag_value(token: re.Match[str]) -> str:
    return _unescaped(token["value"] or token["plain_value"] or "")


def _played(start: Position, dialect: Dialect, words: _Words) -> Game:
    game = Game(start)
    for ply, (line, word) in enumerate(words):
        try:
            game.push(dialect.to_ours(word))
        except QuoridorError as error:
            where = f"line {line}, move {ply // 2 + 1} ({game.position.to_move}, {word[:20]})"
            raise RecordError(f"{where}: {error}") from None
    return game


def _other_readings(tags: _Tags, words: _Words) -> Iterator[str]:
    for other in (OURS, *OTHERS):
        with suppress(RecordError):
            dialect, start = _start({**tags, "Notation": (0, other.name)})
            _played(start, dialect, words)
            yield f'It would be a legal game with the tag [Notation "{other.name}"].'


def _tokens(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    line, at, only_moves_to = 1, 0, 0
    while token := _TOKEN.match(text, at):
        yield line, token
        line, at = line + token[0].count("\n"), token.end()
        if token["semicolon"] and at > only_moves_to:
            if moves := _ONLY_MOVES.match(text, at):
                only_moves_to = moves.end()
            else:
                at = end if (end := text.find("\n", at)) >= 0 else len(text)


def _escaped(value: str) -> str:
    return re.sub(r'["\\]', r"\\\g<0>", " ".join(value.split()))


def _unescaped(value: str) -> str:
    value = value.strip()
    if len(value) > 1 and value[0] in "\"'\u201c" and value[-1] in "\"'\u201d":
        return re.sub(r"\\(.)", r"\1", value[1:-1])
    return value


def _start(tags: _Tags) -> tuple[Dialect, Position]:
    dialect, start = OURS, Position()
    for name in ("Format", "Notation", "Position", "First"):
        if name not in tags:
            continue
        line, value = tags[name]
        try:
            if name == "Format" and value.strip() != str(FORMAT):
                raise RecordError(f"format {quoted(value)} is not one that this release reads.")
            if name == "Notation":
                dialect = dialect_named(value)
                start = Position(to_move=dialect.first or Colour.RED)
            elif name == "Position":
                start = _position(value, dialect)
            elif name == "First" and "Position" not in tags and not dialect.first:
                start = Position(to_move=parse_colour(value))
            elif name == "First" and parse_colour(value) != start.to_move:
                source = dialect.name if dialect.first else "Position"
                raise RecordError(f"First is {value}, but {source} has {start.to_move} to move.")
        except QuoridorError as error:
            raise RecordError(f"line {line}: {error}") from None
    return dialect, start


def _position(text: str, dialect: Dialect) -> Position:
    if dialect is not OURS:
        raise RecordError(f"a Position can be read only in '{NOTATION}', not in {dialect.name}.")
    if len("".join(text.split())) > _MAX_POSITION_CHARACTERS:
        raise RecordError(f"{quoted(text)} is too long for a position.")
    return Position.from_text(text)
