"""The services that change the game. Each returns its reply, or raises QuoridorError."""

from __future__ import annotations

from dataclasses import asdict

from quoridor_core import LEVELS, Board, Colour, Game, InvalidPositionError, Position, QuoridorError
from quoridor_core.notation import WALLS_EACH, parse_colour, quoted
from quoridor_game.events import Requested
from quoridor_game.journal.match import PERSON
from quoridor_game.referee.context import Context


def start_game(context: Context, name: str, start: Position) -> None:
    match = context.match
    if not match.outcome:
        context.save()
    number = match.number + 1
    options = asdict(match.options)
    context.note("game", id=f"{name}-{number}", number=number, start=str(start), options=options)


def check(context: Context, request: Requested) -> None:
    """Refuses what no wait for the gantry would make possible."""
    match = context.match
    if request.service == "undo" and not _own_plies(match.game):
        raise QuoridorError("You have made no move to take back.")
    if request.service == "resign" and (match.outcome or not match.begun):
        raise QuoridorError("There is no game in progress.")
    if request.service in ("new", "adopt_board") and request.argument:
        parse_colour(request.argument)


def undo(context: Context) -> str:
    game = context.match.game
    keep = _own_plies(game)[-1]
    taken_back = " and ".join(map(str, game.moves[keep:]))
    context.note("undo", keep=keep)
    return f"Took back {taken_back}. Put the pieces as I show."


def resign(context: Context) -> str:
    context.note("resign")
    return "Blue resigns."


def set_level(context: Context, text: str) -> str:
    level = text.strip().lower()
    if level not in LEVELS:
        raise QuoridorError(f"{quoted(text)} is not a level: choose from {', '.join(LEVELS)}.")
    context.choose(level=level)
    return f"The level is {level}."


def adopt_board(context: Context, name: str, side: str) -> str:
    to_move = parse_colour(side) if side else PERSON
    board = context.board
    if board is None:
        why = context.sight.blindness() or context.sight.doubt()
        raise QuoridorError(why.instruction if why else "I need a still, clear view of the board.")
    try:
        position = _position_on(board, to_move)
    except InvalidPositionError as error:
        raise QuoridorError(f"That is not a legal position. {error}") from None
    if position.winner:
        raise QuoridorError(f"That game is over: {position.winner} is on its goal row.")
    start_game(context, name, position)
    context.note("begin", start=str(position))
    return f"Playing on from {position}."


def _own_plies(game: Game) -> list[int]:
    return [ply for ply, before in enumerate(game.positions[:-1]) if before.to_move is PERSON]


def _position_on(board: Board, to_move: Colour) -> Position:
    if board.red is None or board.blue is None:
        raise InvalidPositionError(f"The {'blue' if board.red else 'red'} pawn is missing.")
    colours = list(board.walls.values())
    left = {c: max(0, min(len(board.rack(c)), WALLS_EACH - colours.count(c))) for c in Colour}
    # Walls of a third colour belong to nobody, but a set has only twenty.
    while len(colours) + sum(left.values()) > 2 * WALLS_EACH and any(left.values()):
        left[max(left, key=lambda colour: left[colour])] -= 1
    walls = frozenset(board.walls)
    position = Position(board.red, board.blue, walls, left[Colour.RED], left[Colour.BLUE], to_move)
    position.validate()
    return position
