"""The starting position on the table: when it begins a new game, and with how many walls."""

from __future__ import annotations

from dataclasses import replace

from quoridor_game.commands import Command, Note
from quoridor_game.journal.entries import Begun
from quoridor_game.journal.match import PIECES_RESET, START, Match
from quoridor_game.referee import requests
from quoridor_game.referee.situation import Situation
from quoridor_game.wording.explain import differences

# How long the starting position must stand before it ends a game that is under way.
_ABANDON_S = 5.0


def is_untouched(match: Match) -> bool:
    return not match.game.moves and match.board.same_places(START)


def pieces_are_reset(now: Situation) -> bool:
    """One piece out of place is a mistake to explain, even if the start is the result."""
    board, match = now.board, now.match
    if board is None or not match.begun or match.restoring or not board.same_places(START):
        return False
    return match.outcome is not None or len(differences(board, match.board)) > 1


def new_game_if_reset(now: Situation, name: str, result_stands: bool) -> list[Command]:
    """A game that ends in the starting position, by resignation, shows its result first."""
    if result_stands and now.match.board.same_places(START):
        return []
    if pieces_are_reset(now) and (now.match.outcome or now.sight.held_s >= _ABANDON_S):
        return requests.new_game(now.match, name, now.match.options, cause=PIECES_RESET)
    return []


def walls_that_turned_up(now: Situation) -> list[Command]:
    """Before the first move, they are played with."""
    board, match, start = now.board, now.match, now.match.game.start
    waits = match.begun and is_untouched(match) and not (match.plan or match.outcome)
    if not (waits and board and board.same_places(START)):
        return []
    red = max(start.red_walls_left, len(board.red_rack))
    blue = max(start.blue_walls_left, len(board.blue_rack))
    fuller = replace(start, red_walls_left=red, blue_walls_left=blue)
    return [Note(Begun(fuller))] if fuller != start else []
