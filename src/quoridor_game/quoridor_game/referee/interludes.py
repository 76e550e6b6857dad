"""The times between turns: setting up, restoring the table after an undo, and the end."""

from __future__ import annotations

from dataclasses import replace

from quoridor_core import Colour, Ending, Outcome, Position
from quoridor_core.game import DRAW_PLIES, DRAW_REPETITIONS
from quoridor_core.notation import WALLS_EACH
from quoridor_game.commands import Command, Note
from quoridor_game.journal.entries import Begun, Restored
from quoridor_game.referee.sight import WORK_PATIENCE_S
from quoridor_game.referee.situation import Situation
from quoridor_game.wording.explain import guidance
from quoridor_game.wording.prompt import Prompt, fix

# With walls missing, someone may still be putting them back.
_SHORT_RACKS_WAIT_S = 5.0


class Arranging:
    """Guides the person until the table shows the game's position."""

    def __init__(self, setting_up: bool) -> None:
        self._setting_up = setting_up
        self._request = fix("Put the pieces as the game has them.")
        if setting_up:
            self._request = fix("Put red on e1, blue on e9, and the walls in their racks.")

    def step(self, now: Situation) -> list[Command]:
        self._request = now.sight.doubt() or self._request
        if (board := now.board) is None:
            return []
        if not board.same_places(now.match.board):
            self._request = guidance(board, now.match.board)
            return []
        if not self._setting_up:
            return [Note(Restored())]
        red, blue = len(board.red_rack), len(board.blue_rack)
        start = replace(now.match.game.start, red_walls_left=red, blue_walls_left=blue)
        self._request = fix(missing_walls(start))
        full = red == blue == WALLS_EACH
        return [Note(Begun(start))] if full or now.sight.held_s >= _SHORT_RACKS_WAIT_S else []

    def prompt(self, now: Situation) -> Prompt:
        opening = "New game." if self._setting_up else "Taking that back."
        sight = now.sight
        return (
            sight.blindness() or sight.obstruction(WORK_PATIENCE_S) or self._request.after(opening)
        )


def missing_walls(start: Position) -> str:
    if start.walls or start.red_walls_left == start.blue_walls_left == WALLS_EACH:
        return ""
    return (
        f"Walls are missing from the racks: we play with {start.red_walls_left} for red "
        f"and {start.blue_walls_left} for blue."
    )


def announcement(outcome: Outcome) -> str:
    return {
        Ending.GOAL: "Red wins: good game!"
        if outcome.winner is Colour.RED
        else "Blue wins: well played!",
        Ending.RESIGNATION: "Blue resigns, so red wins.",
        Ending.REPETITION: f"A draw: this position has come up {DRAW_REPETITIONS} times.",
        Ending.LENGTH: f"A draw: {DRAW_PLIES} moves have been played.",
    }[outcome.ending]
