"""Whether the machine is built safely enough to move at all."""

from collections.abc import Mapping

from quoridor_core.hazards import SIDES, WELL_WATCHED, Hazard, Objection
from quoridor_core.user_files import COMMAND
from quoridor_driver.session import Session
from quoridor_driver.settings import DriverSettings


def unguarded(
    settings: DriverSettings, session: Session | None, watched: Mapping[str, float]
) -> Objection | None:
    """`session` is None while it is not known what the firmware can do."""
    if settings.curtain:
        if session is None or session.has_curtain:
            return None
        advice = f"This firmware has no input for the curtain: run `{COMMAND} firmware flash`."
        return Objection.of(Hazard.UNGUARDED, advice)
    if not settings.open_day:
        return None
    open_sides = [side for side in SIDES if side not in settings.screened_sides.split(",")]
    if session.can_hold if session else settings.pauses_for_hands:
        open_sides = [side for side in open_sides if watched.get(side, 0.0) < WELL_WATCHED]
        why = "The camera would see too few hands in time"
    else:
        why = "It cannot pause for a hand"
    if not open_sides:
        return None
    advice = f"Screen them or fit a curtain; `{COMMAND} doctor` says more."
    return Objection.of(Hazard.UNGUARDED, f"{why} from: {', '.join(open_sides)}. {advice}")
