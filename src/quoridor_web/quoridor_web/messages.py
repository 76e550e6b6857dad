"""ROS messages as the values that the page is sent."""

import math
from typing import Any

from quoridor_interfaces.action import MovePiece

from quoridor_core import Game, Position, QuoridorError
from quoridor_ros.convert import board_from_message
from quoridor_web.live import CameraReading
from quoridor_web.practice.positions import paths_of

_GAME_FIELDS = (
    *("game_id", "phase", "needs", "instruction", "marks", "first", "moves", "to_move"),
    *("legal_moves", "winner", "ending", "level", "planned_move", "hint", "press_ends_turn"),
    "position",
)
_MACHINE_FIELDS = ("state", "message", "firmware", "can_stop")


def game_values(state: Any) -> dict[str, Any]:
    values = {name: getattr(state, name) for name in _GAME_FIELDS}
    chance = state.red_win_chance
    return values | {
        "paths": _paths(state.position),
        "hint_paths": _paths(state.position, state.hint) if state.hint else None,
        "record": state.record_path.rpartition("/")[2],
        "board": board_from_message(state.board).to_json(),
        "wanted": board_from_message(state.wanted).to_json(),
        "walls_left": {"red": state.red_walls_left, "blue": state.blue_walls_left},
        "red_win_chance": round(chance, 2) if 0 <= chance <= 1 else None,
    }


def details_values(details: Any) -> dict[str, Any]:
    values = {name: getattr(details, name) for name in details.get_fields_and_field_types()}
    values["last_record"] = values.pop("last_record_path").rpartition("/")[2]
    return values


def _paths(position: str, *moves: str) -> dict[str, list[str]] | None:
    try:
        return paths_of(Game(Position.from_text(position), moves).position)
    except QuoridorError:
        return None


def machine_values(status: Any) -> dict[str, Any]:
    values = {name: getattr(status, name) for name in _MACHINE_FIELDS}
    in_motion = status.state in (status.MOVING, status.HOMING)
    values["in_the_way"] = in_motion and status.error_code == MovePiece.Result.NOT_CLEAR
    for name in ("x_mm", "y_mm", "lift", "gripper", "rotation"):
        number = getattr(status, name)
        values[name] = round(number, 1) if math.isfinite(number) else 0.0  # JSON has no NaN.
    return values


def aim_values(aim: Any) -> dict[str, Any]:
    return {
        "missing": list(aim.missing),
        "markers": len(aim.markers),
        "found": aim.px_per_mm > 0,
        "slant_deg": round(aim.slant_deg) if math.isfinite(aim.slant_deg) else 0,
    }


def reading(observation: Any) -> CameraReading:
    board = board_from_message(observation.board)
    return CameraReading(observation.status, observation.message, observation.still, board)
