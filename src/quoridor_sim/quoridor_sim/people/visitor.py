"""Strangers at an open day, one after another. They know no rules, and read no screen.

They see the table, and understand English sentences. `heard` is for the score-keeping alone.
"""

from __future__ import annotations

import random
import re
from collections import deque
from dataclasses import replace

from quoridor_core import SQUARES, WALLS, Colour, Move, RackSlot, Wall, geometry, parse_move
from quoridor_core.hazards import Hazard
from quoridor_sim.people import handling
from quoridor_sim.people.person import MIDDLE, Person
from quoridor_sim.people.surroundings import GLANCE_S, Equipment, Script, until
from quoridor_sim.scene import Kind, Piece
from quoridor_sim.table import Table

_PLACE = re.compile(r"\b([A-I][1-9])(?:, ([hv])(?:orizontal|ertical))?")
_LISTENING_S = 0.4  # For the rest of the instruction.
_WALKS_OFF = 0.03  # Of their turns.
_WALL_SHARE = 0.2
_NEXT_ARRIVES_S = (2.0, 40.0)  # After the last one's game has ended.
_COMES_ANYWAY_S = 200.0  # The robot may have had something more urgent to say than that.
_OPERATOR_LOOKS_S = 1.5
_NOTHING_HAPPENS_S = 25.0  # Then they press the button, to see what it does.
_FETCH_SOMEBODY_S = 150.0  # With nothing moved by them or by the gantry.


class Visitor(Person):
    def __init__(self, table: Table, equipment: Equipment, rng: random.Random) -> None:
        super().__init__(table, equipment, rng)
        self.is_away = False
        self._ears: deque[str] = deque(maxlen=12)
        self._operator_calls = 0
        self._game_has_ended = self._operator_has_stopped_it = False

    def listen(self, sentence: str) -> None:
        self._game_has_ended |= bool(re.search("New game|Welcome", sentence))
        if not self.is_away:
            self._ears.append(sentence)

    def take_operator_calls(self) -> int:
        calls, self._operator_calls = self._operator_calls, 0
        return calls

    def stop_the_machine(self, for_s: float) -> Script:
        """Visitors have no page, so this is the operator, who comes back to resume."""
        self._operator_has_stopped_it = True
        yield from super().stop_the_machine(for_s)

    def as_the_operator(self) -> Script:
        """Who accepts the table before the first visitor comes, and lifts their own stops."""
        while True:
            yield _OPERATOR_LOOKS_S
            heard = self.heard
            is_stopped = heard.needs == "see_to_machine" and heard.why == Hazard.STOPPED.code
            if is_stopped and self._operator_has_stopped_it and not self._wants_it_stopped:
                self._equipment.call("machine/home")
            elif heard.needs == "accept_table":
                self._equipment.call("workspace/accept")

    def come_and_go(self) -> Script:
        pieces, quiet_s, stuck_s = self._table.pieces, 0.0, 0.0
        while True:
            yield GLANCE_S
            quiet_s, stuck_s = quiet_s + GLANCE_S, stuck_s + GLANCE_S
            if self._equipment.moving or pieces != self._table.pieces:
                pieces, quiet_s, stuck_s = self._table.pieces, 0.0, 0.0
            if self._equipment.moving and self._give_in_to("hand_in_motion"):
                yield from self._meddle()
            elif stuck_s > _FETCH_SOMEBODY_S:
                stuck_s = 0.0
                yield from self._fetch_the_operator()
            elif self._ears:
                yield _LISTENING_S
                said, quiet_s = " ".join(self._ears), 0.0
                self._ears.clear()
                yield from self._act_on(said)
            elif quiet_s > _NOTHING_HAPPENS_S:
                quiet_s = 0.0
                yield from self.press()
                yield from self.reach(MIDDLE, lambda: None)  # The original hears one press only.

    def _act_on(self, said: str) -> Script:
        """What was said before the gantry set off, or before the latest turn, is out of date."""
        said = re.split(r"Keep your hands clear\.|Take your hand away!", said)[-1]
        if re.search(r"Your turn\.|I see no move yet", said) and not re.search("Put |stand", said):
            yield from self._have_a_go(press="no press is needed" not in said)
            return
        for sentence in re.split(r"(?<=[.?!]) ", said):
            if self._equipment.moving and "press the button" not in sentence:
                return
            places = [parse_move(f"{square}{how}") for square, how in _PLACE.findall(sentence)]
            yield from self._do(sentence.lower(), places)

    def _do(self, sentence: str, places: list[Move]) -> Script:
        table = self._table
        if "take any piece from the gripper" in sentence:
            yield from self.reach(MIDDLE, self._take_held)
        elif "press the button" in sentence and not sentence.startswith("move your pawn"):
            yield from until(lambda: not self._wants_it_stopped)
            yield 3.0 if "when all is clear" in sentence else 0.0  # They look round first.
            yield from self.press()
        elif "wave a hand" in sentence:
            yield from self.reach(MIDDLE, lambda: None)
        elif "all the walls back" in sentence:
            yield from self.reach(MIDDLE, self._rack_every_wall)
        elif re.search("stand it up|straighten|in the middle of", sentence):
            yield from self.reach(MIDDLE, lambda: self._stand_up(places))
        elif not places:
            return
        elif re.search("(put|stand) (the red|the blue|your) pawn", sentence):
            colour = Colour.RED if "red" in sentence else Colour.BLUE
            yield from self._put(table.pawn(colour) or self._from_hand(Kind.PAWN), places[0])
        elif sentence.startswith("move the wall"):
            yield from self._put(table.at(places[0]), places[1])
        elif re.search("take back|in its rack|leave only one", sentence):
            for wall in filter(None, map(table.at, places[1:] if "leave" in sentence else places)):
                yield from self._put(wall, handling.free_slot(table, wall.colour))
        elif re.search("(put|stand) (a |one back)", sentence):
            colour = Colour.RED if "red" in sentence else Colour.BLUE
            for place in (place for place in places if table.at(place) is None):
                spare = self._from_hand(Kind.WALL) or handling.racked_wall(table, colour)
                yield from self._put(spare or handling.racked_wall(table, colour.other), place)

    def _have_a_go(self, press: bool) -> Script:
        """Mostly straight ahead, or else any way, whatever walls there are."""
        table, rng = self._table, self._rng
        if rng.random() < _WALKS_OFF and table.board().blue != self.log.game.start.blue:
            yield from self._walk_off()
        elif self._give_in_to("illegal_move") and self._may_move():
            yield from self._blunder()
        elif here := table.board().blue:
            if self._give_in_to("early_press"):
                yield from self.press()
            steps = [s for s in SQUARES if abs(s.column - here.column) + abs(s.row - here.row) == 1]
            moves: list[Move] = [*steps, *(s for s in steps * 4 if s.row < here.row)]
            if rng.random() < _WALL_SHARE and table.board().blue_rack:
                moves = [wall for wall in WALLS if not handling.in_the_way(table, wall)]
            move = rng.choice([move for move in moves if table.at(move) is None])
            yield from self._put(handling.piece_for(table, move), move)
            self._ears.clear()  # They know that they have moved.
            if self._give_in_to("hand"):
                yield from self._press_with_a_hand_over(geometry.centre(move))
            elif press:
                yield from self.press()
            if self._give_in_to("double_press"):
                yield from self._click()

    def _walk_off(self) -> Script:
        yield from self.reach(MIDDLE, self._fiddle)
        self.is_away, self._game_has_ended = True, False
        self._ears.clear()
        gives_up_s = self.arm.now_s + _COMES_ANYWAY_S
        yield from until(lambda: self._game_has_ended or self.arm.now_s > gives_up_s)
        yield self._rng.uniform(*_NEXT_ARRIVES_S)
        self.is_away = False
        yield from self.press()
        yield from self.reach(MIDDLE, lambda: None)

    def _fiddle(self) -> None:
        """A few pieces are left anywhere, some of them on their sides."""
        table, rng = self._table, self._rng
        for piece in rng.sample(table.pieces, rng.randrange(4)):
            free = [
                place
                for place in (SQUARES if piece.kind is Kind.PAWN else WALLS)
                if self._fits(place)
            ]
            table.put(piece, place := rng.choice(free))
            if rng.random() < 0.25 and (stood := table.at(place)):
                table.remove(stood)
                table.add(replace(stood, toppled=True, angle_deg=rng.uniform(0, 180)))

    def _fits(self, place: Move | RackSlot) -> bool:
        clashes = isinstance(place, Wall) and handling.in_the_way(self._table, place)
        return self._table.at(place) is None and not clashes

    def _put(self, piece: Piece | None, place: Move | RackSlot) -> Script:
        """Whatever is in the way is put aside first."""
        table = self._table
        if piece is None or table.at(place) == piece:
            return

        def change() -> None:
            if piece in table.pieces or piece is self._in_hand:
                other = (
                    handling.in_the_way(table, place, piece) if isinstance(place, Wall) else place
                )
                if other and (blocker := table.at(other)):
                    handling.put_aside(self._table, blocker)
                self._in_hand = None if piece is self._in_hand else self._in_hand
                table.put(piece, place)

        yield from self.reach(geometry.centre(place), change)

    def _from_hand(self, kind: Kind) -> Piece | None:
        return self._in_hand if self._in_hand and self._in_hand.kind is kind else None

    def _take_held(self) -> None:
        """A wall goes straight back in its rack. A pawn is kept until its square is named."""
        super()._take_held()
        if wall := self._from_hand(Kind.WALL):
            self._in_hand = None
            handling.put_aside(self._table, wall)

    def _stand_up(self, named: list[Move]) -> None:
        for piece in self._table.strays():
            handling.put_aside(self._table, piece)
        for place in named:
            if standing := self._table.at(place):
                self._table.put(standing, place, with_care=True)
                self.straightened += 1

    def _rack_every_wall(self) -> None:
        for wall in filter(None, map(self._table.at, self._table.board().walls)):
            handling.put_aside(self._table, wall)

    def _fetch_the_operator(self) -> Script:
        """Who reads the page, and does whatever it asks."""
        self._operator_calls += 1
        yield from self.comply(insisting=True)
