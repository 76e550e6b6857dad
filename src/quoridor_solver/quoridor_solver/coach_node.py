"""The coach by itself, for a robot whose `plan_move` is served by another program."""

from dataclasses import dataclass
from typing import Any

from quoridor_ros.node import RobotNode
from quoridor_ros.run import run_node
from quoridor_solver.coach.services import CoachServices


@dataclass(frozen=True)
class CoachSettings:
    """It has none."""


class CoachNode(RobotNode[CoachSettings]):
    def __init__(self, **node_options: Any) -> None:
        super().__init__("coach", CoachSettings(), **node_options)
        self._coach = CoachServices(self)

    def destroy_node(self) -> None:
        self._coach.close()
        super().destroy_node()


def main() -> None:
    run_node(CoachNode)


if __name__ == "__main__":
    main()
