"""The simulated Arduinos, and the mechanics that they drive."""

from quoridor_sim.gripper import Gripper
from quoridor_sim.machines.framed import FramedMachine
from quoridor_sim.machines.machine import Machine
from quoridor_sim.machines.mechanics import Build, Mechanics
from quoridor_sim.machines.original import OriginalMachine
from quoridor_sim.machines.rig import Rig, emulator_problem

KINDS = ("original", "framed", "emulated")

__all__ = ["KINDS", "Build", "FramedMachine", "Machine", "emulator_problem", "make_machine"]


def make_machine(kind: str, gripper: Gripper, build: Build | None = None) -> Machine:
    """Raises QuoridorError for `emulated` where the emulator is not built."""
    build = build or Build()
    mechanics = Mechanics(gripper, build)
    if kind == "original":
        return OriginalMachine(mechanics)
    if kind not in KINDS:
        raise ValueError(f"{kind!r} is not one of {', '.join(KINDS)}")
    return FramedMachine(Rig(emulated=kind == "emulated", build=build), mechanics)
