"""A Quoridor board and pieces to print, at true size."""

from quoridor_kit.documents import board_pdf, pieces_pdf
from quoridor_kit.sheets import PAPERS

__all__ = ["PAPERS", "board_pdf", "pieces_pdf"]
