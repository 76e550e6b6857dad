"""What changed on the board, and in plain words how to put a wrong board right."""

from __future__ import annotations

from contextlib import suppress

from quoridor_core import Board, Colour, IllegalMoveError, Move, Position, Wall
from quoridor_core.errors import Illegal
from quoridor_game.wording.prompt import Prompt, fix
from quoridor_game.wording.sentence import Sentence, Voice, say

_STEPS_SHOWN = 3
_MISSING = {
    Colour.RED: say("The red pawn is missing."),
    Colour.BLUE: say("The blue pawn is missing."),
}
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


def broken_rule(error: IllegalMoveError) -> Sentence:
    return _RULES.get(error.reason, say("That move is not allowed."))


def persons_move(position: Position, seen: Board, two_people: bool = False) -> Move | Prompt | None:
    """The one legal move that was made; or what is wrong; or None if nothing has changed."""
    mover, rival = position.to_move, position.to_move.other
    added = tuple(sorted(seen.walls.keys() - position.walls))
    gone = tuple(sorted(position.walls - seen.walls.keys()))
    was, now = position.pawn(mover), seen.pawn(mover)
    own_back = say("Put your pawn back on {place}.", place=was)
    if seen.pawn(rival) != position.pawn(rival):
        why = whose_turn(mover) if two_people else say("The red pawn is mine.")
        words = why if seen.pawn(rival) else _MISSING[rival], _put_back(rival, position)
        return fix(*words).marking(seen.pawn(rival), position.pawn(rival))
    if now is None:
        return fix(_MISSING[mover], own_back).marking(was)
    if len(gone) == len(added) == 1:
        return _move_wall(added[0], gone[0]).after(say("Walls stay where they were put."))
    if gone:
        return fix(say("A wall is missing: put one back at {places}.", places=gone)).marking(*gone)
    stepped, too_much = now != was, say("That is more than one move.")
    take_back = say("Take back the wall at {places}.", places=added)
    if stepped and added:
        return fix(too_much, take_back).marking(now, *added)
    if len(added) > 1:
        only_one = say("Leave only one of the walls at {places}.", places=added)
        return fix(too_much, only_one).marking(*added)
    if not stepped and not added:
        return None
    move: Move = added[0] if added else now
    try:
        position.play(move)
    except IllegalMoveError as error:
        if isinstance(move, Wall):
            return fix(broken_rule(error), take_back).marking(move)
        return fix(broken_rule(error), own_back).marking(move, was)
    if isinstance(move, Wall) and _is_the_rivals(move, position, seen):
        why = whose_turn(mover) if two_people else say("The red walls are mine.")
        return fix(why, take_back).marking(move)
    return move


def answered_move(position: Position, seen: Board) -> Move | None:
    """Of two people, the second may answer before the camera has had a clear look at the first's
    move. This is that move, if the board shows it and a legal answer."""
    mover = position.to_move
    walls = [wall for wall in seen.walls.keys() - position.walls if seen.walls[wall] == mover]
    for move in filter(None, (seen.pawn(mover), *sorted(walls))):
        with suppress(IllegalMoveError):
            answer = persons_move(position.play(move), seen, two_people=True)
            if isinstance(answer, Move) and answer not in walls:
                return move
    return None


def whose_turn(colour: Colour) -> Sentence:
    return say("Red's turn.") if colour is Colour.RED else say("Blue's turn.")


def _put_back(colour: Colour, position: Position) -> Sentence:
    if colour is Colour.RED:
        return say("Put the red pawn back on {place}.", place=position.red)
    return say("Put the blue pawn back on {place}.", place=position.blue)


def _is_the_rivals(wall: Wall, position: Position, seen: Board) -> bool:
    """Colour alone is not enough: racks get mixed, and a set may have walls of one colour."""
    mover, rival = position.to_move, position.to_move.other
    return (
        seen.walls[wall] == rival
        and len(seen.rack(rival)) < position.walls_left(rival)
        and len(seen.rack(mover)) >= position.walls_left(mover)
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
