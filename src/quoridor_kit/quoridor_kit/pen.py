"""Drawing on a PDF page, in millimetres from its lower left corner."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from reportlab.lib.colors import Color, HexColor
from reportlab.lib.units import mm
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

Ink = Color
RED, BLUE = HexColor("#e03a2f"), HexColor("#1f63d6")
_FONT, _BOLD = "Helvetica", "Helvetica-Bold"
_DASH_MM = 1.2
RULER_MM = 100


def grey(darkness: float) -> Ink:
    return Color(1 - darkness, 1 - darkness, 1 - darkness)


BLACK, WHITE, SOFT = grey(1), grey(0), grey(0.6)


class Pen:
    def __init__(self, canvas: Canvas, width_mm: float, height_mm: float) -> None:
        """Begins a page."""
        self._canvas = canvas
        canvas.setPageSize((width_mm * mm, height_mm * mm))
        canvas.scale(mm, mm)

    @contextmanager
    def at(self, x: float, y: float, turn_deg: float = 0.0) -> Iterator[None]:
        """Meanwhile, that is the origin."""
        self._canvas.saveState()
        self._canvas.translate(x, y)
        self._canvas.rotate(turn_deg)
        yield
        self._canvas.restoreState()

    def clip(self, left: float, bottom: float, right: float, top: float) -> None:
        """Until the end of the present `at`."""
        path = self._canvas.beginPath()
        path.rect(left, bottom, right - left, top - bottom)
        self._canvas.clipPath(path, stroke=0)

    def box(
        self,
        centre: Sequence[float],
        size: Sequence[float],
        fill: Ink | None = None,
        edge: Ink | None = None,
        radius: float = 0.0,
        line_mm: float = 0.2,
    ) -> None:
        (x, y), (width, height) = centre, size
        stroke, filled = self._style(fill, edge, line_mm)
        self._canvas.roundRect(x - width / 2, y - height / 2, width, height, radius, stroke, filled)

    def disc(
        self, centre: Sequence[float], across: float, fill: Ink | None, edge: Ink | None = None
    ) -> None:
        self._canvas.circle(centre[0], centre[1], across / 2, *self._style(fill, edge, 0.2))

    def shapes(
        self,
        outlines: Sequence[Sequence[Sequence[float]]],
        fill: Ink | None,
        edge: Ink | None = None,
    ) -> None:
        """As one path, so that no hairline shows between those that touch."""
        path = self._canvas.beginPath()
        for first, *others in outlines:
            path.moveTo(*first)
            for corner in others:
                path.lineTo(*corner)
            path.close()
        self._canvas.drawPath(path, *self._style(fill, edge, 0.2))

    def line(
        self, start: Sequence[float], end: Sequence[float], ink: Ink = BLACK, dashed: bool = False
    ) -> None:
        self._style(None, ink, 0.2)
        self._canvas.setDash([_DASH_MM, _DASH_MM] if dashed else [])
        self._canvas.line(start[0], start[1], end[0], end[1])
        self._canvas.setDash([])

    def label(self, centre: Sequence[float], text: str, size: float, ink: Ink = SOFT) -> None:
        self._canvas.setFillColor(ink)
        self._canvas.setFont(_BOLD, size)
        self._canvas.drawCentredString(centre[0], centre[1] - 0.35 * size, text)

    def paragraph(
        self,
        left: float,
        top: float,
        width: float,
        text: str,
        size: float = 3.0,
        bold: bool = False,
    ) -> float:
        """Returns the height of its lower edge."""
        font = _BOLD if bold else _FONT
        self._canvas.setFillColor(grey(0.85))
        self._canvas.setFont(font, size)
        for line in simpleSplit(text, font, size, width):
            top -= 1.25 * size
            self._canvas.drawString(left, top + 0.25 * size, line)
        return top

    def ruler(self, left: float, bottom: float) -> None:
        """To check the print's scale by."""
        self.line((left, bottom), (left + RULER_MM, bottom))
        for tick in range(RULER_MM + 1):
            height = 3 if tick % 10 == 0 else 2 if tick % 5 == 0 else 1
            self.line((left + tick, bottom), (left + tick, bottom + height))
            if tick % 10 == 0:
                self.label((left + tick, bottom + 4.6), str(tick), 2.2)
        self.label((left + RULER_MM + 6, bottom + 1), "mm", 2.6)

    def _style(self, fill: Ink | None, edge: Ink | None, line_mm: float) -> tuple[int, int]:
        if fill:
            self._canvas.setFillColor(fill)
        if edge:
            self._canvas.setStrokeColor(edge)
            self._canvas.setLineWidth(line_mm)
        return int(edge is not None), int(fill is not None)
