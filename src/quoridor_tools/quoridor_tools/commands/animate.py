"""Film one move of the simulated robot, as an animated picture. The README's was made so."""

import argparse
import random
from contextlib import closing
from pathlib import Path

import PIL.Image

from quoridor_core import QuoridorError, parse_place
from quoridor_driver.loopback import Loopback
from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import make_machine
from quoridor_sim.render import Light, Renderer, View, random_gantry
from quoridor_sim.scene import Scene
from quoridor_sim.table import Table

_VIEW = View(640, 400, camera_mm=(210, 600, 400), aim_mm=(118, 110), field_deg=48, roll_deg=180)
_OPENING = (("e1", "e3"), ("e9", "d6"), ("blue:4", "e4h"), ("blue:5", "c3v"), ("red:2", "e6v"))
_FRAME_S, _SPEED_UP, _LAST_FRAME_MS = 0.2, 2, 1500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="FILE", help="ending in .webp or .gif")


def run(args: argparse.Namespace) -> int:
    if args.out.suffix.lower() not in (".webp", ".gif"):
        raise QuoridorError(f"{args.out} must end in .webp or .gif.")
    first, *rest = _film()
    durations_ms = [round(1000 * _FRAME_S / _SPEED_UP)] * len(rest) + [_LAST_FRAME_MS]
    first.save(args.out, save_all=True, append_images=rest, duration=durations_ms, loop=0)
    return 0


def _film() -> list[PIL.Image.Image]:
    """The real driver and firmware carry a wall."""
    table, light = Table(), Light(noise=0)
    for source, target in _OPENING:
        piece = table.at(parse_place(source))
        assert piece
        table.put(piece, parse_place(target))
    gripper, frames = Gripper(table), []
    renderer = Renderer(_VIEW, light, random_gantry(random.Random(2), light.red, light.blue))
    with closing(make_machine("framed", gripper)) as machine:
        link = Loopback(machine)
        link.get_ready()
        move = link.start("wall", "red:5", "c5h")
        while move.code is None:
            picture = renderer.render(Scene(table.pieces, None, gripper.pose))
            frames.append(PIL.Image.fromarray(picture[..., ::-1]))
            link.run(_FRAME_S)
    return frames
