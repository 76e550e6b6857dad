"""Puts a scene's pieces, shadows, gantry and hand on the empty table."""

import zlib

import cv2
import numpy as np

from quoridor_sim.render.canvas import Canvas, fill_hull
from quoridor_sim.render.empty_table import FLOOR_MM, draw_table
from quoridor_sim.render.light import Light, develop, gain_field
from quoridor_sim.render.overhead import draw_gantry, draw_hand
from quoridor_sim.render.pieces import back_to_front, draw_piece, shape_mm
from quoridor_sim.render.view import Array, View
from quoridor_sim.scene import Scene

_COARSE = 4  # light and shadows are worked out once for this many pixels each way


class Renderer:
    """Making one takes as long as several frames, so keep it while view and light stay the same."""

    def __init__(self, view: View = View(), light: Light = Light()) -> None:  # noqa: B008
        self.view = view
        self.light = light
        self._coarse_shape = view.height // _COARSE, view.width // _COARSE
        columns, rows = (
            (np.arange(cells) + 0.5) * side / cells - 0.5
            for side, cells in zip((view.width, view.height), self._coarse_shape[::-1], strict=True)
        )
        table_mm = view.on_plane(np.stack(np.meshgrid(columns, rows), axis=-1), FLOOR_MM)
        self._table = draw_table(view, table_mm)
        self._gain = cv2.resize(gain_field(light, table_mm), (view.width, view.height))

    def render(self, scene: Scene) -> Array:
        """A BGR frame. The same scene always gives the same frame, noise and all."""
        held = [scene.gantry.held] if scene.gantry and scene.gantry.held else []
        pieces = [*scene.pieces, *held]
        canvas = Canvas(self._table.copy(), self.view)
        if pieces:
            shapes = [shape_mm(piece) for piece in pieces]
            self._cast_shadows(canvas.image, shapes)
            for i in back_to_front(pieces, shapes, np.array(self.view.camera_mm)):
                draw_piece(canvas, pieces[i], shapes[i], self.light)
        if scene.hand:
            draw_hand(canvas, scene.hand)
        if scene.gantry:
            draw_gantry(canvas, scene.gantry)
        lit = cv2.multiply(canvas.image, self._gain, scale=1 / 128)
        return develop(lit, self.light, zlib.crc32(repr(scene).encode()))

    def _cast_shadows(self, image: Array, shapes: list[Array]) -> None:
        shade = np.full(self._coarse_shape, 255, np.uint8)
        onto_tiles = np.array([[1, 0, 0], [0, 1, 0], [*self.light.lamp_slope, 0]])
        for shape in shapes:
            pixels = (self.view.project(shape @ onto_tiles) + 0.5) / _COARSE - 0.5
            fill_hull(shade, pixels, 255 * (1 - self.light.piece_shadow))
        shade = cv2.resize(cv2.GaussianBlur(shade, (5, 5), 0), image.shape[1::-1])
        cv2.multiply(image, cv2.cvtColor(shade, cv2.COLOR_GRAY2BGR), image, scale=1 / 255)
