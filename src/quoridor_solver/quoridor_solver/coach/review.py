"""Going over a game: the chances after each move, and the moves that changed them."""

from collections.abc import Callable
from dataclasses import dataclass

from quoridor_core import Colour, Game, Move, Position
from quoridor_solver.coach.reasons import Reason, why_worse
from quoridor_solver.engines.engine import Engine, Limits

TURNING_POINT = 0.15  # The least chance of winning that a move must throw away to be named.


@dataclass(frozen=True)
class MoveReview:
    number: int  # As in a record: both sides' moves share one.
    colour: Colour
    played: Move
    best_line: tuple[Move, ...]
    before: float  # The mover's chance of winning.
    after: float
    position: Position  # Before the move.
    answer: tuple[Move, ...]  # The engine's line after it.

    @property
    def reason(self) -> Reason:
        """Why the move is worse than the engine's."""
        return why_worse(self.position, self.played, self.best_line[0], self.answer)

    @property
    def is_turning_point(self) -> bool:
        return self.played != self.best_line[0] and self.before - self.after >= TURNING_POINT


@dataclass(frozen=True)
class Review:
    red_chances: tuple[float, ...]  # At the start, and after each move.
    verdicts: tuple[MoveReview, ...]
    best_line: tuple[Move, ...] = ()  # From the last position, unless a pawn has won.


def review_game(
    game: Game, limits: Limits, progress: Callable[[int], None] = lambda _: None
) -> Review:
    """Works from the last move back, so that each search already knows what followed."""
    engine, rest = Engine(), Game(game.start, game.moves)
    best_line: tuple[Move, ...] = ()
    if winner := rest.position.winner:
        red_chance = float(winner == Colour.RED)
    else:
        thought = engine.think(rest, "max", limits)
        red_chance, best_line = _for(rest.position.to_move, thought.win_chance), thought.line
    red_chances = [red_chance]
    verdicts: list[MoveReview] = []
    while rest.moves:
        progress(len(verdicts))
        played = rest.pop()
        mover, thought = rest.position.to_move, engine.think(rest, "max", limits)
        after = _for(mover, red_chances[-1])
        before = thought.win_chance
        red_chances.append(_for(mover, before))
        number, answer = len(rest.moves) // 2 + 1, verdicts[-1].best_line if verdicts else best_line
        verdicts.append(
            MoveReview(number, mover, played, thought.line, before, after, rest.position, answer)
        )
    return Review(tuple(reversed(red_chances)), tuple(reversed(verdicts)), best_line)


def _for(colour: Colour, chance: float) -> float:
    """Between red's chance and this colour's, in either direction."""
    return chance if colour == Colour.RED else 1 - chance
