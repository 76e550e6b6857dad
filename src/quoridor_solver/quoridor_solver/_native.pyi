from collections.abc import Callable, Sequence

LOGIT: int
DECISIVE: int
WIN: int
MAX_SOLVED_WALLS: int

class Position:
    key: int
    def __init__(
        self, pawns: Sequence[int], walls: Sequence[int], hands: Sequence[int], side: int
    ) -> None: ...
    def legal_moves(self) -> list[int]: ...
    def distance(self, blue: bool, /) -> int: ...

class Stop:
    def set(self) -> None: ...
    def is_set(self) -> bool: ...

class Table:
    def __init__(self, size_bytes: int, /) -> None: ...
    def clear(self) -> None: ...

class Network:
    def __init__(self, path: str, kernel: str = "") -> None: ...

class Report:
    depth: int
    score: int
    nodes: int
    line: list[int]
    exact: bool

def kernels() -> list[str]: ...
def perft(position: Position, depth: int, stop: Stop, /) -> int: ...
def solve(position: Position, /) -> dict[int, int]: ...
def think(
    position: Position,
    earlier: Sequence[int],
    table: Table,
    network: Network | None,
    seconds: float | None,
    depth: int | None,
    nodes: int | None,
    noise: int,
    seed: int,
    threads: int,
    solved_walls: int,
    stop: Stop,
    progress: Callable[[Report], None],
    only: Sequence[int] = (),
) -> Report: ...
