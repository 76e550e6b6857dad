"""Sends the gantry all over the board, so that the guard can learn what it looks like."""

from collections.abc import Callable, Iterator

from quoridor_core import geometry
from quoridor_driver.driver import Driver
from quoridor_driver.status import DriverError, Request, State

# For the cables to stop swinging, and then for a slow camera to take a frame.
_STAND_S = 2.2


class Sweep:
    """Start the homing first. An order that is refused or fails ends the sweep."""

    def __init__(self, driver: Driver, now_s: Callable[[], float]) -> None:
        self._driver, self._now_s = driver, now_s
        self._steps = self._run()

    def go_on(self) -> bool:
        """Does what is due, and returns whether there is more."""
        try:
            return next(self._steps, False)
        except DriverError:
            return False

    def _run(self) -> Iterator[bool]:
        yield from self._until_idle()
        for square in geometry.SWEEP_SQUARES:
            yield from self._finish(self._driver.session.jog(*geometry.centre(square), False))
            until_s = self._now_s() + _STAND_S
            while self._now_s() < until_s:
                yield True
        yield from self._finish(self._driver.session.home())
        yield from self._until_idle()

    def _finish(self, request: Request) -> Iterator[bool]:
        while request.code is None:
            yield True
        if request.code:
            raise DriverError(request.code, request.message)

    def _until_idle(self) -> Iterator[bool]:
        while (status := self._driver.status).state is State.HOMING:
            yield True
        if status.state is not State.IDLE:
            raise DriverError(status.error_code, status.message)
