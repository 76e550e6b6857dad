"""The simulated player: a hand, a finger for the button, and an ear for the referee."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import replace

from quoridor_core import Board, Colour, Move, NotationError, Place, Position, geometry, parse_move
from quoridor_core.hazards import Hazard
from quoridor_sim.people import handling
from quoridor_sim.people.arm import Arm, from_an_open_side
from quoridor_sim.people.mistakes import pick_mistake
from quoridor_sim.people.move_log import MoveLog
from quoridor_sim.people.surroundings import GLANCE_S, Equipment, Heard, Script, until
from quoridor_sim.scene import Hand, Piece
from quoridor_sim.table import Table

_SPEED_MM_S = (600.0, 1000.0)
_OWN_SIDE_DEG = (60.0, 120.0)  # A player's arm comes from beyond rank 9.
_GRASP_S = 0.05
_TO_THE_BUTTON_S = 0.35
_MEDDLING_S = (0.3, 2.0)
_PRESS_S = 0.08
_LINGER_S = 1.7
# How long a request must stand before it is acted on, and before it is acted on again.
_REACTION_S, _REPEAT_S = 0.3, 3.0
MIDDLE = geometry.Point(geometry.BOARD_MM / 2, geometry.BOARD_MM / 2)
# The driver's codes. A scripted person goes by these, and by `needs`, never by the wording.
_FOR_RESUME = [h.code for h in (Hazard.STOPPED, Hazard.BUTTON_STOP, Hazard.FAULT, Hazard.BLOCKED)]
_MAY_BE_NOTHING = (Hazard.INTRUDER.code, Hazard.OBJECT.code)
_LOOK_FOR_A_HAND_S = 10.0  # If none has shown by then, the table is accepted as it is.


def random_move(position: Position, rng: random.Random) -> Move:
    walls = position.wall_moves() if rng.random() < 0.35 else []
    return rng.choice(walls) if walls else rng.choice(position.pawn_moves())


class Person:
    def __init__(self, table: Table, equipment: Equipment, rng: random.Random) -> None:
        self.heard = Heard()
        self.why_since_s = 0.0  # When `heard.why` last changed.
        self.log = MoveLog()
        self.arm = Arm()
        self.pressing = False
        # A fault to commit when the chance comes is added here, and is removed once committed.
        self.urges: set[str] = set()
        self.straightened = self.accepted = 0
        self._table, self._equipment, self._rng = table, equipment, rng
        self._in_hand: Piece | None = None
        self._wants_it_stopped = False

    @property
    def hand(self) -> Hand | None:
        return self.arm.hand

    @property
    def asked_about_a_pawn(self) -> bool:
        return self.heard.needs == "fix_board" and any(len(mark) == 2 for mark in self.heard.marks)

    def play(self, choose: Callable[[Position], Move]) -> Script:
        """Follow the referee until the game is over."""
        asked, asked_for_s, patience_s = self.heard, 0.0, _REACTION_S
        while not self.heard.winner:
            yield GLANCE_S
            heard = self.heard
            if heard != asked:
                asked, asked_for_s, patience_s = heard, 0.0, _REACTION_S
            if self._equipment.moving:
                if self._give_in_to("hand_in_motion"):
                    yield from self._meddle()
                continue
            asked_for_s += GLANCE_S
            if heard.needs == "move" and self._may_move():
                yield from self._take_turn(choose)
            elif asked_for_s >= patience_s:
                yield from self.comply(insisting=patience_s == _REPEAT_S)
                asked_for_s, patience_s = 0.0, _REPEAT_S

    def comply(self, insisting: bool) -> Script:
        heard = self.heard
        blocked_s = self.arm.now_s - self.why_since_s if heard.why in _MAY_BE_NOTHING else 0.0
        unexplained = insisting and not heard.why
        if heard.needs == "press":
            yield from self.press()
        elif heard.needs == "take_piece":
            yield from self.reach(MIDDLE, self._take_held)
            careless = self._give_in_to("hand")
            yield from self._press_with_a_hand_over(MIDDLE) if careless else self.press()
        elif heard.needs == "accept_table" or blocked_s > _LOOK_FOR_A_HAND_S:
            self.accepted += 1
            self._equipment.call("workspace/accept")
        elif heard.needs == "clear_view" and (heard.why == Hazard.FROZEN.code or unexplained):
            yield from self.reach(MIDDLE, lambda: None)  # A wave, which a live picture shows.
        elif heard.needs == "see_to_machine" and (heard.why in _FOR_RESUME or unexplained):
            yield from until(lambda: not self._wants_it_stopped)
            self._equipment.call("machine/home")
        elif heard.needs == "fix_board" and self._is_wrong():
            yield from self.tidy(self.heard.wanted)
        elif self.asked_about_a_pawn:
            yield from self.reach(MIDDLE, self._straighten)
        elif heard.needs == "fix_board" and insisting:
            self.straightened += 1
            yield from self.reach(MIDDLE, self._straighten)

    def tidy(self, wanted: Board) -> Script:
        def arrange() -> None:
            self._take_held()
            handling.arrange(self._table, wanted, self._in_hand)
            self._straighten()
            self._in_hand = None

        yield from self.reach(MIDDLE, arrange)

    def stop_the_machine(self, for_s: float) -> Script:
        """Only after that time will the person resume, if asked to."""
        self._equipment.call("machine/stop")
        self._wants_it_stopped = True
        try:
            yield for_s
        finally:
            self._wants_it_stopped = False

    def carry(self, piece: Piece, place: Place, linger_s: float = 0.0) -> Script:
        yield from self._reach_for(geometry.Point(piece.x_mm, piece.y_mm))
        yield from self.arm.move(geometry.centre(place))
        if piece in self._table.pieces:
            # Whoever puts a piece where it stands already means to centre it.
            self._table.put(piece, place, with_care=self._table.at(place) == piece)
        yield _GRASP_S + linger_s
        yield from self.arm.withdraw()

    def reach(self, point: geometry.Point, change: Callable[[], None]) -> Script:
        yield from self._reach_for(point)
        change()
        yield _GRASP_S
        yield from self.arm.withdraw()

    def press(self, pause_s: float = _TO_THE_BUTTON_S) -> Script:
        """Never during motion, when the button means stop."""
        yield pause_s
        if not self._equipment.moving:
            yield from self._click()

    def _reach_for(self, point: geometry.Point) -> Script:
        rng = self._rng
        hand = Hand(point.x_mm, point.y_mm, rng.uniform(*_OWN_SIDE_DEG), skin=rng.randrange(1000))
        yield from self.arm.reach(hand, rng.uniform(*_SPEED_MM_S))

    def _meddle(self) -> Script:
        """Anyone at the table may do this, so it comes from any side that has no panel."""
        rng = self._rng
        x_mm, y_mm = (rng.uniform(0, geometry.BOARD_MM) for _ in "xy")
        if hand := from_an_open_side(Hand(x_mm, y_mm), self._equipment.screened_sides, rng):
            yield from self.arm.reach(
                replace(hand, skin=rng.randrange(1000)), rng.uniform(*_SPEED_MM_S)
            )
            yield rng.uniform(*_MEDDLING_S)
            yield from self.arm.withdraw()

    def _press_with_a_hand_over(self, point: geometry.Point) -> Script:
        yield from self._reach_for(point)
        yield from self.press(0.0)
        yield _LINGER_S
        yield from self.arm.withdraw()

    def _click(self) -> Script:
        for down in (True, False):
            self.pressing = down
            self._equipment.set_button(down)
            yield _PRESS_S

    def _may_move(self) -> bool:
        """The referee asks for a move of red's too, when two people play."""
        return self.log.moves == self.heard.moves and self.log.agrees_with(self._table.board())

    def _is_wrong(self) -> bool:
        board = self._table.board()
        if self._table.strays() or self._in_hand or self._equipment.held:
            return True
        # A complaint can outlast its cause, and is no reason to take a legal move back.
        own_move_stands = self.heard.phase == "person_turn" and self.log.agrees_with(board)
        own_move_stands &= len(self.log.moves) >= len(self.heard.moves)
        return not own_move_stands and not board.same_places(self.heard.wanted)

    def _take_held(self) -> None:
        self._in_hand = self._equipment.take_held() or self._in_hand

    def _straighten(self) -> None:
        for mark in self.heard.marks:
            try:
                place = parse_move(mark)
            except NotationError:
                continue
            if piece := self._table.at(place):
                self._table.put(piece, place, with_care=True)

    def _give_in_to(self, urge: str) -> bool:
        had = urge in self.urges
        self.urges.discard(urge)
        return had

    def _take_turn(self, choose: Callable[[Position], Move]) -> Script:
        if self._in_hand:
            yield from self.tidy(self.heard.wanted)
        if self._give_in_to("early_press"):
            yield from self.press()
            yield 0.6
        position = self.log.game.position
        if position.to_move is Colour.BLUE and self._give_in_to("illegal_move"):
            yield from self._blunder()
            return
        move = choose(position)
        piece = handling.piece_for(self._table, move, position.to_move)
        assert piece
        if self._give_in_to("hand"):
            yield from self.carry(piece, move, _LINGER_S)
            yield from self._press_with_a_hand_over(geometry.centre(move))
            return
        yield from self.carry(piece, move)
        if self.heard.press_ends_turn or "double_press" in self.urges:
            yield from self.press()
            if self._give_in_to("double_press"):
                yield from self._click()

    def _blunder(self) -> Script:
        mistake = pick_mistake(self._table, self.log.game.position, self._rng)

        def commit() -> None:
            for piece, place in mistake:
                if place:
                    self._table.put(piece, place)
                else:
                    self._table.remove(piece)
                    self._in_hand = piece

        yield from self.reach(MIDDLE, commit)
        yield from self.press()
        yield from until(lambda: self.heard.needs != "move")
