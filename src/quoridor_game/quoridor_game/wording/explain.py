"""What changed on the board, and in plain words how to put a wrong board right."""

from __future__ import annotations

from quoridor_core import Board, Colour, IllegalMoveError, Move, Position, Wall
from quoridor_core.errors import Illegal
from quoridor_game.wording.prompt import Prompt, fix
from quoridor_game.wording.sentence import Sentence, Voice, say

_STEPS_SHOWN = 3
_RULES = {
    Illegal.OCCUPIED: say("Two pawns cannot share a square."),
    Illegal.TOO_FAR: say("That is too far: a pawn steps one square, or over the other pawn."),
    Illegal.THROUGH_WALL: say("A wall blocks that step."),
    Illegal.BAD_JUMP: say(
        "A pawn goes diagonally only round the other pawn, if it cannot jump it."
    ),
    Illegal.NO_WALLS_LEFT: say("You have no walls left."),
    Illegal.OVERLAPS: say("That wall overlaps another."),
    Illegal.CROSSES: say("That wall crosses another."),
    Illegal.SEALS_IN: say("That wall leaves a pawn no path to its goal."),
}


def persons_move(position: Position, seen: Board) -> Move | Prompt | None:
    """The one legal move that was made; or what is wrong; or None if nothing has changed."""
    added = tuple(sorted(seen.walls.keys() - position.walls))
    gone = tuple(sorted(position.walls - seen.walls.keys()))
    red_back = say("Put the red pawn back on {place}.", place=position.red)
    blue_back = say("Put your pawn back on {place}.", place=position.blue)
    if seen.red != position.red:
        why = say("The red pawn is mine.") if seen.red else say("The red pawn is missing.")
        return fix(why, red_back).marking(seen.red, position.red)
    if seen.blue is None:
        return fix(say("The blue pawn is missing."), blue_back).marking(position.blue)
    if len(gone) == len(added) == 1:
        return _move_wall(added[0], gone[0]).after(say("Walls stay where they were put."))
    if gone:
        words = say("A wall is missing: put one back at {places}.", places=gone)
        return fix(words).marking(*gone)
    stepped, too_much = seen.blue != position.blue, say("That is more than one move.")
    take_back = say("Take back the wall at {places}.", places=added)
    if stepped and added:
        return fix(too_much, take_back).marking(seen.blue, *added)
    if len(added) > 1:
        words = say("Leave only one of the walls at {places}.", places=added)
        return fix(too_much, words).marking(*added)
    if not stepped and not added:
        return None
    move: Move = added[0] if added else seen.blue
    try:
        position.play(move)
    except IllegalMoveError as error:
        rule = _RULES.get(error.reason, say("That move is not allowed."))
        if isinstance(move, Wall):
            return fix(rule, take_back).marking(move)
        return fix(rule, blue_back).marking(move, position.blue)
    if isinstance(move, Wall) and _is_the_robots(move, position, seen):
        return fix(say("The red walls are mine."), take_back).marking(move)
    return move


def _is_the_robots(wall: Wall, position: Position, seen: Board) -> bool:
    """Colour alone is not enough: racks get mixed, and a set may have walls of one colour."""
    return (
        seen.walls[wall] == Colour.RED
        and len(seen.red_rack) < position.red_walls_left
        and len(seen.blue_rack) >= position.blue_walls_left
    )


def differences(seen: Board, wanted: Board) -> list[Prompt]:
    """One step for each piece that is not where it should be."""
    extra = sorted(seen.walls.keys() - wanted.walls.keys())
    lacking = sorted(wanted.walls.keys() - seen.walls.keys())
    if len(extra) == len(lacking) == 1:
        return [*_pawn_steps(seen, wanted), _move_wall(*extra, *lacking)]
    steps = _pawn_steps(seen, wanted)
    for wall in extra:
        steps.append(
            fix(say("Put the wall at {place} back in its rack.", place=wall)).marking(wall)
        )
    for wall in lacking:
        words = {
            "red": say("Put a red wall at {place}.", place=wall),
            "blue": say("Put a blue wall at {place}.", place=wall),
        }.get(wanted.walls[wall], say("Put a wall at {place}.", place=wall))
        steps.append(fix(words).marking(wall))
    return steps


def guidance(seen: Board, wanted: Board) -> Prompt:
    steps = differences(seen, wanted)
    if len(seen.walls) > 1 and not wanted.walls:
        clear = fix(say("Put all the walls back in their racks.")).marking(*sorted(seen.walls))
        steps = [*_pawn_steps(seen, wanted), clear]
    words = [sentence for step in steps[:_STEPS_SHOWN] for sentence in step.sentences]
    if len(steps) > _STEPS_SHOWN:
        words.append(say("Then {count} more.", Voice.SILENT, count=len(steps) - _STEPS_SHOWN))
    return fix(*words).marking(*(mark for step in steps for mark in step.marks))


def my_move(move: Move) -> Sentence:
    if isinstance(move, Wall):
        return say("My move is a wall at {place}.", Voice.ONCE, place=move)
    return say("My move is a step to {place}.", Voice.ONCE, place=move)


def seen_move(move: Move, voice: Voice) -> Sentence:
    if isinstance(move, Wall):
        return say("I see a wall at {place}.", voice, place=move)
    return say("I see a step to {place}.", voice, place=move)


def hinted_move(move: Move) -> Sentence:
    if isinstance(move, Wall):
        return say("Hint: a wall at {place}.", place=move)
    return say("Hint: a step to {place}.", place=move)


def _pawn_steps(seen: Board, wanted: Board) -> list[Prompt]:
    words = {
        Colour.RED: say("Put the red pawn on {place}.", place=wanted.red),
        Colour.BLUE: say("Put the blue pawn on {place}.", place=wanted.blue),
    }
    wrong = (colour for colour in Colour if seen.pawn(colour) != wanted.pawn(colour))
    return [fix(words[colour]).marking(wanted.pawn(colour)) for colour in wrong]


def _move_wall(source: Wall, target: Wall) -> Prompt:
    words = say("Move the wall at {source} to {target}.", source=source, target=target)
    return fix(words).marking(source, target)
