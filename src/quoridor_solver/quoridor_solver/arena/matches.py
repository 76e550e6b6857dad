"""Matches: each opening is played twice, with the colours swapped, under our rules."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random

from quoridor_core import Colour, Game, Move, QuoridorError, Record
from quoridor_solver.arena.contestant import Contestant, ContestantError, SilenceError
from quoridor_solver.engines.greedy import deficit, step_to_goal

ILLEGAL_MOVE = "illegal_move"
NO_ANSWER = "no_answer"
OUT_OF_TIME = "out_of_time"
ALLOWANCE_S = 0.1  # On top of a move's time, for passing it on and for a busy computer.


@dataclass(frozen=True)
class Clock:
    start_s: float
    increment_s: float

    def go(self, left_s: Mapping[Colour, float]) -> str:
        red_ms, blue_ms = (int(1000 * left_s[colour]) for colour in Colour)
        increment_ms = int(1000 * self.increment_s)
        return f"go wtime {red_ms} btime {blue_ms} winc {increment_ms} binc {increment_ms}"


@dataclass(frozen=True)
class Played:
    game: Game
    first_plays: Colour
    winner: Colour | None
    ending: str  # One of quoridor_core.Ending, or one of the forfeits above.
    message: str = ""

    @property
    def points(self) -> float:
        """The first contestant's."""
        return 0.5 if self.winner is None else float(self.winner == self.first_plays)

    def record(self, first: str, second: str) -> Record:
        red, blue = (first, second) if self.first_plays == Colour.RED else (second, first)
        tags = {"Red": red, "Blue": blue, "Result": self.winner or "draw", "Ending": self.ending}
        return Record(self.game, tags | ({"Reason": self.message} if self.message else {}))

    @property
    def forfeited(self) -> bool:
        return self.ending in (ILLEGAL_MOVE, NO_ANSWER, OUT_OF_TIME)


def openings(seed: int) -> Iterator[tuple[Move, ...]]:
    """Distinct and roughly level: both sides place as many walls, and neither path is far ahead."""
    random, seen = Random(seed), set()
    while True:
        game = Game()
        rounds = ["step"] * random.randint(1, 3) + ["wall"] * random.choice((0, 1, 1, 1, 2))
        random.shuffle(rounds)
        for kind in rounds:
            for _ in Colour:
                if kind == "wall":
                    game.push(random.choice(game.position.wall_moves()))
                elif random.random() < 0.2:
                    game.push(random.choice(game.position.pawn_moves()))
                else:
                    game.push(step_to_goal(game.position))
        if abs(deficit(game.position)) <= 1 and game.position not in seen:
            seen.add(game.position)
            yield game.moves


def play_match(
    first: Contestant, second: Contestant, go: str | Clock, patience_s: float, seed: int
) -> Iterator[Played]:
    """Goes on for as long as it is asked. The caller closes the contestants."""
    random = Random(seed)
    for opening in openings(seed):
        for colour in Colour:
            for contestant in (first, second):
                contestant.new_game(random.randint(1, 2**31))
            yield play_game({colour: first, colour.other: second}, colour, opening, go, patience_s)


def play_game(
    players: Mapping[Colour, Contestant],
    first_plays: Colour,
    opening: tuple[Move, ...],
    go: str | Clock,
    patience_s: float,
) -> Played:
    game = Game(moves=opening)
    left_s = dict.fromkeys(Colour, go.start_s if isinstance(go, Clock) else 0.0)
    while not (outcome := game.outcome()):
        mover = game.position.to_move
        try:
            if isinstance(go, Clock):
                move = players[mover].choose(game, go.go(left_s), left_s[mover] + patience_s)
                if players[mover].latest_s > left_s[mover]:
                    return Played(game, first_plays, mover.other, OUT_OF_TIME)
                left_s[mover] += go.increment_s - players[mover].latest_s
            else:
                move = players[mover].choose(game, go, patience_s)
            game.push(move)
        except ContestantError as error:
            players[mover].close(0.0)
            ending = OUT_OF_TIME if isinstance(error, SilenceError) else NO_ANSWER
            return Played(game, first_plays, mover.other, ending, str(error))
        except QuoridorError as error:
            return Played(game, first_plays, mover.other, ILLEGAL_MOVE, str(error))
    return Played(game, first_plays, outcome.winner, outcome.ending.value)
