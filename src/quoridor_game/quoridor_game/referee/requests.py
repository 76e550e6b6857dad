"""The services that change the game. Each returns its commands, or raises RefusalError."""

from __future__ import annotations

from dataclasses import replace

from quoridor_core import (
    LEVELS,
    Board,
    Colour,
    InvalidPositionError,
    Position,
    QuoridorError,
    Square,
)
from quoridor_core.notation import WALLS_EACH, parse_colour, quoted
from quoridor_game.commands import Command, Discard, Note, Reply, Save
from quoridor_game.events import Requested, Service
from quoridor_game.journal import entries
from quoridor_game.journal.entries import Options
from quoridor_game.journal.match import PERSON, Match
from quoridor_game.referee.situation import Situation
from quoridor_game.settings import level_named
from quoridor_game.wording.sentence import RefusalError, Sentence, say

_LONGEST_NAME = 24
TAKING_BACK = Reply(True, (say("I am taking that back already."),))


def done(*sentences: Sentence) -> Reply:
    return Reply(True, sentences)


def save(match: Match, unless_over: str = "unfinished") -> list[Command]:
    return [Save(match.record_name, str(match.record(unless_over)))] if match.game.moves else []


def new_game(
    match: Match,
    name: str,
    options: Options,
    start: Position | None = None,
    left_as: str = "unfinished",
) -> list[Command]:
    """A game that was under way is saved first."""
    number, start = match.number + 1, start or Position(to_move=options.first)
    game = entries.NewGame(f"{name}-{number}", number, start, options)
    return [*([] if match.outcome else save(match, left_as)), Note(game)]


def choose(match: Match, options: Options) -> list[Command]:
    return [Note(entries.OptionsChanged(options))] if options != match.options else []


def check(match: Match, request: Requested, table_has_changed: bool) -> None:
    """Refuses what no wait for the gantry would make possible."""
    undoable = match.persons_plies or match.resigned or table_has_changed
    if request.service == Service.UNDO and not undoable:
        raise RefusalError(say("You have made no move to take back."))
    if request.service == Service.RESIGN and (match.outcome or not match.begun):
        raise RefusalError(say("There is no game in progress."))
    if request.service in (Service.NEW, Service.ADOPT_BOARD):
        _side(request.argument, PERSON)


def new(match: Match, name: str, side: str) -> list[Command]:
    first = _side(side, match.options.first)
    words = say("A new game, blue first, starts once the pieces are set up.")
    if first is Colour.RED:
        words = say("A new game, red first, starts once the pieces are set up.")
    return [*new_game(match, name, replace(match.options, first=first)), done(words)]


def undo(match: Match, table_has_changed: bool) -> list[Command]:
    """One step, the latest: a resignation, what was done since the last move, or a whole turn."""
    as_it_was, show = Note(entries.Undone(len(match.game.moves))), say("Put the pieces as I show.")
    if match.resigned:
        return [as_it_was, Discard(match.record_name), done(say("We play on."))]
    if table_has_changed:
        return [as_it_was, done(show)]
    keep = match.persons_plies[-1]
    took_back = say("Took back {moves}.", moves=match.game.moves[keep:])
    return [Note(entries.Undone(keep)), done(took_back, show)]


def resign() -> list[Command]:
    return [Note(entries.Resigned()), done(say("Blue resigns."))]


def set_level(now: Situation, text: str) -> list[Command]:
    try:
        level = level_named(text, now.settings.any_level)
    except QuoridorError:
        words = say(
            "{text} is not a level: choose from {levels}.",
            text=quoted(text),
            levels=", ".join(LEVELS),
        )
        raise RefusalError(words) from None
    options = replace(now.match.options, level=level)
    return [*choose(now.match, options), done(say("The level is {level}.", level=level))]


def set_player(match: Match, text: str) -> list[Command]:
    name = " ".join(text.split())
    if len(name) > _LONGEST_NAME or not name.isprintable():
        raise RefusalError(say("A name has up to {count} plain characters.", count=_LONGEST_NAME))
    named = entries.Named(name)
    again = save(match.after(named)) if match.outcome else []
    return [*([Note(named), *again] if name != match.player else []), done(say("Noted."))]


def adopt_board(now: Situation, name: str, side: str) -> list[Command]:
    if (board := now.board) is None:
        why = now.sight.blindness() or now.sight.doubt()
        raise RefusalError(
            *why.sentences if why else [say("I need a still, clear view of the board.")]
        )
    if board.red is None or board.blue is None:
        missing = say("The blue pawn is missing.") if board.red else say("The red pawn is missing.")
        raise RefusalError(missing)
    try:
        position = _position_on(board, board.red, board.blue, _side(side, PERSON))
    except InvalidPositionError:
        words = say("That is not a legal position: walls cross, or leave a pawn no path.")
        raise RefusalError(words) from None
    if position.winner:
        raise RefusalError(say("That game is over: a pawn is on its goal row."))
    return [
        *new_game(now.match, name, now.match.options, position),
        Note(entries.Begun(position)),
        done(say("Playing on from the table.")),
    ]


def _side(text: str, otherwise: Colour) -> Colour:
    try:
        return parse_colour(text) if text else otherwise
    except QuoridorError:
        words = say("{text} is not a side: write red or blue.", text=quoted(text))
        raise RefusalError(words) from None


def _position_on(board: Board, red: Square, blue: Square, to_move: Colour) -> Position:
    colours = list(board.walls.values())
    left = {c: max(0, min(len(board.rack(c)), WALLS_EACH - colours.count(c))) for c in Colour}
    # Walls of a third colour belong to nobody, but a set has only twenty.
    while len(colours) + sum(left.values()) > 2 * WALLS_EACH and any(left.values()):
        left[max(left, key=lambda colour: left[colour])] -= 1
    walls = frozenset(board.walls)
    position = Position(red, blue, walls, left[Colour.RED], left[Colour.BLUE], to_move)
    position.validate()
    return position
