"""Wall time from the button's release until the move command reaches the Arduino, less the
solver's thinking time, through the real nodes on the simulated table."""

import argparse
import json
import math

from quoridor_interfaces.msg import GameEvent

from quoridor_core.arguments import whole_number
from quoridor_game import events
from quoridor_ros import qos
from quoridor_tools.launching.simulation import simulate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--turns", type=whole_number(1, 10_000), default=40, metavar="N")
    parser.add_argument("--machine", choices=("framed", "original"), default="framed")
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> int:
    thinking_s = [0.0]

    def note(message: GameEvent) -> None:
        event = events.decode(message.format, message.kind, message.data)
        if isinstance(event, events.Planned):
            thinking_s.append(event.thinking_s)

    times_ms = []
    arguments = {"human": "random", "fast": "true", "machine": args.machine, "web": "false"}
    with simulate({**arguments, "seed": "1"}) as sim:
        sim.node.create_subscription(GameEvent, "game/events", note, qos.EVENTS)
        for news in sim.reports():
            if "command_after_press_s" in news:
                times_ms.append(1000 * (news["command_after_press_s"] - thinking_s[-1]))
            if len(times_ms) == args.turns:
                break
    if len(times_ms) < args.turns:
        return 130
    times_ms.sort()
    figures = {
        f"{name}_ms": round(times_ms[math.ceil(share * len(times_ms)) - 1], 1)
        for name, share in (("median", 0.5), ("p95", 0.95), ("max", 1.0))
    }
    words = "median {median_ms} ms, 95th percentile {p95_ms} ms, longest {max_ms} ms"
    report = {"turns": args.turns, **figures}
    print(json.dumps(report) if args.json else f"{args.turns} turns: {words.format(**figures)}.")
    return 0
