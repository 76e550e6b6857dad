"""Photos of real hands, given a forearm and a sleeve and laid on a picture."""

from __future__ import annotations

import math
from pathlib import Path

import cv2
import numpy as np

from quoridor_core import QuoridorError
from quoridor_sim.render.light import Bgr
from quoridor_sim.render.view import Array

HAND_MM = 180.0  # From the wrist to the fingertips.
_ARM_MM = 900.0  # Long enough to leave any picture.
_ELBOW_MM, _ELBOW_WIDTH_MM = 260.0, 85.0
_SLEEVE_WIDTH_MM = 90.0
_OPAQUE = 128


class RealHand:
    def __init__(self, cutout: Array) -> None:
        """`cutout` is BGRA, with the wrist at its top edge and the fingers pointing down."""
        solid = cutout[..., 3] >= _OPAQUE
        rows = np.flatnonzero(solid.any(axis=1))
        self._px_per_mm = (rows[-1] + 1 - rows[0]) / HAND_MM
        # The very edge of a cut-out is ragged, so the forearm grows from a little below it.
        wrist_row = rows[0] + round(2 * self._px_per_mm)
        margin = round(_SLEEVE_WIDTH_MM * self._px_per_mm)
        self._hand = np.pad(cutout[wrist_row : rows[-1] + 1], ((0, 0), (margin, margin), (0, 0)))
        self._tip_column = margin + np.flatnonzero(solid[rows[-1]]).mean()
        wrist = margin + np.flatnonzero(solid[wrist_row])
        self._wrist = self._hand[0, wrist, :3]
        self._wrist_column = (wrist[0] + wrist[-1]) / 2
        self._dressed: tuple[tuple[Bgr | None, float], Array, int] | None = None

    def lay(
        self,
        picture: Array,
        tip_px: tuple[float, float],
        arm_deg: float,
        px_per_mm: float,
        sleeve: Bgr | None = None,
        cuff_mm: float = 40.0,
    ) -> tuple[Array, Array]:
        """A copy of the picture with the hand on it, and a mask that is True where it is.

        `arm_deg` points from the fingertips to the shoulder, anticlockwise as the picture is
        seen: 0 is to its right and 90 to its top. A sleeve begins `cuff_mm` behind the wrist.
        """
        sprite, left = self._sprite(sleeve, cuff_mm)
        tip = (self._tip_column - left, len(sprite) - 1.0)
        matrix = cv2.getRotationMatrix2D(tip, arm_deg - 90, px_per_mm / self._px_per_mm)
        matrix[:, 2] += np.subtract(tip_px, tip)
        corners = [(x, y, 1) for x in (0, sprite.shape[1]) for y in (0, len(sprite))] @ matrix.T
        size = picture.shape[1::-1]
        low = np.clip(np.floor(corners.min(axis=0)), 0, size).astype(int)
        high = np.clip(np.ceil(corners.max(axis=0)), 0, size).astype(int)
        picture, mask = picture.copy(), np.zeros(picture.shape[:2], bool)
        if (high > low).all():
            matrix[:, 2] -= low
            layer = cv2.warpAffine(sprite, matrix, (high - low).tolist())
            area = np.s_[low[1] : high[1], low[0] : high[0]]
            through = cv2.cvtColor(255 - layer[..., 3], cv2.COLOR_GRAY2BGR)
            behind = cv2.multiply(picture[area], through, scale=1 / 255)
            picture[area] = cv2.add(behind, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))
            mask[area] = layer[..., 3] >= _OPAQUE
        return picture, mask

    def _sprite(self, sleeve: Bgr | None, cuff_mm: float) -> tuple[Array, int]:
        """Hand and arm, multiplied by their alpha, and how many columns were cut off the left."""
        if self._dressed is None or self._dressed[0] != (sleeve, cuff_mm):
            whole = np.vstack([self._arm(sleeve, cuff_mm), self._hand])
            left, _, width, _ = cv2.boundingRect(whole[..., 3].copy())
            sprite = cv2.cvtColor(whole[:, left : left + width], cv2.COLOR_RGBA2mRGBA)
            self._dressed = (sleeve, cuff_mm), sprite, left
        return self._dressed[1:]

    def _arm(self, sleeve: Bgr | None, cuff_mm: float) -> Array:
        """The wrist drawn out and widened, so that it keeps its own tone and shading."""
        back_mm = np.arange(round(_ARM_MM * self._px_per_mm), 0, -1) / self._px_per_mm
        wrist_mm = len(self._wrist) / self._px_per_mm
        width_mm = np.interp(back_mm, (0, _ELBOW_MM), (wrist_mm, max(wrist_mm, _ELBOW_WIDTH_MM)))
        clothed = (back_mm > cuff_mm) & (sleeve is not None)
        width_mm[clothed] = _SLEEVE_WIDTH_MM
        aside_mm = (np.arange(self._hand.shape[1]) - self._wrist_column) / self._px_per_mm
        across = (aside_mm / width_mm[:, None] + 0.5).astype(np.float32)  # 0 to 1 on the arm
        skin = cv2.blur(self._wrist[None], (5, 1))
        columns = across * (len(self._wrist) - 1)
        arm = cv2.remap(skin, columns, 0 * columns, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        if sleeve is not None:
            cloth = across[clothed]
            folds = 0.05 * np.sin(back_mm[clothed, None] / 7 + cloth * math.tau)
            light = 0.95 + folds - 0.8 * np.minimum((cloth - 0.5) ** 2, 0.25)
            arm[clothed] = light[..., None] * sleeve
        return np.dstack([arm, np.where(abs(across - 0.5) <= 0.5, 255, 0).astype(np.uint8)])


def load_hands(folder: Path) -> list[RealHand]:
    """Every PNG file in a folder, in the order of their names."""
    hands = []
    for path in sorted(folder.glob("*.png")):
        cutout = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
        has_alpha = cutout is not None and cutout.shape[2:] == (4,) and cutout.dtype == np.uint8
        if not has_alpha or cutout[..., 3].max() < _OPAQUE:
            raise QuoridorError(f"{path} is not a cut-out hand: it must be an 8-bit RGBA picture.")
        hands.append(RealHand(cutout))
    if not hands:
        raise QuoridorError(f"{folder} holds no hands. Give a folder of RGBA cut-outs, as PNG.")
    return hands
