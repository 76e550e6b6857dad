"""Which of the nodes' diagnostics amount to an incident."""

import re
from dataclasses import dataclass, field

_STARTING_S = 30.0  # Nodes that come up in any order complain of each other at first.
_LASTS_S = 0.9  # So it is in two diagnostics in a row.
_APART_S = 20.0  # One fault shows on several nodes, and may come and go.
_SILENT_S = 10.0  # A restart takes less.
_RESTARTED = "It crashed or was killed, and has been restarted."
_SILENT = "It has fallen silent."


@dataclass(frozen=True)
class Cause:
    node: str
    code: str  # restarted, silent, or the node's own, if it has one.
    words: str

    def __str__(self) -> str:
        return f"{self.node}: {self.words}"


@dataclass
class _Node:
    process: str
    heard_s: float
    trouble: str = ""
    code: str = ""
    since_s: float = 0.0
    told: set[str] = field(default_factory=set)  # The kinds of trouble, since it was last well.
    was_restarted: bool = False
    next_restart_s: float = 0.0  # One that keeps crashing does not fill the list.


class Troubles:
    """What begins soon after an incident becomes the next one, if it lasts until then."""

    def __init__(self, now_s: float) -> None:
        self._nodes: dict[str, _Node] = {}
        self._quiet_until_s = now_s + _STARTING_S

    def hear(self, name: str, trouble: str, process: str, now_s: float, code: str = "") -> None:
        """With no `trouble`, the node is well."""
        node = self._nodes.setdefault(name, _Node(process, now_s))
        node.was_restarted |= process != node.process
        if not (trouble and node.trouble):
            node.since_s, node.told = now_s, set()
        node.process, node.heard_s, node.trouble, node.code = process, now_s, trouble, code

    def take_incident(self, now_s: float) -> list[Cause]:
        """Its causes, if one is due."""
        causes = self._take_restarts(now_s)
        if not causes and now_s >= self._quiet_until_s:
            causes = self._take_troubles(now_s)
        if causes:
            self._quiet_until_s = max(self._quiet_until_s, now_s + _APART_S)
        return causes

    def _take_restarts(self, now_s: float) -> list[Cause]:
        """They do not wait: by the time that one is known, it is over."""
        causes = []
        for name, node in self._nodes.items():
            if node.was_restarted and now_s >= node.next_restart_s:
                node.was_restarted, node.next_restart_s = False, now_s + _APART_S
                causes.append(Cause(name, "restarted", _RESTARTED))
        return causes

    def _take_troubles(self, now_s: float) -> list[Cause]:
        causes = []
        for name, node in sorted(self._nodes.items(), key=lambda item: item[1].since_s):
            lasting = node.trouble if node.heard_s - node.since_s >= _LASTS_S else ""
            trouble = _SILENT if now_s - node.heard_s > _SILENT_S else lasting
            if trouble and (kind := _kind(trouble)) not in node.told:
                node.told.add(kind)
                causes.append(Cause(name, "silent" if trouble == _SILENT else node.code, trouble))
        return causes


def _kind(trouble: str) -> str:
    """Its measurements and its advice may change while it lasts."""
    return re.sub(r"\d", "", trouble.partition(". ")[0])
