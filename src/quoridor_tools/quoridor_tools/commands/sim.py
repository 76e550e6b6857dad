"""The whole robot on the simulated table. With no arguments, you play it on the page.

Exits 1 if a scripted game was not sound, that is, if the referee's record differs from the table's.
"""

import argparse
import json
import random
import sys
import time
from dataclasses import fields
from pathlib import Path
from typing import Any

import yaml
from quoridor_interfaces.msg import GameState

from quoridor_core import LEVELS, Colour, QuoridorError
from quoridor_core.arguments import launch_arguments, whole_number
from quoridor_ros import qos
from quoridor_ros.convert import board_from_message
from quoridor_ros.extras import require_bags
from quoridor_sim.people.faults import BY_THE_PERSON, FAULTS, parse_faults
from quoridor_sim.render import ROOMS
from quoridor_sim.table_settings import HUMANS
from quoridor_sim.witness import Tally
from quoridor_tools.launching.simulation import show_problems, simulate
from quoridor_tools.launching.supervisor import show_all

_OF_THE_PAGE = {"kill_web", "stall_web"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("arguments", nargs="*", metavar="name:=value", help="of sim.launch.py, as language:=fr")
    add("--human", choices=HUMANS, default="web", help="who plays blue (web)")
    add("--games", type=whole_number(1, 10**6), metavar="N", help="1, or no limit on the page")
    add(
        "--seed",
        type=whole_number(0, 2**29),
        metavar="S",
        help="of the first game; the next adds 1",
    )
    add("--level", choices=LEVELS, help="of the robot (medium)")
    add("--first", choices=("red", "blue"), help="who starts (blue, the person)")
    add("--fast", action="store_true", help="do not wait for motion")
    add("--machine", choices=("original", "framed", "emulated"), help="the Arduino (framed)")
    add("--room", choices=tuple(ROOMS), help="how unkind the camera and the light are (ordinary)")
    add(
        "--hand-guard", choices=("pause", "warn", "off"), help="(the most that the firmware can do)"
    )
    add("--faults", default="none", metavar="NAME,...", help=f"all, or: {', '.join(FAULTS)}")
    add("--record", metavar="BAG", help="write a bag to this new folder")
    add("--data-dir", metavar="DIR", help="keep the journal and records here (a temporary folder)")
    add("--params", metavar="FILE", help="a parameter file, as params_file:= takes")
    add(
        "--table",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a parameter of the table",
    )
    add("--port", type=whole_number(0, 65535), help="the page's; serves it for scripted games too")
    add("--json", action="store_true", help="print one line a game")
    add("--verbose", action="store_true", help="show every node's log")


def run(args: argparse.Namespace) -> int:
    faults = parse_faults(args.faults)
    if args.human == "web" and "all" not in args.faults and set(faults) & set(BY_THE_PERSON):
        raise QuoridorError(f"{', '.join(BY_THE_PERSON)} need a scripted --human.")
    if args.record and Path(args.record).exists() and any(Path(args.record).iterdir()):
        raise QuoridorError(f"{args.record} is not empty: record to a new folder.")
    if args.record:
        require_bags()
    seed = random.randrange(10**6) if args.seed is None else args.seed
    games = args.games or (0 if args.human == "web" else 1)
    arguments = {
        "human": args.human,
        "games": games,
        "fast": args.fast,
        "faults": args.faults,
        "level": args.level,
        "first": args.first,
        "machine": args.machine,
        "room": args.room,
        "hand_guard": args.hand_guard,
        "data_dir": args.data_dir,
        "params_file": args.params,
        "record": True if args.record else None,
        "bag": args.record,
        "web": args.human == "web" or args.port is not None or bool(_OF_THE_PAGE & {*faults}),
        "web_port": args.port if args.human == "web" else args.port or 0,
    }
    # To the referee, a seed of 0 would mean "vary".
    parameters = {"table": {**_table(args.table), "seed": seed}, "referee": {"seed": seed + 1}}
    given = {name: str(value) for name, value in arguments.items() if value is not None}
    given |= launch_arguments(args.arguments)
    if args.human == "visitors":
        _admit_visitors(given)
    if args.human != "web":
        given.setdefault("voice", "off")
    results = []
    with simulate(given, parameters, show_all if args.verbose else show_problems) as sim:
        if not args.json:
            sim.node.create_subscription(GameState, "game/state", _Commentary(), qos.LATCHED_QUEUE)
        for news in sim.reports():
            if result := news.get("result"):
                results.append(result["sound"] or result.get("abandoned") or args.human == "web")
                print(json.dumps(result) if args.json else _summary(result), flush=True)
                if len(results) == games:
                    # The recorder's last frames are still on their way.
                    time.sleep(1.0 if args.record else 0.0)
                    break
    if len(results) < games:
        print(f"Stopped after {len(results)} of {games} games.", file=sys.stderr)
        return 130
    return 0 if all(results) else 1


def _admit_visitors(given: dict[str, str]) -> None:
    if given.setdefault("language", "en").lower() != "en":
        raise QuoridorError("The simulated visitors understand only English.")
    if given.setdefault("open_day", "true").lower() in ("false", "0"):
        raise QuoridorError("The simulated visitors walk off, so they need open_day:=true.")


def _table(pairs: list[str]) -> dict[str, Any]:
    try:
        return {name: yaml.safe_load(value) for name, value in (p.split("=", 1) for p in pairs)}
    except (ValueError, yaml.YAMLError):
        raise QuoridorError("--table takes NAME=VALUE, as in --table scale=1.02.") from None


def _summary(result: dict[str, Any]) -> str:
    ending = "a draw" if result["winner"] == "draw" else f"{result['winner']} wins"
    ending = "abandoned" if result.get("abandoned") else ending
    agree = result["moves"] == result["table"]["moves"]
    lines = [
        f"Seed {result['seed']}: {ending} after {len(result['moves'])} moves. "
        + ("The table's own log agrees." if agree else f"The table saw {result['table']['moves']}.")
    ]
    if result["faults"]:
        lines.append("Faults met: " + ", ".join(f"{n} x{c}" for n, c in result["faults"].items()))
    counts = {field.name.replace("_", " "): result[field.name] for field in fields(Tally)}
    if any(counts.values()):
        lines.append("Counted: " + ", ".join(f"{name} x{n}" for name, n in counts.items() if n))
    return "\n".join(lines + result["collisions"]) + "\n"


class _Commentary:
    """Prints each move with the board after it, and whatever the referee has to ask for."""

    def __init__(self) -> None:
        self._last = GameState()

    def __call__(self, state: GameState) -> None:
        last, self._last = self._last, state
        known = len(last.moves) if state.game_id == last.game_id else 0
        first = Colour(state.first)
        for ply, move in list(enumerate(state.moves))[known:]:
            print(f"{ply + 1}. {first.other if ply % 2 else first} plays {move}")
        if (state.game_id, state.position) != (last.game_id, last.position):
            left = f"Walls left: red {state.red_walls_left}, blue {state.blue_walls_left}"
            print(f"\n{board_from_message(state.board)}\n   {left}\n")
        worth_saying = state.winner or state.needs in ("fix_board", "take_piece")
        if worth_saying and state.instruction != last.instruction:
            print(state.instruction)
        sys.stdout.flush()
