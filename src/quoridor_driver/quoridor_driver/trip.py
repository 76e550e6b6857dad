"""Carries several pieces in turn, and has the camera confirm each landing before the next.

Each piece is an ordinary move. That parks the gantry, which leaves the board in view, and it
begins by touching the end switches, which undoes any slip of a belt.
"""

from collections.abc import Callable, Generator, Iterator, Sequence

from quoridor_core import Place
from quoridor_driver.aiming.aimer import Aimer
from quoridor_driver.driver import Driver
from quoridor_driver.goal import Goal
from quoridor_driver.status import Code, DriverError, Request, State

_LOOK_S = 4.0  # For the table to come to rest, and a slow camera to show it.
_NEVER_BEGAN = (Code.NOT_CLEAR, Code.EXPIRED)


class Trip:
    """A piece that cannot be gripped is left out, unless they all are."""

    def __init__(
        self, driver: Driver, aimer: Aimer, goals: Sequence[Goal], now_s: Callable[[], float]
    ) -> None:
        """Raises DriverError if the machine could not do it all."""
        driver.session.check_trip(goals)
        self.request = Request("sending")
        self._driver, self._aimer, self._now_s = driver, aimer, now_s
        self._is_paused = False
        self._steps = self._run(list(goals))

    def go_on(self, is_paused: bool) -> bool:
        """Does what is due, and returns whether there is more. A pause may last for any time."""
        self._is_paused = is_paused
        try:
            if next(self._steps, False):
                return True
            self.request.finish()
        except DriverError as error:
            self.request.finish(error.code, error.message)
        return False

    def _run(self, goals: list[Goal]) -> Iterator[bool]:
        refusals: list[DriverError] = []
        has_carried = False
        while goals:
            goal, places = goals.pop(0), self._aimer.places
            if refusals and goal.target in places:
                continue  # What was to make room for it was left out.
            try:
                request = yield from self._carry(goal)
            except DriverError as refusal:
                if refusal.code is not Code.OFF_CENTRE:
                    raise
                refusals.append(refusal)
                continue
            if request.code is Code.NONE:
                has_carried, places = True, places - {goal.source} | {goal.target}
            elif request.code in _NEVER_BEGAN and has_carried and self._is_paused:
                goals.insert(0, goal)
            else:
                raise DriverError(request.code or Code.REFUSED, request.message)
            if goals:
                yield from self._look_for(places, goal)
        if not has_carried:
            raise refusals[0]

    def _carry(self, goal: Goal) -> Generator[bool, None, Request]:
        request = self._aimer.move(self._driver.session, goal)
        while request.code is None:
            self.request.stage = request.stage
            yield True
        return request

    def _look_for(self, places: set[Place], goal: Goal) -> Iterator[bool]:
        """Waits for a picture from after the carry, and after any hand."""
        since_s, aimer = self._now_s(), self._aimer
        while self._is_paused or (aimer.has_camera and not aimer.has_seen_since(since_s)):
            since_s = self._now_s() if self._is_paused else since_s
            if self._now_s() - since_s > _LOOK_S:
                raise _not_landed(goal, "The camera cannot read the board.")
            yield True
        if aimer.has_camera and aimer.places != places:
            raise _not_landed(goal, "The board is not as it should be.")
        if (status := self._driver.status).state is not State.IDLE:
            raise DriverError(status.error_code or Code.NOT_HOMED, status.message)


def _not_landed(goal: Goal, why: str) -> DriverError:
    """The result has no field for the place, so that is its message's first word."""
    return DriverError(Code.NOT_LANDED, f"{goal.source} was not seen to reach {goal.target}. {why}")
