"""Photos of the printed kit, with known answers."""

import random
from dataclasses import replace

import numpy as np

from quoridor_benchmarks.vision.retouch import covered
from quoridor_benchmarks.vision.trials import Trial
from quoridor_core import SQUARES, geometry
from quoridor_sim.random_tables import MISHAPS, random_board, stand
from quoridor_sim.render import (
    ROOMS,
    Renderer,
    RoomCamera,
    random_light,
    random_print,
    random_view,
)
from quoridor_sim.scene import Kind, Piece, Scene

PIECES = ("standing", "flat", "tall")
_MOST_SLANT_DEG, _LEAST_UP_MM = 35.0, 300.0
_ASKEW_DEG, _ASIDE_MM = 3.0, 1.5  # No groove holds a wall straight on paper.


def photographed(seed: int, pieces: str, mishap: str | None = None) -> Trial:
    """A random print, position, camera, light and room, perhaps with one of the SPOILERS."""
    rng = random.Random(f"{seed} {pieces}")
    board, printed = random_board(rng), random_print(rng, pieces)
    view = random_view(rng, most_slant_deg=_MOST_SLANT_DEG, least_up_mm=_LEAST_UP_MM)
    scene = Scene(tuple(_on_paper(piece, rng) for piece in stand(board, rng).pieces))
    if mishap:
        scene = KIT_MISHAPS.get(mishap, lambda scene, _: scene)(scene, rng)
    light = replace(
        random_light(rng), red=printed.colour("red"), blue=printed.colour("blue"), mirror=0
    )
    picture = Renderer(view, light, printed=printed).render(scene)
    if mishap == "sleeve":
        x_mm, y_mm = geometry.centre(rng.choice(SQUARES))
        at, right, up = view.project(np.array([x_mm, y_mm, 0]) + np.eye(3, k=-1))
        picture = covered(
            picture, mishap, at, np.sqrt(abs(np.linalg.det([right - at, up - at]))), rng
        )
    room = RoomCamera(ROOMS[rng.choice(list(ROOMS))], seed)
    frame = room.frame(picture, rng.uniform(0, 100))
    return Trial(f"seed {seed}", frame, None if mishap else board, scene.pieces)


def _on_paper(piece: Piece, rng: random.Random) -> Piece:
    if piece.kind is Kind.PAWN:
        return replace(piece, angle_deg=rng.uniform(0, 90))
    aside_mm, along_y = rng.uniform(-_ASIDE_MM, _ASIDE_MM), bool(piece.angle_deg)
    return replace(
        piece,
        x_mm=piece.x_mm + aside_mm * along_y,
        y_mm=piece.y_mm + aside_mm * (not along_y),
        angle_deg=piece.angle_deg + rng.triangular(-_ASKEW_DEG, _ASKEW_DEG),
        lean_deg=0.0,
    )


def _wall_across_the_squares(scene: Scene, rng: random.Random) -> Scene:
    """On paper, one that lies along a groove is simply a wall there."""
    *others, wall = MISHAPS["flat wall"](scene, rng).pieces
    return Scene((*others, replace(wall, angle_deg=rng.choice((-1, 1)) * rng.uniform(20, 70))))


KIT_MISHAPS = {name: MISHAPS[name] for name in ("arm", "straddling pawn")}
KIT_MISHAPS["stray wall"] = _wall_across_the_squares
SPOILERS = (*KIT_MISHAPS, "sleeve")
