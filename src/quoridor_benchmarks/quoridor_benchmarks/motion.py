"""Times the real firmware image over the moves on which the original was timed."""

from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise, product
from statistics import mean

from quoridor_core import QuoridorError, geometry, parse_place
from quoridor_driver.loopback import Loopback
from quoridor_driver.settings import DriverSettings
from quoridor_sim.gripper import Gripper
from quoridor_sim.machines.framed import FramedMachine
from quoridor_sim.machines.mechanics import Build, Mechanics
from quoridor_sim.machines.rig import Rig, servo_units
from quoridor_sim.scene import Kind, Piece
from quoridor_sim.table import Table

MOVES = (
    ("pawn", "e1", "e2"),
    ("pawn", "e5", "f5"),
    ("pawn", "a1", "i9"),
    *(
        ("wall", f"red:{slot}", place + orientation)
        for slot, place, orientation in product((0, 4, 9), ("a1", "e4", "h8"), "hv")
    ),
)
# The original firmware in simavr, from the first byte of each of MOVES until it was at rest.
ORIGINAL_MS = (
    *(12216.5, 11973.1, 13415.9),
    *(10346.4, 11892.8, 12117.7, 13665.2, 13570.9, 15118.4),
    *(11448.5, 12995.1, 13472.9, 14528.2, 14445.3, 15992.5),
    *(13650.1, 15194.4, 14098.5, 15646.6, 15541.6, 17091.9),
)


@dataclass(frozen=True)
class Timings:
    moves_ms: tuple[float, ...]
    rehoming_ms: float  # What a move takes extra once the idle motors have been released.
    peak_steps_s: float  # From the shortest gap between two steps of one motor.
    peak_servo_units_s: float  # From the largest change between two pulses of one servo.

    @property
    def mean_ms(self) -> float:
        return mean(self.moves_ms)


def least_ms(piece: str, source: str, target: str) -> float:
    """What the proven speeds allow, with no time to accelerate, to settle or to read a command.

    An empty gripper travels at mid height, and a piece only with the lift up. The gripper turns
    only with the lift up. All else overlaps. The original's pauses are kept.
    """
    s, is_wall = DriverSettings(), piece == "wall"
    ends = [s.to_steps(*geometry.centre(parse_place(place))) for place in (source, target)]
    stops = [(-s.rest_steps, s.rest_steps), *ends, (-s.rest_steps, s.rest_steps)]
    out_s, across_s, back_s = (
        max(abs(a[0] - b[0]), abs(a[1] - b[1])) / s.speed_steps_s for a, b in pairwise(stops)
    )
    above_mid, below_mid = s.lift_up - s.lift_mid, s.lift_mid - s.lift_down
    turn = s.rotation_vertical - s.rotation_horizontal if target.endswith("v") else 0
    shut = s.gripper_wall if is_wall else s.gripper_pawn
    release = shut - (s.gripper_half if is_wall else s.gripper_open)
    in_turn = 2 * (above_mid + 2 * below_mid) + shut - s.gripper_open + release
    overlapped = (out_s, above_mid), (across_s, turn), (back_s, above_mid + turn)
    total_s = in_turn / s.servo_units_s + sum(max(t, u / s.servo_units_s) for t, u in overlapped)
    return 1000 * total_s + 2 * s.lower_pause_ms + (s.wall_pause_ms if is_wall else s.pawn_pause_ms)


def time_moves() -> Timings:
    """In emulated time, with the default settings. Every move must really carry its piece."""
    table = Table()
    gripper = Gripper(table)
    with closing(Rig(emulated=True)) as rig:
        loopback = Loopback(FramedMachine(rig, Mechanics(gripper, Build())))
        loopback.get_ready()

        def time_ms(piece: str, source: str, target: str) -> float:
            for each in table.pieces:
                table.remove(each)
            table.put(Piece(Kind(piece), "red", 0, 0), parse_place(source))
            request = loopback.start(piece, source, target)
            first_byte_ns = rig.readings.time_ns
            if (
                loopback.wait(request).code
                or gripper.collisions
                or not table.at(parse_place(target))
            ):
                why = request.message or " ".join(gripper.collisions) or "The piece did not arrive."
                raise QuoridorError(f"the move from {source} to {target} failed. {why}")
            return float(rig.readings.last_motion_ns - first_byte_ns) / 1e6

        moves_ms = tuple(time_ms(*move) for move in MOVES)
        loopback.run(DriverSettings().release_after_s + 1)
        rehoming_ms = time_ms(*MOVES[0]) - moves_ms[0]
    pins = rig.readings
    units = servo_units(pins.largest_pulse_change_ns) - servo_units(0)
    return Timings(
        moves_ms,
        rehoming_ms,
        peak_steps_s=1e9 / pins.shortest_step_gap_ns,
        peak_servo_units_s=1e9 * units / pins.shortest_pulse_period_ns,
    )
