"""The notations that other programs write. A record is never read in one that it does not name."""

from __future__ import annotations

import re
from dataclasses import dataclass

from quoridor_core.errors import NotationError
from quoridor_core.notation import Colour, quoted

_DIRECTION_FIRST = re.compile(r"([hv])([a-z]\d+)")
_WALL = re.compile(r"([a-z])(\d{1,2})([hv])")


@dataclass(frozen=True)
class Dialect:
    name: str
    first: Colour | None = None  # Who starts, where the notation says so.
    wall_rank_shift: int = 0

    def to_ours(self, word: str) -> str:
        """barricade.gg's `hd3` can mean nothing but `d3h`, so that needs no tag."""
        if not self.wall_rank_shift:
            turned = _DIRECTION_FIRST.fullmatch(word.lower())
            return turned[2] + turned[1] if turned else word
        if not (wall := _WALL.fullmatch(word.lower())):
            return word
        if not ("a" <= wall[1] <= "h" and 1 <= (rank := int(wall[2]) - self.wall_rank_shift) <= 8):
            raise NotationError(f"{quoted(word)} is off the board: {self.name}'s run a2 to h9.")
        return f"{wall[1]}{rank}{wall[3]}"


OURS = Dialect("modern algebraic")
OTHERS = (Dialect("Glendenning", first=Colour.BLUE), Dialect("Ishtar", wall_rank_shift=1))
_BY_NAME = {dialect.name.lower(): dialect for dialect in (OURS, *OTHERS)}
_BY_NAME |= {"barricade": OURS, "barricade gg": OURS}


def dialect_named(text: str) -> Dialect:
    if dialect := _BY_NAME.get(" ".join(re.findall(r"[a-z]+", text.lower()))):
        return dialect
    raise NotationError(
        f"the notation is {quoted(text)}, and only '{OURS.name}', 'Glendenning', 'Ishtar' and "
        "'barricade.gg' can be read."
    )
