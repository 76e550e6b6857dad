"""What the page shows now: the game, the machine, and the pieces really on the table."""

import math
from dataclasses import dataclass, replace
from typing import Any

from quoridor_core import (
    Board,
    Colour,
    QuoridorError,
    RackSlot,
    Square,
    geometry,
    parse_move,
    timing,
)


@dataclass(frozen=True)
class CameraReading:
    status: str
    message: str
    still: bool
    board: Board


class Live:
    """Takes messages as plain values, with the wall time at which they came."""

    def __init__(self) -> None:
        self._game: dict[str, Any] | None = None
        self._machine: dict[str, Any] | None = None
        self._reading: CameraReading | None = None
        self._game_s = self._machine_s = self._reading_s = -math.inf
        self._table: Board | None = None
        self._carried = ""
        self._picked_at = (0.0, 0.0)
        self._stage = ""
        self._details: dict[str, Any] = {}
        self._show_paths = True
        self._aim: dict[str, Any] | None = None
        self._aim_s = -math.inf

    def take_aim(self, aim: dict[str, Any], now_s: float) -> None:
        self._aim, self._aim_s = aim, now_s

    def take_details(self, details: dict[str, Any], _now_s: float) -> None:
        self._details = details

    def take_show_paths(self, show_paths: bool, _now_s: float) -> None:
        self._show_paths = show_paths

    def take_game(self, game: dict[str, Any], now_s: float) -> None:
        self._game, self._game_s = game, now_s

    def take_machine(self, machine: dict[str, Any], now_s: float) -> None:
        self._machine, self._machine_s = machine, now_s
        if machine["state"] != "moving":
            self._carried = self._stage = ""
        elif self._stage == "picking":
            self._picked_at = machine["x_mm"], machine["y_mm"]

    def take_reading(self, reading: CameraReading, now_s: float) -> None:
        """A hand or the gantry hides pieces, so the last clear reading stands meanwhile."""
        if now_s - self._reading_s > timing.NODE_SILENT_S:
            self._table = None
        self._reading, self._reading_s = reading, now_s
        if reading.still and reading.status in ("ok", "unsure") and not self._moving(now_s):
            self._table = reading.board

    def take_stage(self, stage: str, now_s: float) -> None:
        """Follow the piece in the gripper, until the camera can see the table again."""
        self._stage = stage
        try:
            move = parse_move(self._game["planned_move"] if self._game else "")
        except QuoridorError:
            return
        table = self._table
        if table is None or not self._moving(now_s):
            return
        if stage in ("to_place", "placing") and not self._carried:
            if isinstance(move, Square):
                self._carried, self._table = "pawn", replace(table, red=None)
            else:
                slot = min(table.red_rack, key=self._distance_from_pick_mm, default=None)
                self._carried = "wall"
                self._table = replace(table, red_rack=table.red_rack - {slot})
        elif stage == "to_rest":
            self._carried = ""
            if isinstance(move, Square):
                self._table = replace(table, red=move)
            else:
                self._table = replace(table, walls={**table.walls, move: "red"})

    def snapshot(self, now_s: float) -> dict[str, Any]:
        """A part whose source has fallen silent is None, so that nothing old passes for live."""
        reading = self._reading if now_s - self._reading_s <= timing.NODE_SILENT_S else None
        return {
            "game": self._game if now_s - self._game_s <= timing.NODE_SILENT_S else None,
            "machine": self._machine if now_s - self._machine_s <= timing.NODE_SILENT_S else None,
            "camera": reading and {"status": reading.status, "message": reading.message},
            "table": self._table.to_json() if reading and self._table else None,
            "aim": self._aim if now_s - self._aim_s <= timing.NODE_SILENT_S else None,
            "details": self._details,
            "show_paths": self._show_paths,
            "carried": self._carried if self._moving(now_s) else "",
        }

    def _moving(self, now_s: float) -> bool:
        fresh = now_s - self._machine_s <= timing.NODE_SILENT_S
        return fresh and self._machine is not None and self._machine["state"] == "moving"

    def _distance_from_pick_mm(self, index: int) -> float:
        return math.dist(geometry.centre(RackSlot(Colour.RED, index)), self._picked_at)
