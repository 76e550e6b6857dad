"""Games at the simulated table, one after another: who does what when, and the score-keeping."""

from __future__ import annotations

import random
from collections.abc import Callable
from functools import partial
from typing import Any

from quoridor_core import Board, Colour, Game, Move, Position, QuoridorError
from quoridor_sim.people import handling
from quoridor_sim.people.faults import BY_THE_PERSON, Saboteur
from quoridor_sim.people.move_log import MoveLog
from quoridor_sim.people.person import Person, random_move
from quoridor_sim.people.surroundings import GLANCE_S, Equipment, Heard, Script, until
from quoridor_sim.people.visitor import Visitor
from quoridor_sim.table import Table

_START = Board.of_game(Game())
_TEMPO_S = 1.0
_ARRANGING = ("setting_up", "tidying")


class GameSeries:
    """`human` is random, greedy, visitors, or web for one who acts only through `move_by_hand`."""

    def __init__(
        self, table: Table, equipment: Equipment, human: str, seed: int, faults: tuple[str, ...]
    ) -> None:
        self.results: list[dict[str, Any]] = []
        self._table, self._equipment = table, equipment
        self._human, self._seed = human, seed
        self._faults = tuple(f for f in faults if human != "web" or f not in BY_THE_PERSON)
        self._rng = random.Random()
        self.person = (Visitor if human == "visitors" else Person)(table, equipment, self._rng)
        self._now_s = 0.0
        self._waking: dict[Script, float] = {}
        self._errand: Script | None = None
        self._pieces = table.pieces
        self._start(self._play_games())

    @property
    def person_is_busy(self) -> bool:
        return self.person.hand is not None or self.person.pressing

    @property
    def table_is_deserted(self) -> bool:
        return isinstance(self.person, Visitor) and self.person.is_away

    def listen(self, sentence: str) -> None:
        if isinstance(self.person, Visitor):
            self.person.listen(sentence)

    def hear(self, heard: Heard) -> None:
        if heard.why != self.person.heard.why:
            self.person.why_since_s = self._now_s
        has_begun = self.person.heard.phase in _ARRANGING and heard.phase == "person_turn"
        if has_begun and not heard.moves and heard.wanted.walls:  # A puzzle has been set up.
            self.person.log = MoveLog(Game(Position.from_text(heard.start)))
        self.person.heard = heard
        if heard.phase == "restoring":
            self.person.log.take_back_to(len(heard.moves))  # An undo is agreed, not seen.

    def step(self, now_s: float) -> None:
        self._now_s = self.person.arm.now_s = now_s
        self._keep_log()
        for script, wake_s in list(self._waking.items()):
            if wake_s <= now_s and script in self._waking:
                try:
                    self._waking[script] = now_s + next(script)
                except StopIteration:
                    del self._waking[script]
                self._keep_log()

    def move_by_hand(self, source: str, target: str, press: bool, tidy: bool) -> None:
        """Raises QuoridorError for what no hand could do."""
        if self._human != "web":
            raise QuoridorError("A scripted person is playing.")
        if self._equipment.moving and not tidy:
            raise QuoridorError("Wait until the gantry has stopped.")
        piece_and_place = (
            handling.resolve(self._table, source, target) if source or target else None
        )
        earlier = self._errand

        def errand() -> Script:
            yield from until(lambda: earlier not in self._waking and not self._equipment.moving)
            if tidy:
                over = bool(self.person.heard.winner)
                yield from self.person.tidy(_START if over else self.person.heard.wanted)
            elif piece_and_place:
                yield from self.person.carry(*piece_and_place)
            if press:
                yield from self.person.press()

        self._errand = errand()
        self._start(self._errand)

    def _start(self, script: Script) -> None:
        self._waking[script] = self._now_s

    def _keep_log(self) -> None:
        if self._pieces != (pieces := self._table.pieces):
            self._pieces = pieces
            self.person.log.look(self._table.board())

    def _play_games(self) -> Script:
        person = self.person
        yield from until(lambda: person.heard.game_id)
        # The journal may hold a game from an earlier run, whose pieces would still be standing.
        resumed = person.heard
        if resumed.phase != "setting_up":
            handling.arrange(self._table, resumed.wanted)
        if isinstance(person, Visitor):
            self._start(person.come_and_go())
            self._start(person.as_the_operator())
        if resumed.winner:
            yield from self._after_game(resumed.game_id)
        while True:
            game_id, heard = person.heard.game_id, person.heard
            start = Position(to_move=Colour(heard.first))
            if game_id == resumed.game_id and heard.start:
                person.log = MoveLog(Game(Position.from_text(heard.start), heard.moves))
            else:
                person.log = MoveLog(Game(start))
                if isinstance(person, Visitor):  # What the last one left may look like a move.
                    yield from until(lambda: person.heard.phase not in _ARRANGING)
                    person.log = MoveLog(Game(start))
            person.log.look(self._table.board())
            # On the page, an undo can bring a finished game back.
            while person.heard.game_id == game_id:
                yield from self._play_game(game_id)
                yield from self._after_game(game_id)

    def _play_game(self, game_id: str) -> Script:
        person, seed = self.person, self._seed + len(self.results)
        self._rng.seed(seed)
        person.straightened = person.accepted = 0
        scripts: list[Script] = []

        def start(script: Script) -> None:
            scripts.append(script)
            self._start(script)

        saboteur = Saboteur(self._faults, person, self._equipment, self._rng)
        start(saboteur.deal(start))
        if self._human in ("random", "greedy"):
            start(person.play(self._chooser()))
        last = person.heard
        while person.heard.game_id == game_id and not (last := person.heard).winner:
            yield GLANCE_S
        if last.winner or isinstance(person, Visitor):
            self.results.append(self._result(last, seed, saboteur))
        yield from until(lambda: not self.person_is_busy)
        for script in scripts:
            script.close()
            self._waking.pop(script, None)
        person.urges.clear()

    def _after_game(self, game_id: str) -> Script:
        person = self.person
        while person.heard.winner and person.heard.game_id == game_id:
            if self._human in ("random", "greedy") and not self._equipment.moving:
                if person.heard.needs not in ("nothing", "fix_board"):
                    yield _TEMPO_S
                    yield from person.comply(insisting=True)
                    yield _TEMPO_S
                elif person.asked_about_a_pawn or not self._table.board().same_places(_START):
                    yield from person.tidy(_START)
            yield GLANCE_S

    def _chooser(self) -> Callable[[Position], Move]:
        if self._human == "random":
            return partial(random_move, rng=self._rng)
        from quoridor_solver import greedy_move

        return greedy_move

    def _result(self, heard: Heard, seed: int, saboteur: Saboteur) -> dict[str, Any]:
        log, more = self.person.log, {}
        if isinstance(self.person, Visitor):
            more = {
                "abandoned": not heard.winner,
                "operator_calls": self.person.take_operator_calls(),
            }
        return {
            **more,
            "first": heard.first,
            "moves": list(heard.moves),
            "winner": heard.winner,
            "table": {**self._table.board().to_json(), "moves": list(log.moves)},
            "faults": dict(saboteur.met),
            "seed": seed,
            "sound": heard.moves == log.moves and log.game.position.winner == heard.winner,
            "straightened": self.person.straightened,
            "accepted": self.person.accepted,
        }
