"""Converts what earlier releases recorded, as it is read. No other module knows of them.

Up to 0.2.0 a bag had only sentences, where it now has codes. They are given here as they stood.
"""

from dataclasses import replace

from quoridor_core.hazards import Flaw, Hazard
from quoridor_game.events import Observed

_REASONS = {
    "A hand, or something else": Hazard.INTRUDER,
    "Something is over the table": Hazard.BLOCKED,
    "The table has not come to rest": Hazard.UNSETTLED,
    "Hands are not watched for": Hazard.UNWATCHED,
    "The camera does not show the board": Hazard.NO_BOARD,
    "There is too little light": Hazard.DARK,
    "Glare hides": Hazard.GLARE,
    "The camera's frames are late": Hazard.LATE,
    "The picture is frozen": Hazard.FROZEN,
    "The gantry's looks cannot be loaded": Hazard.NO_LOOKS,
}
_BESIDE_THE_BOARD = "Something is beside the board"


def with_codes(frame: Observed) -> Observed:
    if frame.message.startswith(_BESIDE_THE_BOARD):
        frame = replace(frame, flaw=Flaw.BESIDE_THE_BOARD.code)
    if frame.code or not frame.reason:
        return frame
    known = (hazard for words, hazard in _REASONS.items() if frame.reason.startswith(words))
    return replace(frame, clear=False, code=next(known, Hazard.OTHER_GUARD).code)
