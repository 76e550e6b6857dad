"""A drawn hand, for where there are no photos of real ones."""

import math

from quoridor_sim.render.canvas import Canvas, ring, shaded
from quoridor_sim.render.view import Array
from quoridor_sim.scene import Hand

_SKINS = ((150, 178, 228), (178, 198, 244), (98, 138, 196), (58, 88, 142), (44, 58, 92))
SLEEVES = (
    (60, 58, 56),
    (140, 70, 35),
    (228, 228, 228),
    (55, 55, 190),
    (135, 135, 135),
    (70, 120, 60),
)


def draw_hand(canvas: Canvas, hand: Hand) -> None:
    """Five fingers, a palm, a forearm and a sleeve, each a rounded bar."""
    skin = _SKINS[hand.skin % len(_SKINS)]
    cos, sin = math.cos(math.radians(hand.arm_deg)), math.sin(math.radians(hand.arm_deg))

    def joint(back_mm: float, aside_mm: float, radius_mm: float) -> Array:
        x, y = (
            hand.x_mm + back_mm * cos - aside_mm * sin,
            hand.y_mm + back_mm * sin + aside_mm * cos,
        )
        return ring((x, y, hand.height_mm + 0.1 * min(back_mm, 300)), radius_mm)

    for back_mm, aside_mm in ((8, 0), (12, 17), (14, -17), (32, 33), (55, -46)):
        tip, knuckle = (back_mm, aside_mm), (max(85, back_mm + 55), aside_mm * 0.7)
        canvas.solid(shaded(skin, 0.8), joint(*tip, 8.5), joint(*knuckle, 10))
        canvas.solid(skin, joint(*tip, 7), joint(*knuckle, 8.5))
    canvas.solid(shaded(skin, 0.97), joint(105, 0, 39), joint(150, 0, 30))
    canvas.solid(shaded(skin, 0.93), joint(150, 0, 28), joint(260, 0, 35))
    sleeve = SLEEVES[hand.skin % len(SLEEVES)]
    for back_mm in range(260, 700, 110):
        canvas.solid(sleeve, joint(back_mm, 0, 42), joint(back_mm + 110, 0, 42))
