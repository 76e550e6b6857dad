"""Players' names: what is one, and which game it belongs to."""

from __future__ import annotations

import unicodedata

from quoridor_core import Colour
from quoridor_game.commands import Command, Note
from quoridor_game.journal.entries import Named
from quoridor_game.journal.match import Match
from quoridor_game.referee import requests
from quoridor_game.wording.sentence import RefusalError, say

_LONGEST = 24  # In characters as people count them.
_MOST_CODE_POINTS = 200
_JOINER = "\N{ZERO WIDTH JOINER}"
# Phones and word processors leave these in what is pasted. Some would turn other text round.
_UNSEEN = dict.fromkeys(
    [0xAD, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), 0x2060, *range(0x2066, 0x206A), 0xFEFF]
)


def cleaned(text: str) -> str:
    """Raises RefusalError."""
    name = " ".join(unicodedata.normalize("NFC", text.translate(_UNSEEN)).split())
    has_controls = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)
    is_blank = bool(text) and not _length(name.replace(" ", ""))
    if has_controls or is_blank or _length(name) > _LONGEST or len(name) > _MOST_CODE_POINTS:
        raise RefusalError(say("A name has up to {count} plain characters.", count=_LONGEST))
    return name


def give(match: Match, text: str, colour: Colour, for_next_game: bool) -> list[Command]:
    named = Named(cleaned(text), colour, for_next_game)
    names = match.next_names if for_next_game else match.names
    commands: list[Command] = [Note(named)] if named.player != names.get(colour, "") else []
    if for_next_game:
        return [*commands, requests.done(say("Noted, for the next game."))]
    if commands and match.outcome:
        commands += requests.save(match.after(named))
    return [*commands, requests.done(say("Noted."))]


def forget_unused(match: Match) -> list[Command]:
    """Whoever gave them has left without playing."""
    unused = {} if match.persons_plies or match.outcome else match.names
    return [
        *(Note(Named("", colour)) for colour, name in unused.items() if name),
        *(Note(Named("", colour, True)) for colour, name in match.next_names.items() if name),
    ]


def _length(name: str) -> int:
    """Accents, joiners, skin tones and the later parts of a joined emoji add nothing."""
    return sum(
        unicodedata.category(letter) not in ("Mn", "Mc", "Me", "Cf", "Sk") and before != _JOINER
        for before, letter in zip(f" {name}", name, strict=False)
    )
