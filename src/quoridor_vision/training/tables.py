"""Simulated machines in the guard's view, rendered once and kept in layers, with no light on them.

Rendering is slow, so the examples are put together from these layers.
"""

import random
from dataclasses import dataclass, replace

import cv2
import numpy as np

from quoridor_core import geometry
from quoridor_sim.random_tables import MISHAPS, random_board, stand
from quoridor_sim.render import Gantry, Light, Renderer, View, bumped, random_gantry, random_light
from quoridor_sim.render.canvas import Canvas
from quoridor_sim.render.light import Bgr
from quoridor_sim.render.pieces import draw_piece, shape_mm
from quoridor_sim.render.view import random_view
from quoridor_sim.scene import GantryPose, Kind, Piece, Scene
from quoridor_vision.arrays import Floats, Image
from quoridor_vision.guard.gantry_looks import GantryLooks, Outline
from quoridor_vision.guard.view import PIXELS_MM, Picture, to_cells, to_mask

_FRAME = (800, 450)
_ARRANGEMENTS, _POSES = 3, 8
_SWEPT_MM = [(x, y) for x in (12, 102, 162, 252) for y in (12, 102, 162, 252)]


@dataclass(frozen=True)
class Arrangement:
    image: Image
    pieces: Image  # How much of each pixel they cover, out of 255.


@dataclass(frozen=True)
class GantryLayer:
    image: Image  # On black.
    cover: Image
    outline: Image  # Where a sweep would expect it.
    place_mm: tuple[float, float]


@dataclass(frozen=True)
class Table:
    seen: Image
    arrangements: list[Arrangement]
    knocked: Image  # The first arrangement, after a knock to the camera and in other light.
    knocked_seen: Image
    gantries: list[GantryLayer]


class _Camera:
    def __init__(self, view: View) -> None:
        self.view = view
        pixels = view.project(np.dstack([PIXELS_MM, np.zeros(PIXELS_MM.shape[:2])]))
        self._map = ((pixels + 0.5) / 2 - 0.5).astype(np.float32)
        self.seen: Image = cv2.inRange(pixels, (1, 1), (view.width - 2, view.height - 2))

    def from_above(self, frame: Image) -> Image:
        half = cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return cv2.remap(half, self._map, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)

    def canvas(self, level: int = 0) -> Canvas:
        return Canvas(np.full((self.view.height, self.view.width, 3), level, np.uint8), self.view)


def random_table(seed: str) -> Table:
    rng = random.Random(seed)
    view = _any_view(rng)
    light = _repainted(_unlit(rng), rng)
    camera, renderer = _Camera(view), Renderer(view, light)
    scenes = [_any_pieces(rng) for _ in range(_ARRANGEMENTS)]
    scenes[1] = _with_a_piece_moved(scenes[0], scenes[2], rng)
    arrangements = [
        Arrangement(camera.from_above(renderer.render(scene)), _cover(camera, scene))
        for scene in scenes
    ]
    other = _unlit(rng)
    light_later = replace(light, lamp_slope=other.lamp_slope, piece_shadow=other.piece_shadow)
    knocked = _Camera(bumped(view, rng) if rng.random() < 0.6 else view)
    image = knocked.from_above(Renderer(knocked.view, light_later).render(scenes[0]))
    gantry = random_gantry(rng, light.red, light.blue) if rng.random() < 0.85 else Gantry()
    return Table(
        camera.seen, arrangements, image, knocked.seen, _layers(camera, gantry, light, rng)
    )


def _any_view(rng: random.Random) -> View:
    if rng.random() < 0.2:
        return random_view(rng, *_FRAME)
    camera_mm = 142 + rng.uniform(-30, 30), 75 + rng.uniform(-30, 60), rng.uniform(420, 780)
    return bumped(View(*_FRAME, camera_mm=camera_mm), rng)


def _unlit(rng: random.Random) -> Light:
    """Only what differs from one piece to the next: their shadows and their reflections."""
    even = replace(random_light(rng), exposure=1.0, cast=(1.0, 1.0, 1.0), vignette=0.0, shadow=0.0)
    return replace(even, blur_px=0.0, noise=0.0, jpeg_quality=None)


def _repainted(light: Light, rng: random.Random) -> Light:
    def vivid() -> Bgr:
        hsv = np.array([[[rng.randrange(180), rng.randint(165, 255), rng.randint(130, 250)]]])
        blue, green, red = cv2.cvtColor(hsv.astype(np.uint8), cv2.COLOR_HSV2BGR)[0, 0].tolist()
        return blue, green, red

    if rng.random() < 0.25:
        return replace(light, red=vivid(), blue=vivid(), other=vivid())
    return light


def _any_pieces(rng: random.Random) -> Scene:
    scene = stand(random_board(rng, rng.choice((0, None, None))), rng)
    while rng.random() < 0.25:
        scene = MISHAPS[rng.choice(("flat wall", "toppled pawn"))](scene, rng)
    if rng.random() < 0.3:  # A wall that has fallen on a rack, or beside the board.
        x_mm, y_mm, angle_deg = rng.uniform(-40, 304), rng.uniform(-20, 284), rng.uniform(0, 180)
        colour = rng.choice(("red", "blue"))
        fallen = Piece(Kind.WALL, colour, x_mm, y_mm, angle_deg, toppled=True)
        scene = replace(scene, pieces=(*scene.pieces, fallen))
    return scene


def _with_a_piece_moved(scene: Scene, other: Scene, rng: random.Random) -> Scene:
    kept = [piece for piece in scene.pieces if rng.random() < 0.9]
    return Scene((*kept, *rng.sample(other.pieces[:2], 1), *rng.sample(other.pieces, 2)))


def _cover(camera: _Camera, scene: Scene) -> Image:
    canvas = camera.canvas()
    for piece in scene.pieces:
        canvas.solid((255, 255, 255), shape_mm(piece))
    return camera.from_above(canvas.image)[..., 0].copy()


def _drawn(
    camera: _Camera, gantry: Gantry, pose: GantryPose, swing_mm: Floats, light: Light
) -> tuple[Image, Image]:
    """On black, and how much of each pixel it covers."""
    images = []
    for canvas in (camera.canvas(0), camera.canvas(255)):
        if pose.held:
            draw_piece(canvas, pose.held, shape_mm(pose.held), light)
        gantry.draw(canvas, pose, (swing_mm[0], swing_mm[1]))
        images.append(camera.from_above(canvas.image))
    return images[0], 255 - cv2.subtract(images[1], images[0])[..., 1]


def _layers(camera: _Camera, gantry: Gantry, light: Light, rng: random.Random) -> list[GantryLayer]:
    least = rng.uniform(0.15, 0.5)  # How much of its cables a sweep picks up.

    def outline(pose: GantryPose) -> Image:
        cover = _drawn(camera, gantry, pose, np.zeros(2), light)[1] & camera.seen
        return to_mask(to_cells(cover), least)

    outlines = [Outline(x, y, outline(GantryPose(x, y))) for x, y in _SWEPT_MM]
    height_mm = camera.view.camera_mm[2]
    growth = height_mm / (height_mm - gantry.height_mm) + rng.uniform(-0.03, 0.03)
    looks = GantryLooks(growth, outlines, outline(GantryPose()), Picture(camera.seen, camera.seen))
    layers = []
    for _ in range(_POSES):
        pose = _any_pose(rng)
        swing_mm = np.array([rng.uniform(-16, 16) for _ in "xy"]) * rng.choice((0, 1, 1, 1.4))
        found_mm = np.array([pose.x_mm + rng.gauss(0, 3), pose.y_mm + rng.gauss(0, 3)])
        nadir_mm = np.array([mm + rng.gauss(0, 15) for mm in camera.view.camera_mm[:2]])
        image, cover = _drawn(camera, gantry, pose, swing_mm, light)
        expected = looks.mask(found_mm, nadir_mm)
        layers.append(GantryLayer(image, cover, expected, (pose.x_mm, pose.y_mm)))
    return layers


def _any_pose(rng: random.Random) -> GantryPose:
    if rng.random() < 0.12:
        return GantryPose()
    x_mm = rng.choice((geometry.RACK_X_MM[geometry.Colour.RED], *[rng.uniform(-43, 297)] * 3))
    y_mm = rng.uniform(-21, rng.choice((60, 270, 270)))  # Often at the edge of the picture.
    height_mm, angle_deg = rng.uniform(15, 60), rng.choice((0, 90, 45))
    kind, colour = rng.choice(list(Kind)), rng.choice(("red", "red", "blue"))
    held = Piece(kind, colour, x_mm, y_mm, angle_deg, raised_mm=height_mm - 15)
    return GantryPose(x_mm, y_mm, height_mm, angle_deg, held if rng.random() < 0.5 else None)
