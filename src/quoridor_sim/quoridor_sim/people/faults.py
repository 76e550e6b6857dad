"""The faults that can be injected, each at a random point of a game."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable

from quoridor_core import QuoridorError
from quoridor_sim.people.person import Person
from quoridor_sim.people.surroundings import Equipment, Script, until

_URGES = ("illegal_move", "hand", "hand_in_motion", "early_press", "double_press")
BY_THE_PERSON = (*_URGES, "stop")
_NODES = ("vision", "solver", "driver", "referee", "web")
KILLS = tuple(f"kill_{node}" for node in _NODES)
STALLS = tuple(f"stall_{node}" for node in _NODES)
# The original firmware never looks at its switches again, so it could not get over these.
SLIPS = ("belt_slip", "lost_steps")
FAULTS = (
    *BY_THE_PERSON,
    "missed_grip",
    "dropped_piece",
    *SLIPS,
    "camera_bump",
    "lighting_change",
    "camera_unplug",
    "frozen_picture",
    "serial_unplug",
    "arduino_reset",
    *KILLS,
    *STALLS,
)

OF_THE_MACHINE = (
    *("hand_in_motion", "stop", "missed_grip", "dropped_piece", "serial_unplug", "arduino_reset"),
    *("early_press", "double_press", "kill_driver", "stall_driver", *SLIPS),
)

# The phases in which a fault may strike, and how far into each.
_MOMENTS_S = {"person_turn": 1.2, "thinking": 0.0, "waiting": 0.0, "moving": 9.0, "checking": 0.2}
# Each is from and to. The longer stalls outlast a verdict's life and the firmware's patience.
_UNPLUGGED_S, _STALLED_S, _STOPPED_S, _FROZEN_S = (0.5, 3.0), (0.5, 4.0), (1.0, 4.0), (1.5, 4.0)
_GLANCE_AT_GANTRY_S = 0.25
BELT_SLIP_STEPS, _LOST_STEPS = 40, (4, 8, 12)  # Two teeth; and a motor loses steps in fours.


def parse_faults(text: str) -> tuple[str, ...]:
    names = [name.strip().lower().replace("-", "_") for name in text.split(",") if name.strip()]
    for name in names:
        if name not in (*FAULTS, "all", "none"):
            raise QuoridorError(f"{name!r} is not a fault: use all, or any of {', '.join(FAULTS)}.")
    return tuple(fault for fault in FAULTS if fault in names or "all" in names)


class Saboteur:
    """Deals every chosen fault once, early in the game, and then now and again."""

    def __init__(
        self, names: tuple[str, ...], person: Person, equipment: Equipment, rng: random.Random
    ) -> None:
        self.met: Counter[str] = Counter()
        self._names, self._person, self._equipment, self._rng = names, person, equipment, rng
        self._pending: set[str] = set()

    def deal(self, start: Callable[[Script], None]) -> Script:
        deck = self._rng.sample(self._names, len(self._names))
        while self._names:
            plies = len(self._person.heard.moves)
            if not deck and self._rng.random() < 0.3:
                deck = [self._rng.choice(self._names)]
            if deck and (name := deck.pop()) not in self._pending:
                self._pending.add(name)
                start(self._inject(name))
            yield from until(lambda: len(self._person.heard.moves) != plies)  # noqa: B023

    def _inject(self, name: str) -> Script:
        person, equipment = self._person, self._equipment
        if name in _URGES:
            if name == "hand_in_motion":
                yield from until(lambda: equipment.moving)
                yield self._rng.uniform(0, _MOMENTS_S["moving"])
            person.urges.add(name)
            yield from until(lambda: name not in person.urges)
        elif name in ("missed_grip", "dropped_piece"):
            yield from until(equipment.spoil_next_grip(drop=name == "dropped_piece"))
        elif name in SLIPS:
            steps = BELT_SLIP_STEPS if name == "belt_slip" else self._rng.choice(_LOST_STEPS)
            x, y = self._rng.choice(((steps, 0), (-steps, 0), (0, steps), (0, -steps)))
            yield self._rng.uniform(0, _MOMENTS_S["moving"])
            yield from until(lambda: equipment.slip(x, y, in_travel=name == "lost_steps"))
        else:
            phase, plies = self._rng.choice(list(_MOMENTS_S)), len(person.heard.moves)
            yield from until(
                lambda: person.heard.phase == phase or len(person.heard.moves) > plies + 2
            )
            yield self._rng.uniform(0, _MOMENTS_S[phase])
            if person.heard.winner:
                return
        self.met[name] += 1
        yield from self._strike(name)
        self._pending.discard(name)

    def _strike(self, name: str) -> Script:
        equipment = self._equipment
        if name in ("camera_unplug", "serial_unplug"):
            plug = equipment.plug_camera if name == "camera_unplug" else equipment.plug_serial
            plug(False)
            try:
                yield self._rng.uniform(*_UNPLUGGED_S)
            finally:
                plug(True)  # Also when the game ends first.
        elif name == "frozen_picture":
            yield from self._freeze()
        elif name == "stop":
            yield from self._person.stop_the_machine(self._rng.uniform(*_STOPPED_S))
        elif name in STALLS:
            equipment.stall(name.removeprefix("stall_"), self._rng.uniform(*_STALLED_S))
        elif name in KILLS:
            equipment.kill(name.removeprefix("kill_"))
        elif name == "arduino_reset":
            equipment.reset_arduino()
        elif name == "camera_bump":
            equipment.bump_camera()
        elif name == "lighting_change":
            equipment.change_light()

    def _freeze(self) -> Script:
        """Time in motion does not count, so a robot that does not notice makes its move blind."""
        self._equipment.freeze_camera(True)
        try:
            for _ in range(round(self._rng.uniform(*_FROZEN_S) / _GLANCE_AT_GANTRY_S)):
                yield _GLANCE_AT_GANTRY_S
                yield from until(lambda: not self._equipment.moving)
        finally:
            self._equipment.freeze_camera(False)
