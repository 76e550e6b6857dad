"""The printed kit as a home printer makes it, and as somebody joins it: from the PDF itself."""

import math
import random
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from quoridor_core import QuoridorError
from quoridor_core.geometry import BOARD_MM, PRINT_CORNERS_MM
from quoridor_kit import PAPERS, board_pdf, pen
from quoridor_kit.sheets import SEAM_MM, sheets_of
from quoridor_ros.extras import PDF
from quoridor_sim.render.light import Bgr
from quoridor_sim.render.view import Array, View

_PX_PER_MM = 3
_LOW_MM, _SIZE_MM = np.array([-180.0, -140.0]), (624, 544)  # Of the print and the desk round it.
_PAPER = np.array([232.0, 234.0, 235.0])
_DARKEST_INK = 0.14
_TAPE_MM = (19, 45)


@dataclass(frozen=True)
class Print:
    """The defaults are a good print on four sheets, joined with some care."""

    paper: str = "a4"
    pieces: str = "standing"  # The kit's own; or flat; or tall, as the machine's are.
    counter_mm: float = 19.0
    strip_mm: float = 6.0
    ink: float = 0.9  # The share of the ink that reaches the paper.
    dullness: float = 0.1  # How far the colours have gone towards grey.
    tint: Bgr = (1.0, 1.0, 1.0)  # How much of each the ink takes. Some printers mix their grey.
    scale: float = 1.0
    join_error_mm: float = 0.7
    curl_mm: float = 1.0  # How far the edges stand off the desk.
    desk: Bgr = (96, 132, 170)
    seed: int = 0

    def colour(self, side: str) -> Bgr:
        """Of that side's pieces, in white light."""
        ink = np.array((pen.RED if side == "red" else pen.BLUE).rgb()[::-1])
        blue, green, red = self._printed(ink + self.dullness * (ink.mean() - ink)).tolist()
        return blue, green, red

    def height_mm(self, points_mm: Array) -> Array:
        """Of the paper, which curls as it came off its roll."""
        angle = random.Random(self.seed).uniform(0, math.pi)
        out = (points_mm - BOARD_MM / 2) @ [math.cos(angle), math.sin(angle)] / 200
        return np.asarray(self.curl_mm * np.minimum(out**2, 1.5))

    def draw(self, view: View, coarse_px: Array) -> Array:
        """`coarse_px` is a grid over the picture."""
        on_paper_mm = view.on_plane(coarse_px, 0.0)
        rise_mm = view.on_plane(coarse_px, 1.0) - on_paper_mm
        on_paper_mm += rise_mm * self.height_mm(on_paper_mm)[..., None]
        texels = ((on_paper_mm - _LOW_MM) * _PX_PER_MM - 0.5).astype(np.float32)
        texels = cv2.resize(texels, (view.width, view.height))
        # A pixel gathers the light of all that it covers.
        middle_mm = np.linalg.norm(np.subtract(view.camera_mm, (BOARD_MM / 2, BOARD_MM / 2, 0)))
        picture = cv2.GaussianBlur(
            self._joined, (0, 0), 0.35 * _PX_PER_MM * middle_mm / view.focal_px
        )
        return cv2.remap(picture, texels, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def _printed(self, reflectance: Array) -> Array:
        return np.asarray(
            _PAPER * (1 - self.ink * np.array(self.tint) * (1 - _DARKEST_INK) * (1 - reflectance))
        )

    @cached_property
    def _joined(self) -> Array:
        """At the table's x and y, so with rank 1 in the first rows."""
        rng, size = random.Random(self.seed), tuple(_PX_PER_MM * side for side in _SIZE_MM)
        desk = np.full((*size[::-1], 3), self.desk, np.uint8)
        shades = self._printed(np.linspace(0, 1, 256)[:, None]).astype(np.uint8)[:, None]
        for sheet, page in zip(sheets_of(PAPERS[self.paper]), _pages(self.paper), strict=True):
            cut = [
                max(0, round(_PX_PER_MM * (at + SEAM_MM))) * (low == SEAM_MM)
                for at, low in zip(sheet.origin, sheet.low, strict=True)
            ]
            part = cv2.LUT(page[cut[1] :, cut[0] :], shades)
            part[:1] = part[:, :1] = 0.6 * _PAPER  # The edge's shadow.
            corner_mm = np.array(cut) / _PX_PER_MM - sheet.origin
            matrix = self._misplacement(rng, np.add(sheet.low, sheet.high) / 2 - corner_mm)
            matrix[:, 2] += _PX_PER_MM * (corner_mm - _LOW_MM)
            cv2.warpAffine(part, matrix, size, desk, borderMode=cv2.BORDER_TRANSPARENT)
        for _ in range(4 * (PAPERS[self.paper].columns + PAPERS[self.paper].rows - 2)):
            _tape(desk, rng, along_x=PAPERS[self.paper].rows > 1 and rng.random() < 0.5)
        return desk

    def _misplacement(self, rng: random.Random, middle_mm: Array) -> Array:
        """No part of a sheet is further than the error from where it should be."""
        if self.paper == "a2":
            return np.eye(2, 3)
        turned = rng.uniform(0, 0.4)
        turn_deg = rng.choice((-1, 1)) * math.degrees(turned * self.join_error_mm / 140)
        matrix = cv2.getRotationMatrix2D((_PX_PER_MM * middle_mm).tolist(), turn_deg, 1)
        way, shift_px = rng.uniform(0, math.tau), _PX_PER_MM * (1 - turned) * self.join_error_mm
        matrix[:, 2] += shift_px * math.cos(way), shift_px * math.sin(way)
        return np.asarray(matrix)


def random_print(rng: random.Random, pieces: str) -> Print:
    desks = (
        (96, 132, 170),
        (215, 215, 215),
        (40, 40, 45),
        (60, 110, 50),
        (50, 50, 170),
        (150, 90, 40),
    )
    return Print(
        paper=rng.choice(("a4", "a4", "letter", "a3", "a2")),
        pieces=pieces,
        counter_mm=rng.uniform(15, 22),
        strip_mm=rng.uniform(5, 7),
        ink=rng.uniform(0.5, 1),
        dullness=rng.uniform(0, 0.35),
        scale=rng.uniform(0.97, 1.03),
        join_error_mm=rng.uniform(0.5, 1.5),
        curl_mm=rng.uniform(0, 4),
        desk=rng.choice(desks),
        seed=rng.getrandbits(32),
        tint=(rng.uniform(0.85, 1), rng.uniform(0.85, 1), rng.uniform(0.85, 1)),
    )


def _tape(picture: Array, rng: random.Random, along_x: bool) -> None:
    """A strip across a seam. It is a little yellow, and veils what is under it."""
    low, high = PRINT_CORNERS_MM
    along = rng.uniform(low[not along_x], high[not along_x])
    middle_mm = np.array((along, SEAM_MM) if along_x else (SEAM_MM, along))
    half_mm = np.array(rng.choice((_TAPE_MM, _TAPE_MM[::-1]))) / 2
    (left, bottom), (right, top) = (
        np.rint(_PX_PER_MM * (middle_mm + way * half_mm - _LOW_MM)).astype(int) for way in (-1, 1)
    )
    veil = rng.uniform(0.05, 0.25)
    picture[bottom:top, left:right] = picture[bottom:top, left:right] * (
        1 - veil
    ) + veil * np.array((200, 220, 226))


@cache
def _pages(paper: str) -> list[Array]:
    """With each page's foot in its first row."""
    if not PDF.is_installed():
        raise QuoridorError(f"Showing the printed board needs the library pypdfium2: {PDF.advice}.")
    import pypdfium2

    with pypdfium2.PdfDocument(board_pdf(paper)) as document:
        pages = [page.render(scale=_PX_PER_MM * 25.4 / 72).to_numpy() for page in document]
        return [np.ascontiguousarray(page[::-1, :, :3]) for page in pages]
