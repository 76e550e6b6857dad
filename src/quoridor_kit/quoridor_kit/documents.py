"""The two PDF files. The same paper always gives the same bytes."""

from collections.abc import Sequence

from reportlab.pdfgen.canvas import Canvas

from quoridor_kit import pieces, words
from quoridor_kit.board import draw_board
from quoridor_kit.pen import BLACK, SOFT, Pen, grey
from quoridor_kit.sheets import OVERLAP_MM, PAPERS, SEAM_MM, Sheet, sheets_of

_MARGIN_MM = 12.0
# Beside the board, and in the middle of squares' edges.
_MARKS_ALONG_X_MM = (-62.0, 42.0, 222.0, 326.0)
_MARKS_ALONG_Y_MM = (-31.0, 42.0, 222.0, 296.0)


def board_pdf(paper: str) -> bytes:
    canvas, sheets = _document("Quoridor board"), sheets_of(PAPERS[paper])
    for number, sheet in enumerate(sheets, start=1):
        pen = Pen(canvas, *sheet.page_mm)
        with pen.at(*sheet.origin):
            _draw_cuts(pen, sheet)
            _draw_notes(pen, sheet, f"{number} / {len(sheets)}" if len(sheets) > 1 else "")
            overlap = (OVERLAP_MM * (edge == SEAM_MM) for edge in sheet.high)
            pen.clip(
                *sheet.low, *(edge + more for edge, more in zip(sheet.high, overlap, strict=True))
            )
            draw_board(pen)
            _draw_joining_marks(pen, sheet)
        canvas.showPage()
    return canvas.getpdfdata()


def pieces_pdf(paper: str) -> bytes:
    """The pieces that stand, those that lie flat, and the rules."""
    canvas, (width, height) = _document("Quoridor pieces and rules"), PAPERS[paper].pieces_mm
    for draw, notes in ((pieces.draw_standing, words.STANDING), (pieces.draw_flat, words.FLAT)):
        pen = Pen(canvas, width, height)
        top = _lines(pen, _MARGIN_MM, height - _MARGIN_MM + 2, width - 2 * _MARGIN_MM, notes) - 3
        draw(pen, _MARGIN_MM - 2, top)
        if draw is pieces.draw_standing:
            pieces.draw_folded(pen, width - 38, top - 165)
        pen.ruler(_MARGIN_MM, _MARGIN_MM - 1)
        _lines(pen, 126, _MARGIN_MM + 7, width - 130, words.SCALE, 2.6)
        canvas.showPage()
    _draw_rules(Pen(canvas, width, height), width, height)
    canvas.showPage()
    return canvas.getpdfdata()


def _document(title: str) -> Canvas:
    canvas = Canvas("", invariant=True)
    canvas.setTitle(title)
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setViewerPreference("PrintScaling", "None")
    return canvas


def _lines(
    pen: Pen, left: float, top: float, width: float, lines: Sequence[str], size: float = 3.0
) -> float:
    for line in lines:
        top = pen.paragraph(left, top, width, line, size)
    return top


def _draw_cuts(pen: Pen, sheet: Sheet) -> None:
    """Just outside the sheet's part, so that the cut takes the line away."""
    (left, bottom), (width, height) = sheet.origin, sheet.page_mm
    if sheet.low.x_mm == SEAM_MM:
        pen.line((SEAM_MM - 0.2, -bottom), (SEAM_MM - 0.2, height - bottom), BLACK, dashed=True)
    if sheet.low.y_mm == SEAM_MM:
        pen.line((-left, SEAM_MM - 0.2), (width - left, SEAM_MM - 0.2), BLACK, dashed=True)


def _draw_joining_marks(pen: Pen, sheet: Sheet) -> None:
    marks = []
    if SEAM_MM in (sheet.low.x_mm, sheet.high.x_mm):
        marks += [(SEAM_MM, y) for y in _MARKS_ALONG_Y_MM]
    if SEAM_MM in (sheet.low.y_mm, sheet.high.y_mm):
        marks += [(x, SEAM_MM) for x in _MARKS_ALONG_X_MM]
    for x, y in marks:
        pen.disc((x, y), 5, None, SOFT)
        pen.line((x - 3.5, y), (x + 3.5, y), SOFT)
        pen.line((x, y - 3.5), (x, y + 3.5), SOFT)


def _draw_notes(pen: Pen, sheet: Sheet, number: str) -> None:
    """Up the left margin, which is cut off or lies beside the board."""
    length = sheet.high.y_mm - sheet.low.y_mm
    with pen.at(sheet.low.x_mm - 3, sheet.low.y_mm + 3, 90):
        pen.ruler(0, 0)
        pen.paragraph(112, 7, length - 112, f"Quoridor  {number}", 5, bold=True)
        notes = [
            f"{scale} {join * bool(number)}"
            for scale, join in zip(words.SCALE, words.JOIN, strict=True)
        ]
        _lines(pen, 0, 19 if number else 20, 400, notes, 2.3 if number else 3.0)


def _draw_rules(pen: Pen, width: float, height: float) -> None:
    column = (width - 2 * _MARGIN_MM - 8) / 2
    top = pen.paragraph(_MARGIN_MM, height - _MARGIN_MM, column, "Quoridor", 11, bold=True)
    _lines(pen, width / 2 + 4, height - _MARGIN_MM - 2, column, words.COMMANDS, 4.2)
    for language in words.RULES:
        pen.line((_MARGIN_MM, top - 3), (width - _MARGIN_MM, top - 3), grey(0.3))
        bottoms = []
        for left, (heading, paragraphs) in zip(
            (_MARGIN_MM, width / 2 + 4), language.items(), strict=True
        ):
            y = pen.paragraph(left, top - 6, column, heading, 4.6, bold=True)
            for paragraph in paragraphs:
                y = pen.paragraph(left, y - 2, column, paragraph, 3.5)
            bottoms.append(y)
        top = min(bottoms) - 2
    pen.paragraph(_MARGIN_MM, _MARGIN_MM + 3, width, words.CREDIT, 2.6)
