"""Why a move is good, or worse than another, in one sentence.

Each sentence states only what can be counted on the board. A path is a shortest one, and ignores
the other pawn. Of the sentences that are true, the one that accounts for the most steps is chosen.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from quoridor_core import Colour, Move, Position, Square, Wall
from quoridor_solver.engines.greedy import cutting_walls

_LINE_PLIES = 7  # Further on, the engine's line is too uncertain to speak of.
_DECISIVE = 100.0


@dataclass(frozen=True)
class Reason:
    template: str
    weight: float  # About the number of steps that it accounts for.
    values: Mapping[str, object] = field(default_factory=dict)
    shown: tuple[Move, ...] = ()  # What it speaks of, played in turn from the position.
    path_of: Colour | None = None

    @property
    def is_specific(self) -> bool:
        return self.weight > 0

    def written(self, words: Mapping[str, str] | None = None) -> str:
        """`words` are the translations, by the English."""

        def translated(template: str) -> str:
            return (words or {}).get(template, template)

        def word(value: object) -> str:
            if isinstance(value, Colour):
                return translated(_SIDES[value].template)
            if isinstance(value, int):
                return translated((_ONE_STEP if value == 1 else _STEPS).template).format(
                    count=value
                )
            return " ".join(map(str, value)) if isinstance(value, tuple) else str(value)

        text = translated(self.template).format_map({k: word(v) for k, v in self.values.items()})
        return (
            text[0].upper() + text[1:] if self.template.startswith(("{mover}", "{rival}")) else text
        )

    def showing(self, path_of: Colour | None, *moves: Move) -> Reason:
        return replace(self, shown=moves, path_of=path_of)


def say(template: str, weight: float = 0.0, **values: object) -> Reason:
    """The template must be a literal: the tests find each one, and its translations, by that."""
    return Reason(template, weight, values)


_SIDES = {Colour.RED: say("red"), Colour.BLUE: say("blue")}
_ONE_STEP, _STEPS = say("1 step"), say("{count} steps")


def why_good(position: Position, move: Move) -> Reason:
    return max(_merits(position, move), key=lambda reason: reason.weight)


def why_worse(position: Position, played: Move, better: Move, answer: Sequence[Move]) -> Reason:
    """`answer` is the engine's line after the move that was played."""
    reasons = [
        say("The engine prefers {better}, for a reason that lies further ahead.", better=better),
        *_missed(position, played, better),
        *_spoiled(position, played, better),
        *_allowed(position, played, better, answer),
    ]
    return max(reasons, key=lambda reason: reason.weight)


def _merits(position: Position, move: Move) -> Iterator[Reason]:
    mover, rival = position.to_move, position.to_move.other
    after = position.play(move)
    yield say("The engine prefers this move, for a reason that lies further ahead.")
    if after.winner:
        yield say("This step wins the game.", _DECISIVE).showing(None, move)
        return
    if (added := _added(position, move, rival)) > 0:
        words = say(
            "This wall makes {rival}'s path {steps} longer.", added, rival=rival, steps=added
        )
        yield words.showing(rival, move)
    threat, left = _threat(replace(position, to_move=rival)), _threat(after)
    if isinstance(move, Wall) and threat > left:
        yield say(
            "One wall of {rival}'s could add {before} to {mover}'s path, and after this one "
            "at most {after}.",
            threat - left - 0.5,
            rival=rival,
            mover=mover,
            before=threat,
            after=left,
        ).showing(mover, move)
    own, other = after.distance(mover), after.distance(rival)
    if (gained := -_added(position, move, mover)) > 1:
        words = say("This jump takes {steps} off {mover}'s path.", 2, mover=mover, steps=gained)
        yield words.showing(mover, move)
    elif gained == 1:
        yield say(
            "This step is on a shortest path: {mover} then needs {own}, and {rival} {other}.",
            1,
            mover=mover,
            rival=rival,
            own=own,
            other=other,
        ).showing(mover, move)


def _missed(position: Position, played: Move, better: Move) -> Iterator[Reason]:
    """What the better move would have done."""
    mover, rival = position.to_move, position.to_move.other
    if position.play(better).winner:
        yield say("{better} would have won at once.", _DECISIVE, better=better).showing(
            None, better
        )
    added, instead = _added(position, better, rival), _added(position, played, rival)
    if added > instead:
        yield say(
            "The wall {better} would have made {rival}'s path {steps} longer.",
            added - instead,
            better=better,
            rival=rival,
            steps=added,
        ).showing(rival, better)
    own, best = (position.play(move).distance(mover) for move in (played, better))
    if isinstance(played, Square) and isinstance(better, Square) and own > best:
        yield say(
            "After this step {mover} needs {own}, and after {better} only {best}.",
            own - best,
            mover=mover,
            own=own,
            better=better,
            best=best,
        ).showing(mover, played)


def _spoiled(position: Position, played: Move, better: Move) -> Iterator[Reason]:
    """What is wrong with the move in itself."""
    mover, rival = position.to_move, position.to_move.other
    own, other = (_added(position, played, side) for side in (mover, rival))
    if isinstance(played, Square):
        if own > 0:
            words = say(
                "This step makes {mover}'s path {steps} longer.", own, mover=mover, steps=own
            )
            yield words.showing(mover, played)
        return
    if own > max(0, _added(position, better, mover)):
        words = say(
            "This wall makes {mover}'s own path {steps} longer.", own, mover=mover, steps=own
        )
        yield words.showing(mover, played)
    if other == 0 and (isinstance(better, Square) or _added(position, better, rival)):
        words = say("This wall costs a turn, and makes {rival}'s path no longer.", 1.5, rival=rival)
        yield words.showing(rival, played)
    elif other == 1 and isinstance(better, Square):
        words = say(
            "This wall costs a turn, and adds only 1 step to {rival}'s path.", 0.7, rival=rival
        )
        yield words.showing(rival, played)


def _allowed(
    position: Position, played: Move, better: Move, answer: Sequence[Move]
) -> Iterator[Reason]:
    """What the other side can do now, and could not have done as well after the better move."""
    mover, rival = position.to_move, position.to_move.other
    after, otherwise = position.play(played), position.play(better)
    if not answer:
        return
    reply, sides = answer[0], {"mover": mover, "rival": rival}
    could_anyway = reply in otherwise.legal_moves()
    if after.play(reply).winner and not (could_anyway and otherwise.play(reply).winner):
        words = say("{rival} can now win at once.", _DECISIVE - 1, rival=rival)
        yield words.showing(None, played, reply)
    gained = -_added(after, reply, rival)
    if gained > 1 and not could_anyway:
        words = say("{rival} can now jump to {reply}.", 1.2, rival=rival, reply=reply)
        yield words.showing(rival, played, reply)
    added = _added(after, reply, mover)
    if added > (anyway := _added(otherwise, reply, mover) if could_anyway else 0):
        values = {**sides, "reply": reply, "steps": added}
        words = say(
            "{rival} can now play {reply}, which makes {mover}'s path {steps} longer.",
            added - anyway + 0.1,
            **values,
        )
        if isinstance(played, Wall) and not after.walls_left(mover):
            words = say(
                "That was {mover}'s last wall, and {rival} can now play {reply}, which makes "
                "{mover}'s path {steps} longer.",
                words.weight,
                **values,
            )
        yield words.showing(mover, played, reply)
    if isinstance(played, Wall) and isinstance(better, Square) and not after.walls_left(mover):
        own, other = after.distance(mover), after.distance(rival)
        if other <= own:
            yield say(
                "That was {mover}'s last wall: {rival} now needs {other}, and {mover} {own}.",
                2,
                own=own,
                other=other,
                **sides,
            ).showing(rival, played)
    yield from _further_on(position, played, tuple(answer[:_LINE_PLIES]))


def _further_on(position: Position, played: Move, line: tuple[Move, ...]) -> Iterator[Reason]:
    """The wall of the other side's that hurts most in the engine's line."""
    mover, rival = position.to_move, position.to_move.other
    reached = position.play(played)
    for ply, move in enumerate(line):
        if ply and reached.to_move is rival and (added := _added(reached, move, mover)) > 1:
            yield say(
                "After {line}, {rival} can play {wall}, which makes {mover}'s path {steps} longer.",
                added / (1 + ply),
                line=line[:ply],
                rival=rival,
                wall=move,
                mover=mover,
                steps=added,
            ).showing(mover, played, *line[: ply + 1])
        reached = reached.play(move)


def _added(position: Position, move: Move, colour: Colour) -> int:
    return position.play(move).distance(colour) - position.distance(colour)


def _threat(position: Position) -> int:
    """The most that the side to move can add to the other's path with one wall."""
    victim = position.to_move.other
    return max((_added(position, wall, victim) for wall in cutting_walls(position)), default=0)
