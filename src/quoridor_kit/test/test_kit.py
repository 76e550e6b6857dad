import re

import cv2
import numpy as np
import pytest

from quoridor_core import geometry
from quoridor_kit import PAPERS, board_pdf, pieces_pdf
from quoridor_kit.sheets import sheets_of

pdfium = pytest.importorskip("pypdfium2")
PX_PER_MM = 4


def pages(pdf):
    return [
        page.render(scale=PX_PER_MM * 25.4 / 72).to_numpy()[..., :3].copy()
        for page in pdfium.PdfDocument(pdf)
    ]


def markers_mm(page):
    """From the page's lower left corner."""
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50))
    corners, ids, _ = detector.detectMarkers(page)
    middles = [quad[0].mean(axis=0) + 0.5 for quad in corners]
    return {
        int(marker): np.array([x, len(page) - y]) / PX_PER_MM
        for marker, (x, y) in zip(np.ravel(ids), middles, strict=True)
    }


@pytest.mark.parametrize("paper", PAPERS)
def test_the_sheets_hold_the_four_markers_where_the_geometry_has_them(paper):
    found = {}
    for sheet, page in zip(sheets_of(PAPERS[paper]), pages(board_pdf(paper)), strict=True):
        found |= {marker: at - sheet.origin for marker, at in markers_mm(page).items()}
    assert found.keys() == geometry.MARKER_CENTRES.keys()
    for marker, centre in geometry.MARKER_CENTRES.items():
        assert np.abs(found[marker] - centre).max() < 0.4


def test_on_a2_the_board_is_in_the_middle_with_rank_nine_at_the_top():
    (page,) = pages(board_pdf("a2"))
    assert np.abs(markers_mm(page)[0] - (297 - 120, 210 + 145)).max() < 0.4


@pytest.mark.parametrize("paper", PAPERS)
def test_the_board_needs_little_black_ink_and_no_other_and_nothing_is_lost_in_a_margin(paper):
    board = pages(board_pdf(paper))
    assert all(np.ptp(page, axis=2).max() == 0 for page in board)
    ink_cm2 = sum((1 - page / 255).mean(axis=2).sum() for page in board) / (10 * PX_PER_MM) ** 2
    assert ink_cm2 < 170  # An A2 sheet has 2,495.
    edge = 5 * PX_PER_MM
    for page in (*board, *pages(pieces_pdf(paper))):
        for strip in (page[:edge], page[-edge:], page[:, :edge], page[:, -edge:]):
            assert (strip < 200).mean() < 0.004  # Only the lines to cut along run out so far.


def test_the_flat_pieces_are_at_true_size_and_the_rules_are_in_three_languages():
    document = pdfium.PdfDocument(pieces_pdf("a4"))
    flat = pages(pieces_pdf("a4"))[1]
    red = cv2.morphologyEx(
        (flat[..., 2] > flat[..., 0] + 60.0).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3))
    )
    sizes_mm = cv2.connectedComponentsWithStats(red)[2][1:, 2:4] / PX_PER_MM
    assert np.abs(sizes_mm - [(52, 60), (19, 19)]).max() < 0.6
    rules = document[2].get_textpage().get_text_range()
    assert re.findall("The rules|Les règles|Die Regeln", rules) == [
        "The rules",
        "Les règles",
        "Die Regeln",
    ]
