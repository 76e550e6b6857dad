"""Between the referee's values and ROS messages."""

from __future__ import annotations

from typing import Any

from quoridor_interfaces.action import MovePiece
from quoridor_interfaces.msg import GameDetails, GameState, Interlock, MachineStatus

from quoridor_core import Colour
from quoridor_core.hazards import Hazard, Objection
from quoridor_game.events import CarryEnded, Machine, MachineReported, Observed, Seen
from quoridor_game.pairing import StampedVerdict
from quoridor_game.referee.view import View
from quoridor_game.wording.sentence import written
from quoridor_ros.convert import (
    board_from_message,
    board_to_message,
    stamp_to_s,
    verdict_from_message,
)

_ACCIDENTS = (MovePiece.Result.LINK_SILENT, MovePiece.Result.WAS_RESET)
_CALLED_OFF = (
    MovePiece.Result.STOPPED,
    MovePiece.Result.CANCELLED,
    MovePiece.Result.NOT_CLEAR,
    MovePiece.Result.EXPIRED,
)


def observed(message: Any) -> Observed:
    return Observed(
        stamp_to_s(message.header.stamp),
        Seen(message.status),
        bool(message.still),
        board_from_message(message.board),
        message.message,
        tuple(message.doubts),
    )


def verdict(message: Any) -> StampedVerdict:
    """From workspace/verdict."""
    objection = verdict_from_message(message).objection
    return StampedVerdict(stamp_to_s(message.header.stamp), objection, message.flaw)


def clearance(message: Any) -> StampedVerdict:
    """From workspace/clear."""
    objection = Objection(Hazard.OTHER_GUARD.code, message.reason or Hazard.OTHER_GUARD.value)
    return StampedVerdict(stamp_to_s(message.header.stamp), None if message.clear else objection)


def carry_ended(result: Any) -> CarryEnded:
    place, *_ = result.message.partition(" ")  # For these two codes, the action begins with it.
    if result.error_code == MovePiece.Result.OFF_CENTRE:
        return CarryEnded(result.message, called_off=True, off_centre=place)
    if result.error_code == MovePiece.Result.NOT_LANDED:
        return CarryEnded(result.message, missed=place)
    return CarryEnded(result.message if result.error_code else "", result.error_code in _CALLED_OFF)


def machine_reported(
    status: MachineStatus, interlock: Interlock | None = None, can_tidy: bool = False
) -> MachineReported:
    """A driver of the user's own may publish no `interlock`."""
    by_accident = status.error_code in _ACCIDENTS
    not_clear = status.error_code == MovePiece.Result.NOT_CLEAR
    return MachineReported(
        Machine(status.state),
        status.needs_press,
        status.armed,
        status.message,
        by_accident,
        not_clear,
        can_tidy=can_tidy and status.can_jog,
        why=interlock.code if interlock else "",
        moves_on=bool(interlock and interlock.moves_on),
    )


def game_state(view: View, record_path: str, language: str) -> GameState:
    outcome = view.outcome
    return GameState(
        game_id=view.game_id,
        phase=view.phase.value,
        needs=view.prompt.needs.value,
        instruction=written(view.prompt.sentences, language),
        marks=list(view.prompt.marks),
        press_ends_turn=view.press_ends_turn,
        view_clear=view.view_clear,
        first=view.start.to_move.value,
        start=str(view.start),
        moves=[str(move) for move in view.moves],
        position=str(view.position),
        to_move=view.position.to_move.value,
        board=board_to_message(view.board),
        wanted=board_to_message(view.wanted),
        red_walls_left=view.position.red_walls_left,
        blue_walls_left=view.position.blue_walls_left,
        legal_moves=[] if outcome else [str(move) for move in view.position.legal_moves()],
        winner=str(outcome.winner or "draw") if outcome else "",
        ending=outcome.ending.value if outcome else "",
        level=view.options.level,
        planned_move=str(view.planned_move or ""),
        hint=str(view.hint or ""),
        red_win_chance=float(view.red_win_chance),
        record_path=record_path if outcome and view.moves else "",
    )


def game_details(view: View, last_record_path: str) -> GameDetails:
    details = GameDetails(
        game_id=view.game_id,
        red=view.red,
        red_name=view.names.get(Colour.RED, ""),
        blue_name=view.names.get(Colour.BLUE, ""),
        next_name=view.next_name,
        is_puzzle=view.is_puzzle,
        is_starting=view.is_starting,
        seconds_left=-1 if view.seconds_left is None else view.seconds_left,
    )
    if last := view.latest_result:
        details.last_result, details.last_ending = last.result, last.ending
        details.last_red, details.last_record_path = last.red, last_record_path
        details.last_red_name = last.names.get(Colour.RED, "")
        details.last_blue_name = last.names.get(Colour.BLUE, "")
    return details
