"""The services that change the game. Each returns its commands, or raises QuoridorError."""

from __future__ import annotations

from dataclasses import replace

from quoridor_core import Board, Colour, Game, InvalidPositionError, Position, QuoridorError
from quoridor_core.notation import WALLS_EACH, parse_colour
from quoridor_game.commands import Command, Note, Reply, Save
from quoridor_game.events import Requested, Service
from quoridor_game.journal import entries
from quoridor_game.journal.entries import Options
from quoridor_game.journal.match import PERSON, Match
from quoridor_game.referee.situation import Situation
from quoridor_game.settings import level_named


def save(match: Match) -> list[Command]:
    return [Save(match.game_id, str(match.record()))] if match.game.moves else []


def new_game(
    match: Match, name: str, options: Options, start: Position | None = None
) -> list[Command]:
    """A game that was under way is saved first."""
    number, start = match.number + 1, start or Position(to_move=options.first)
    game = entries.NewGame(f"{name}-{number}", number, start, options)
    return [*([] if match.outcome else save(match)), Note(game)]


def choose(match: Match, options: Options) -> list[Command]:
    return [Note(entries.OptionsChanged(options))] if options != match.options else []


def check(match: Match, request: Requested) -> None:
    """Refuses what no wait for the gantry would make possible."""
    if request.service == Service.UNDO and not _own_plies(match.game):
        raise QuoridorError("You have made no move to take back.")
    if request.service == Service.RESIGN and (match.outcome or not match.begun):
        raise QuoridorError("There is no game in progress.")
    if request.service in (Service.NEW, Service.ADOPT_BOARD) and request.argument:
        parse_colour(request.argument)


def new(match: Match, name: str, side: str) -> list[Command]:
    first = parse_colour(side) if side else match.options.first
    reply = Reply(True, f"A new game, {first} first, starts once the pieces are set up.")
    return [*new_game(match, name, replace(match.options, first=first)), reply]


def undo(match: Match) -> list[Command]:
    keep = _own_plies(match.game)[-1]
    taken_back = " and ".join(map(str, match.game.moves[keep:]))
    reply = Reply(True, f"Took back {taken_back}. Put the pieces as I show.")
    return [Note(entries.Undone(keep)), reply]


def resign() -> list[Command]:
    return [Note(entries.Resigned()), Reply(True, "Blue resigns.")]


def set_level(now: Situation, text: str) -> list[Command]:
    level = level_named(text, now.settings.any_level)
    options = replace(now.match.options, level=level)
    return [*choose(now.match, options), Reply(True, f"The level is {level}.")]


def adopt_board(now: Situation, name: str, side: str) -> list[Command]:
    to_move = parse_colour(side) if side else PERSON
    if (board := now.board) is None:
        why = now.sight.blindness() or now.sight.doubt()
        raise QuoridorError(why.instruction if why else "I need a still, clear view of the board.")
    try:
        position = _position_on(board, to_move)
    except InvalidPositionError as error:
        raise QuoridorError(f"That is not a legal position. {error}") from None
    if position.winner:
        raise QuoridorError(f"That game is over: {position.winner} is on its goal row.")
    return [
        *new_game(now.match, name, now.match.options, position),
        Note(entries.Begun(position)),
        Reply(True, f"Playing on from {position}."),
    ]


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
