"""The services that change the game. Each returns its commands, or raises RefusalError."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from quoridor_core import (
    LEVELS,
    Board,
    Colour,
    IllegalMoveError,
    InvalidPositionError,
    Position,
    QuoridorError,
    Square,
    parse_move,
)
from quoridor_core.notation import WALLS_EACH, parse_colour, quoted
from quoridor_game.commands import Command, Discard, Note, Reply, Save
from quoridor_game.events import Requested, Service
from quoridor_game.journal import entries
from quoridor_game.journal.entries import Options
from quoridor_game.journal.match import NEW_GAME, PERSON, ROBOT, Match, result_when_given_up
from quoridor_game.referee.situation import Situation
from quoridor_game.settings import RED_PLAYERS, level_named
from quoridor_game.wording.explain import broken_rule, my_move
from quoridor_game.wording.sentence import RefusalError, Sentence, say

_LONGEST_POSITION = 400
TAKING_BACK = Reply(
    True, (say("I am taking that back already."), say("To take back more, ask again in a moment."))
)


def done(*sentences: Sentence) -> Reply:
    return Reply(True, sentences)


def save(match: Match, unless_over: str = "unfinished") -> list[Command]:
    return [Save(match.record_name, str(match.record(unless_over)))] if match.game.moves else []


def new_game(
    match: Match,
    name: str,
    options: Options,
    start: Position | None = None,
    cause: str = NEW_GAME,
    solutions: str = "",
) -> list[Command]:
    """A game that was under way is saved first. One that nobody played hands on its names."""
    number, start = match.number + 1, start or Position(to_move=options.first)
    unused = {} if match.outcome or match.persons_plies else match.names
    red, blue = (match.next_names.get(side) or unused.get(side, "") for side in (ROBOT, PERSON))
    game = entries.NewGame(f"{name}-{number}", number, start, options, red, blue, solutions, cause)
    return [*([] if match.outcome else save(match, result_when_given_up(cause))), Note(game)]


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
    if request.service == Service.NEW:
        _red_player(request.red, match.options)
        _puzzle(request)


def new(match: Match, name: str, request: Requested) -> list[Command]:
    if puzzle := _puzzle(request):
        solutions = " ".join(str(parse_move(move)) for move in request.solutions.split())
        words = say("The puzzle starts once the pieces are set up.")
        return [*new_game(match, name, match.options, puzzle, solutions=solutions), done(words)]
    first = _side(request.argument, match.options.first)
    options = replace(match.options, first=first, red=_red_player(request.red, match.options))
    words = say("A new game, blue first, starts once the pieces are set up.")
    if first is Colour.RED:
        words = say("A new game, red first, starts once the pieces are set up.")
    return [*new_game(match, name, options), done(words)]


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


def resign(match: Match) -> list[Command]:
    """Of two people, it is the one whose turn it is."""
    if match.has_two_people and match.game.position.to_move is Colour.RED:
        return [Note(entries.Resigned(Colour.RED)), done(say("Red resigns."))]
    return [Note(entries.Resigned()), done(say("Blue resigns."))]


def choose_move(match: Match, request: Requested) -> list[Command]:
    position = match.game.position
    is_due = match.begun and position.to_move is ROBOT and not (match.outcome or match.restoring)
    if match.red != "page" or match.plan or not is_due:
        raise RefusalError(say("It is not the page's turn to choose a move."))
    if request.position.split() not in ([], str(position).split()):
        raise RefusalError(say("The position has changed: choose again."))
    try:
        position.play(move := parse_move(request.argument))
    except IllegalMoveError as error:
        raise RefusalError(broken_rule(error)) from None
    except QuoridorError:
        raise RefusalError(say("{text} is not a move.", text=quoted(request.argument))) from None
    return [Note(entries.Chosen(move)), done(my_move(move))]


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


def _red_player(text: str, options: Options) -> str:
    if (red := text.strip().lower() or options.red) not in RED_PLAYERS:
        words = say("{text} cannot play red: write engine, person or page.", text=quoted(text))
        raise RefusalError(words)
    return red


def _puzzle(request: Requested) -> Position | None:
    if not (request.position.strip() or request.solutions):
        return None
    with suppress(QuoridorError):
        position = Position.from_text(request.position[:_LONGEST_POSITION])
        answered = [position.play(move) for move in request.solutions.split()]
        if answered and position.to_move is PERSON:
            return position
    raise RefusalError(say("A puzzle is a legal position with blue to move, and its solutions."))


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
