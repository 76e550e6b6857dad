"""Puts a scene's pieces, shadows, gantry and hand on the empty table."""

import math
import zlib
from collections.abc import Sequence

import cv2
import numpy as np

from quoridor_sim.render import printed_pieces
from quoridor_sim.render.canvas import Canvas, fill_hull
from quoridor_sim.render.drawn_hand import SLEEVES, draw_hand
from quoridor_sim.render.empty_table import FLOOR_MM, draw_table
from quoridor_sim.render.gantry import Gantry
from quoridor_sim.render.light import UNIT_GAIN, Light, develop, gain_field
from quoridor_sim.render.pieces import back_to_front, draw_piece, shape_mm
from quoridor_sim.render.printed_board import Print
from quoridor_sim.render.real_hands import HAND_MM, RealHand
from quoridor_sim.render.view import Array, View
from quoridor_sim.scene import Hand, Piece, Scene

_COARSE = 4  # light and shadows are worked out once for this many pixels each way
_PIECE_PENUMBRA_CELLS = 3


class Renderer:
    """Making one takes as long as several frames, so keep it while view and light stay the same.

    Given `hands`, a scene's hand is one of those photos rather than a drawing. Given
    `printed`, the table is that kit on a desk, rather than the machine.
    """

    def __init__(
        self,
        view: View = View(),  # noqa: B008
        light: Light = Light(),  # noqa: B008
        gantry: Gantry = Gantry(),  # noqa: B008
        hands: Sequence[RealHand] = (),
        printed: Print | None = None,
    ) -> None:
        self.view = view
        self.light = light
        self.gantry = gantry
        self.hands = hands
        self.printed = printed
        self._coarse_shape = view.height // _COARSE, view.width // _COARSE
        columns, rows = (
            (np.arange(cells) + 0.5) * side / cells - 0.5
            for side, cells in zip((view.width, view.height), self._coarse_shape[::-1], strict=True)
        )
        coarse_px = np.stack(np.meshgrid(columns, rows), axis=-1)
        table_mm = view.on_plane(coarse_px, FLOOR_MM)
        self._table = printed.draw(view, coarse_px) if printed else draw_table(view, table_mm)
        self._gain = cv2.resize(gain_field(light, table_mm), (view.width, view.height))
        self._standing: tuple[tuple[Piece, ...], Array] = (), self._table

    def render(self, scene: Scene) -> Array:
        """A BGR frame. The same scene always gives the same frame, noise and all."""
        if scene.pieces != self._standing[0]:  # Most frames differ only in what is overhead.
            self._standing = scene.pieces, self._with_pieces(self._table.copy(), scene.pieces)
        image = self._standing[1].copy()
        if scene.gantry and scene.gantry.held:
            self._with_pieces(image, [scene.gantry.held])
        if scene.hand:
            image = self._with_hand(image, scene.hand)
        if scene.gantry:
            if self.gantry.shadow:
                px_per_mm = self.view.focal_px / self.view.camera_mm[2]
                cells = round(self.gantry.penumbra_mm * px_per_mm / _COARSE / 2) | 1
                self._shade(image, self.gantry.outlines_mm(scene.gantry), self.gantry.shadow, cells)
            self.gantry.draw(Canvas(image, self.view), scene.gantry, scene.swing_mm)
        cv2.multiply(image, self._gain, image, scale=1 / UNIT_GAIN)
        seed = zlib.crc32(repr(scene).encode()) if self.light.noise else 0
        return develop(image, self.light, seed)

    def hand_mask(self, scene: Scene) -> Array:
        """True where the camera sees the scene's hand or arm, which the gantry may hide."""
        image = np.zeros_like(self._table)
        if scene.hand:
            image = self._with_hand(image, scene.hand)
        return (cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) > 0) & ~self.gantry_mask(scene)

    def gantry_mask(self, scene: Scene) -> Array:
        image = np.zeros_like(self._table)
        if scene.gantry:
            self.gantry.draw(Canvas(image, self.view), scene.gantry, scene.swing_mm)
        return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) > 0

    def _with_pieces(self, image: Array, pieces: Sequence[Piece]) -> Array:
        if pieces:
            kit, canvas = self.printed, Canvas(image, self.view)
            shapes = [printed_pieces.shape_mm(p, kit) if kit else shape_mm(p) for p in pieces]
            self._shade(image, shapes, self.light.piece_shadow, _PIECE_PENUMBRA_CELLS)
            for i in back_to_front(list(pieces), shapes, np.array(self.view.camera_mm)):
                if kit:
                    printed_pieces.draw_piece(canvas, pieces[i], shapes[i], self.light, kit)
                else:
                    draw_piece(canvas, pieces[i], shapes[i], self.light)
        return image

    def _with_hand(self, image: Array, hand: Hand) -> Array:
        if not self.hands:
            draw_hand(Canvas(image, self.view), hand)
            return image
        arm_rad = math.radians(hand.arm_deg)
        tip_mm = np.array([hand.x_mm, hand.y_mm, hand.height_mm])
        wrist_mm = tip_mm + HAND_MM * np.array([math.cos(arm_rad), math.sin(arm_rad), 0])
        tip_px, wrist_px = self.view.project(np.array([tip_mm, wrist_mm]))
        right_px, down_px = wrist_px - tip_px
        return self.hands[hand.skin % len(self.hands)].lay(
            image,
            tuple(tip_px),
            math.degrees(math.atan2(-down_px, right_px)),
            math.hypot(right_px, down_px) / HAND_MM,
            (*SLEEVES, None)[hand.skin % (len(SLEEVES) + 1)],
        )[0]

    def _shade(self, image: Array, shapes: list[Array], depth: float, penumbra_cells: int) -> None:
        shade = np.zeros(self._coarse_shape, np.uint8)
        onto_tiles = np.array([[1, 0, 0], [0, 1, 0], [*self.light.lamp_slope, 0]])
        for shape in shapes:
            pixels = (self.view.project(shape @ onto_tiles) + 0.5) / _COARSE - 0.5
            fill_hull(shade, pixels, 255 * depth)
        box = (penumbra_cells, penumbra_cells)
        shade = cv2.blur(cv2.blur(shade, box), box)
        left, top, columns, rows = cv2.boundingRect(shade)
        if columns:
            light = 255 - shade[top : top + rows, left : left + columns]
            light = cv2.resize(light, None, fx=_COARSE, fy=_COARSE)
            area = image[top * _COARSE :, left * _COARSE :][: rows * _COARSE, : columns * _COARSE]
            area[:] = cv2.multiply(area, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 255)
