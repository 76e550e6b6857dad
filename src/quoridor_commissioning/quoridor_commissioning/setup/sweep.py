"""Sends the gantry all over the board, so that the guard learns where it appears."""

from quoridor_commissioning.setup.bench import Bench
from quoridor_commissioning.setup.gantry import GantryCommands
from quoridor_core import QuoridorError, geometry
from quoridor_driver.status import Firmware
from quoridor_vision import SWEEP_SQUARES, GantryLearner, GantryLooks, PieceColours

# For the cables to stop swinging. The original firmware stays at a square for nearly 4 s.
_SETTLE_S = 1.3


def sweep(bench: Bench, gantry: GantryCommands, colours: PieceColours) -> GantryLooks:
    """The gantry must be at rest, and the pieces in the starting position. Both end up so."""
    with bench.filming():
        gantry.pause(_SETTLE_S)
        learner = GantryLearner(bench.picture(), colours)
        if gantry.status.firmware is Firmware.FRAMED:
            _by_jogs(bench, gantry, learner)
        else:
            _by_moves(bench, gantry, learner)
    return learner.finish()


def _by_jogs(bench: Bench, gantry: GantryCommands, learner: GantryLearner) -> None:
    for square in SWEEP_SQUARES:
        gantry.jog(*geometry.centre(square))
        gantry.pause(_SETTLE_S)
        learner.add(bench.picture(), *geometry.centre(square))
    gantry.home()


def _by_moves(bench: Bench, gantry: GantryCommands, learner: GantryLearner) -> None:
    """The gripper closes on nothing, so any two empty squares make a move."""
    for source, target in zip(SWEEP_SQUARES[::2], SWEEP_SQUARES[1::2], strict=True):
        request = gantry.start_carry(source, target)
        in_time = True
        for stage, square in (("picking", source), ("placing", target)):
            gantry.await_stage(request, stage)
            gantry.pause(_SETTLE_S)
            picture = bench.picture()
            in_time &= request.stage == stage
            learner.add(picture, *geometry.centre(square))
        gantry.finish(request)
        if not in_time:
            raise QuoridorError(
                "The gantry had moved on before the camera gave a picture. Add light, or close "
                "other programs."
            )
