"""Red's chance of winning through a game, as text and as a picture."""

import math

from quoridor_core import Colour
from quoridor_solver.coach.review import Review

_ROWS, _MAX_COLUMNS = 11, 90
_WIDTH, _HEIGHT, _MARGIN = 800, 280, 50


def text_plot(review: Review) -> str:
    plies_per_column = math.ceil(len(review.red_chances) / _MAX_COLUMNS)
    turning = {
        ply // plies_per_column
        for ply, verdict in enumerate(review.verdicts, start=1)
        if verdict.is_turning_point
    }
    heights = [round(chance * (_ROWS - 1)) for chance in review.red_chances[::plies_per_column]]
    lines = ["Red's chance of winning (! is a turning point)"]
    for row in reversed(range(_ROWS)):
        blank = "-" if row == _ROWS // 2 else " "
        marks = [
            ("!" if column in turning else "*") if height == row else blank
            for column, height in enumerate(heights)
        ]
        label = f"{row / (_ROWS - 1):.0%}" if row % 5 == 0 else ""
        lines.append(f"{label:>4} |{''.join(marks)}".rstrip())
    numbers = [f"{c * plies_per_column // 2:<10}" for c in range(0, len(heights), 10)]
    return "\n".join([*lines, f"move  {''.join(numbers)}".rstrip()])


def svg_plot(review: Review) -> str:
    step = _WIDTH / max(len(review.verdicts), 1)
    points = [(ply * step, (1 - red) * _HEIGHT) for ply, red in enumerate(review.red_chances)]
    curve = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    box = f"{-_MARGIN} {-_MARGIN} {_WIDTH + 2 * _MARGIN} {_HEIGHT + 2 * _MARGIN}"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" font-family="sans-serif" '
        'font-size="13" text-anchor="middle">',
        f'<rect x="{-_MARGIN}" y="{-_MARGIN}" width="100%" height="100%" fill="white"/>',
        f'<text x="{_WIDTH / 2}" y="-28" font-size="16">Red\'s chance of winning, by move</text>',
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="#cfe0f7"/>',
        f'<polygon points="0,{_HEIGHT} {curve} {points[-1][0]:.1f},{_HEIGHT}" fill="#f5cdc8"/>',
        f'<path d="M0 {_HEIGHT / 2}H{_WIDTH}" stroke="gray" stroke-dasharray="4"/>',
        f'<polyline points="{curve}" fill="none" stroke="black" stroke-width="2"/>',
    ]
    parts += [f'<text x="-22" y="{(1 - c) * _HEIGHT + 4}">{c:.0%}</text>' for c in (0, 0.5, 1)]
    for ply in range(0, len(points), 10 * math.ceil(len(points) / 150)):
        parts.append(f'<text x="{ply * step:.1f}" y="{_HEIGHT + 20}">{ply // 2}</text>')
    for verdict, (x, y) in zip(review.verdicts, points[1:], strict=True):
        if verdict.is_turning_point:
            parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="5" fill="{verdict.colour}"/>')
            label_y = y + 20 if verdict.colour == Colour.RED else y - 9  # Clear of the curve.
            parts.append(f'<text x="{x:.1f}" y="{label_y:.1f}">{verdict.played}?</text>')
    return "\n".join([*parts, "</svg>", ""])
