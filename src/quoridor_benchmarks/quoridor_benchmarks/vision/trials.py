"""Pictures with known answers, and how the reader fares on them."""

import json
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from quoridor_benchmarks.vision.retouch import CHANGES, COVERS, covered
from quoridor_core import SQUARES, Board, QuoridorError, geometry
from quoridor_sim.random_tables import MISHAPS, random_board, stand
from quoridor_sim.render import Renderer, View, random_light, random_view
from quoridor_sim.scene import GantryPose, Piece
from quoridor_vision import PictureError, Status, load_picture, read_board
from quoridor_vision.arrays import Image
from quoridor_vision.pose.board_pose import NoBoardError
from quoridor_vision.reader import locate, working_copy

SPOILERS = (*MISHAPS, "sleeve", "coin")


@dataclass(frozen=True)
class Trial:
    name: str
    image: Image
    truth: Board | None  # None: anything but ok is right
    pieces: tuple[Piece, ...] = ()  # as they really stand, where that is known


@dataclass
class Tally:
    """`right` is ok and exact, racks too; or not ok, where the picture must not be trusted."""

    pictures: int = 0
    right: int = 0
    ok_and_wrong: int = 0  # in pawns or walls
    misses: list[str] = field(default_factory=list)


def tally(trials: Iterable[Trial]) -> Tally:
    result = Tally()
    for trial in trials:
        reading, truth = read_board(trial.image), trial.truth
        ok, seen = reading.status is Status.OK, reading.board
        result.pictures += 1
        if (ok and seen == truth) or (not ok and truth is None):
            result.right += 1
        elif ok and not (truth and seen.same_places(truth) and seen.walls == truth.walls):
            result.ok_and_wrong += 1
            result.misses.append(f"{trial.name}: ok and wrong")
        else:
            result.misses.append(f"{trial.name}: {reading.message or 'a rack is wrong'}")
    return result


def rendered(seed: int, spoiler: str | None = None) -> Trial:
    """A random board, camera and room, perhaps with one of the SPOILERS."""
    rng = random.Random(seed)
    board, view = random_board(rng), random_view(rng)
    scene = stand(board, rng)
    if _sees_past_the_gantry(view):
        scene = replace(scene, gantry=GantryPose())
    if spoiler in MISHAPS:
        scene = MISHAPS[spoiler](scene, rng)
    image = Renderer(view, random_light(rng)).render(scene)
    if spoiler and spoiler not in MISHAPS:
        x_mm, y_mm = geometry.centre(rng.choice(SQUARES))
        at, right, up = view.project(np.array([x_mm, y_mm, 0]) + np.eye(3, k=-1))
        image = covered(image, spoiler, at, np.sqrt(abs(np.linalg.det([right - at, up - at]))), rng)
    return Trial(f"seed {seed}", image, None if spoiler else board, scene.pieces)


def _sees_past_the_gantry(view: View) -> bool:
    """From behind it, the resting gantry hides the board: no one would put a camera there."""
    return min(view.camera_mm[:2]) > 40


def labelled_photos(folder: Path) -> list[Trial]:
    """The photos that the folder's labels.json lists, each in the form of `read --json`."""
    file = folder / "labels.json"
    try:
        labels = {
            name: Board.from_json(label) for name, label in json.loads(file.read_bytes()).items()
        }
    except (ValueError, KeyError, TypeError, AttributeError):
        raise QuoridorError(
            f"{file} must map each photo's name to its board, as `read --json` prints it."
        ) from None
    photos = []
    for name, board in labels.items():
        try:
            photos.append(Trial(name, load_picture(folder / name), board))
        except PictureError as error:
            raise QuoridorError(f"{folder / name}: {error}") from None
    return photos


def changed(photo: Trial) -> Iterator[Trial]:
    for name, change in CHANGES.items():
        yield Trial(f"{photo.name}, {name}", change(photo.image), photo.truth)


def painted(photo: Trial, seed: int, every: int = 1) -> Iterator[Trial]:
    """The photo with each of the COVERS over each square in turn, or over every so many."""
    frame, shrink = working_copy(photo.image)
    try:
        pose = locate(frame, shrink).pose
    except NoBoardError:
        return  # counted already, as a miss of the plain photo
    rng = random.Random(f"{seed} {photo.name}")
    for thing in COVERS:
        for square in SQUARES[rng.randrange(every) :: every]:
            at_px = pose.to_px(np.array(geometry.centre(square))) * shrink
            image = covered(photo.image, thing, at_px, pose.px_per_mm * shrink, rng)
            yield Trial(f"{photo.name}, {thing} on {square}", image, None)
