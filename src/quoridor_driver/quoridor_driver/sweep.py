"""Sends the gantry all over the board, so that the guard can learn what it looks like."""

from collections.abc import Callable, Iterator
from functools import partial

from quoridor_core import geometry
from quoridor_driver.driver import Driver
from quoridor_driver.status import Code, DriverError, Request, State

# For the cables to stop swinging, and then for a slow camera to take a frame.
_STAND_S = 2.2


class Sweep:
    """Start the homing first. It waits while the way is not clear. Any other failure ends it."""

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
            yield from self._carry_out(partial(self._jog, *geometry.centre(square)))
            until_s = self._now_s() + _STAND_S
            while self._now_s() < until_s:
                yield True
        yield from self._carry_out(lambda: self._driver.session.home())
        yield from self._until_idle()

    def _jog(self, x_mm: float, y_mm: float) -> Request:
        return self._driver.session.jog(x_mm, y_mm, relative=False)

    def _carry_out(self, order: Callable[[], Request]) -> Iterator[bool]:
        while True:
            try:
                request = order()
            except DriverError as refusal:
                request = Request(code=refusal.code, message=str(refusal))
            while request.code is None:
                yield True
            if request.code is Code.NONE:
                return
            if request.code not in (Code.NOT_CLEAR, Code.EXPIRED):
                raise DriverError(request.code, request.message)
            yield True

    def _until_idle(self) -> Iterator[bool]:
        while (status := self._driver.status).state is State.HOMING:
            yield True
        if status.state is not State.IDLE:
            raise DriverError(status.error_code, status.message)
