"""Follows a game from its boards alone, for a bag without the referee's events."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from quoridor_bags.replay.recording import Score
from quoridor_core import Board, Colour, Game, Move, Position, QuoridorError
from quoridor_game.events import Observed

_START = Board.of_game(Game())
# With no presses to go by, a move counts until it is taken back; and a sparse bag can skip one.
_MOST_TAKEN_BACK = _MOST_AT_ONCE = 2


def follow(frames: Iterable[Observed], opening: Score | None) -> list[Score]:
    """`opening` is the game at the first frame, if known. Otherwise the start is awaited."""
    game = Game(opening.start, opening.moves) if opening else None
    scores = [replace(opening, game_id="1")] if opening else []
    number, last = 1, None
    for frame in frames:
        board = frame.board
        if frame.status != "ok" or not frame.still or (last and board.same_places(last)):
            continue
        last = board
        if game and (explained := _explain(game, board)):
            game = explained
        elif board.same_places(_START):
            game, number = Game(), number + 1
        else:
            continue
        outcome = game.outcome()
        winner = str(outcome.winner or "draw") if outcome else ""
        moves = tuple(map(str, game.moves))
        scores.append(Score(frame.stamp_s, str(number), game.start, moves, winner))
    return scores


def _explain(game: Game, board: Board) -> Game | None:
    """The least change to the game that gives this board."""
    if game.outcome():
        return None
    for back in range(min(_MOST_TAKEN_BACK, len(game.moves)) + 1):
        kept = game.moves[: len(game.moves) - back]
        starts = [game.start]
        if not kept:
            starts += [replace(game.start, to_move=side) for side in Colour]
        for start in starts:
            position = game.positions[len(kept)] if kept else start
            if (moves := _moves_to(position, board, _MOST_AT_ONCE)) is not None:
                return Game(start, (*kept, *moves))
    return None


def _moves_to(position: Position, board: Board, most: int) -> list[Move] | None:
    if board.same_places(Board.of_game(Game(position))):
        return []
    side = position.to_move
    added = sorted(board.walls.keys() - position.walls)
    tries: list[Move] = [wall for wall in added if board.walls[wall] in (side, "other")]
    if (pawn := board.pawn(side)) and pawn != position.pawn(side):
        tries.append(pawn)
    for move in tries if most else ():
        try:
            rest = _moves_to(position.play(move), board, most - 1)
        except QuoridorError:
            continue
        if rest is not None:
            return [move, *rest]
    return None
