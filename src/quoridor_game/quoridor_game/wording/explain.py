"""What changed on the board, and in plain words how to put a wrong board right."""

from __future__ import annotations

from collections.abc import Iterable

from quoridor_core import Board, Colour, IllegalMoveError, Move, Position, Wall
from quoridor_game.wording.prompt import Prompt, fix

_STEPS_SHOWN = 3


def persons_move(position: Position, seen: Board) -> Move | Prompt | None:
    """The one legal move that was made; or what is wrong; or None if nothing has changed."""
    added = sorted(seen.walls.keys() - position.walls)
    gone = sorted(position.walls - seen.walls.keys())
    if seen.red is None:
        return fix(f"The red pawn is missing. Put it back on {position.red}.", position.red)
    if seen.red != position.red:
        words = f"The red pawn is mine. Put it back from {seen.red} to {position.red}."
        return fix(words, seen.red, position.red)
    if seen.blue is None:
        return fix(f"The blue pawn is missing. It was on {position.blue}.", position.blue)
    if len(gone) == len(added) == 1:
        words = f"The wall at {gone[0]} was moved to {added[0]}. Walls stay put: move it back."
        return fix(words, *gone, *added)
    if len(gone) == 1:
        return fix(f"The wall at {gone[0]} is missing. Put it back.", *gone)
    if gone:
        return fix(f"The walls at {_listed(gone)} are missing. Put them back.", *gone)
    stepped = seen.blue != position.blue
    if stepped and added:
        return fix(
            f"That is more than one move: a step to {seen.blue} and {_walls(added)}. Put your pawn "
            f"back on {position.blue}, or take back {'the walls' if added[1:] else 'the wall'}.",
            seen.blue,
            *added,
        )
    if len(added) > 1:
        return fix(f"That is more than one move: {_walls(added)}. Leave only one.", *added)
    if not stepped and not added:
        return None
    move: Move = added[0] if added else seen.blue
    try:
        position.play(move)
    except IllegalMoveError as error:
        if isinstance(move, Wall):
            return fix(f"{error} Take {'it' if str(move) in str(error) else move} back.", move)
        return fix(f"{error} Put your pawn back on {position.blue}.", move, position.blue)
    return move


def differences(seen: Board, wanted: Board) -> list[Prompt]:
    """One step for each piece that is not where it should be."""
    steps = [
        fix(f"Put the {colour} pawn on {wanted.pawn(colour)}.", wanted.pawn(colour))
        for colour in Colour
        if seen.pawn(colour) != wanted.pawn(colour)
    ]
    extra = sorted(seen.walls.keys() - wanted.walls.keys())
    lacking = sorted(wanted.walls.keys() - seen.walls.keys())
    if len(extra) == len(lacking) == 1:
        return [*steps, fix(f"Move the wall at {extra[0]} to {lacking[0]}.", *extra, *lacking)]
    steps += [fix(f"Put the wall at {wall} back in its rack.", wall) for wall in extra]
    for wall in lacking:
        colour = wanted.walls[wall]
        steps.append(fix(f"Put a {'' if colour == 'other' else colour + ' '}wall at {wall}.", wall))
    return steps


def guidance(seen: Board, wanted: Board) -> Prompt:
    steps = differences(seen, wanted)
    words = [step.instruction for step in steps[:_STEPS_SHOWN]]
    if len(steps) > _STEPS_SHOWN:
        words.append(f"Then {len(steps) - _STEPS_SHOWN} more.")
    return fix(" ".join(words), *(mark for step in steps for mark in step.marks))


def in_words(move: Move) -> str:
    return f"a wall at {move}" if isinstance(move, Wall) else f"a step to {move}"


def _walls(walls: list[Wall]) -> str:
    return f"walls at {_listed(walls)}" if walls[1:] else in_words(walls[0])


def _listed(items: Iterable[object]) -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}"
