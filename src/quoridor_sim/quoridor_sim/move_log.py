"""The table's own record of the legal moves completed on it. It never asks the referee."""

from __future__ import annotations

from quoridor_core import Board, Colour, Game, IllegalMoveError, Move, Position


class MoveLog:
    def __init__(self, first: Colour = Colour.BLUE) -> None:
        self.game = Game(Position(to_move=first))

    @property
    def moves(self) -> tuple[str, ...]:
        return tuple(map(str, self.game.moves))

    def agrees_with(self, board: Board) -> bool:
        return _shows(board, self.game.position)

    def look(self, board: Board) -> None:
        game = self.game
        if move := _move_to(game.position, board):
            game.push(move)
        elif game.moves and game.position.to_move is Colour.RED:
            # Until the robot has answered, the person may change their mind.
            before = game.positions[-2]
            if _shows(board, before):
                game.pop()
            elif move := _move_to(before, board):
                game.pop()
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
    try:
        return move if move and _shows(board, position.play(move)) else None
    except IllegalMoveError:
        return None
