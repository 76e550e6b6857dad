"""The table's own record of the legal moves completed on it. It never asks the referee."""

from __future__ import annotations

from contextlib import suppress

from quoridor_core import Board, Colour, Game, IllegalMoveError, Move, Position, Wall


class MoveLog:
    def __init__(self, game: Game | None = None) -> None:
        self.game = game or Game()

    @property
    def moves(self) -> tuple[str, ...]:
        return tuple(map(str, self.game.moves))

    def agrees_with(self, board: Board) -> bool:
        return _shows(board, self.game.position)

    def look(self, board: Board) -> None:
        game, red_to_move = self.game, self.game.position.to_move is Colour.RED
        if move := _move_to(game.position, board):
            game.push(move)
        elif both := _move_and_answer(game.position, board):
            for move in both:
                game.push(move)
        elif back := [
            n for n in (1, 2) if n <= len(game.moves) and _shows(board, game.positions[-1 - n])
        ]:
            # It was taken back: a second move in one turn can look like the robot's.
            self.take_back_to(len(game.moves) - back[0])
        elif game.moves and red_to_move and (move := _move_to(game.positions[-2], board)):
            game.pop()  # Until the robot has answered, the person may change their mind.
            game.push(move)

    def take_back_to(self, plies: int) -> None:
        while len(self.game.moves) > plies:
            self.game.pop()


def _shows(board: Board, position: Position) -> bool:
    return (board.red, board.blue, frozenset(board.walls)) == (
        position.red,
        position.blue,
        position.walls,
    )


def _move_to(position: Position, board: Board) -> Move | None:
    move = next(iter(board.walls.keys() - position.walls), board.pawn(position.to_move))
    mover = position.to_move
    if isinstance(move, Wall) and board.walls[move] == mover.other and board.rack(mover):
        return None
    try:
        return move if move and _shows(board, position.play(move)) else None
    except IllegalMoveError:
        return None


def _move_and_answer(position: Position, board: Board) -> tuple[Move, ...]:
    """Two moves show at once if a piece was in the air, or astray, between them."""
    mover = position.to_move
    added = [wall for wall in board.walls.keys() - position.walls if board.walls[wall] == mover]
    for move in filter(None, (board.pawn(mover), *added)):
        with suppress(IllegalMoveError):
            if answer := _move_to(position.play(move), board):
                return move, answer
    return ()
