"""How near the measured places are to the truth, and to each other."""

import math
from collections.abc import Iterable, Iterator

from quoridor_benchmarks.vision.retouch import CHANGES
from quoridor_benchmarks.vision.trials import Trial, rendered
from quoridor_core import RackSlot, Square
from quoridor_sim.scene import Kind
from quoridor_vision import Status, read_board

_WARPS = [name for name in CHANGES if name.startswith(("turned", "camera", "640", "12 "))]


def rendered_errors_mm(seeds: Iterable[int]) -> Iterator[tuple[Kind, float]]:
    """For each piece on the board, in the pictures that are read as ok."""
    for seed in seeds:
        trial = rendered(seed)
        reading = read_board(trial.image)
        for found in reading.placements if reading.status is Status.OK else ():
            kind = Kind.PAWN if isinstance(found.place, Square) else Kind.WALL
            if not isinstance(found.place, RackSlot):
                alike = (piece for piece in trial.pieces if piece.kind is kind)
                yield kind, min(math.dist(found.at, (p.x_mm, p.y_mm)) for p in alike)


def photo_errors_mm(photos: Iterable[Trial]) -> Iterator[tuple[Kind, float]]:
    """From where each piece is in the plain photo, when that is turned, scaled or keystoned."""
    for photo in photos:
        plain = {found.place: found.at for found in read_board(photo.image).placements}
        for name in _WARPS:
            for found in read_board(CHANGES[name](photo.image)).placements:
                if found.place in plain and not isinstance(found.place, RackSlot):
                    kind = Kind.PAWN if isinstance(found.place, Square) else Kind.WALL
                    yield kind, math.dist(found.at, plain[found.place])
