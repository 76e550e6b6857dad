"""The `quoridor` command: picks a subcommand, and turns bad input into one sentence."""

import argparse
import importlib
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

from quoridor_core import QuoridorError

# Only the chosen command is imported, so that none waits for another's libraries.
COMMANDS = {
    "sim": "Play on the simulated table",
    "robot": "Run the real machine, with the arguments of robot.launch.py",
    "setup": "Commission a machine, step by step",
    "doctor": "Check the camera, markers, light, port, firmware and ROS",
    "install": "Add what ROS does not bring: the libraries for bags, or the voice Piper",
    "service": "Write a systemd unit that starts the robot at boot",
    "firmware": "Build or flash the Arduino's firmware",
    "read": "Read boards from pictures",
    "replay": "Run a recorded bag through today's board reader and referee",
    "clip": "Cut a misread out of a bag, as a test for `replay`",
    "review": "Analyse a game, from its record or a bag",
    "engine": "The solver on standard input and output, UCI style",
    "arena": "Play a match between engines",
    "tournament": "Play a round robin between the Python files in a folder",
    "puzzles": "Make proven puzzles from the engine's own games",
    "kit": "Write a board and pieces to print, for play without a gantry",
    "animate": "Film a simulated move, as an animated picture",
    "bench": "Run a benchmark",
    "test": "Run every test (in a checkout, through ./quoridor)",
    "exec": "Run a command in the workspace's environment (likewise)",
}
BENCHMARKS = {
    "vision": "The board reader's accuracy and speed",
    "room": "The board reader on real photos, in an unkind room and under real hands",
    "kit": "The board reader on the printed kit",
    "places": "How well the reader measures where pieces stand",
    "engine": "The search's speed and node-count signature",
    "adaptive": "How close the level adaptive keeps its games",
    "motion": "The firmware's move times, in the emulator",
    "turn": "The time from button to first motor command",
    "guard": "Hands that reach for the moving gantry, and how soon it is held",
    "grip": "First grips on pawns that stand off centre, with aiming and without",
    "tidy": "Putting the pieces back, also with slips and drops",
    "referee": "Seeded games with faults against the referee, driver and firmware",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise QuoridorError(f"{message} (see {self.prog} --help).")


def main(arguments: list[str], bringup: Path) -> int:
    words = ["quoridor"]
    try:
        words.append(_choose(words, COMMANDS, arguments))
        if words[1] == "bench":
            words.append(_choose(words, BENCHMARKS, arguments[1:]))
        if words[1] in ("test", "exec"):
            raise QuoridorError(f"this needs a checkout: run ./quoridor {words[1]} there.")
        command = importlib.import_module(f"quoridor_tools.commands.{'_'.join(words[1:])}")
        parser = _Parser(
            prog=" ".join(words),
            description=command.__doc__,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        parser.set_defaults(bringup=bringup)
        command.add_arguments(parser)
        status = int(command.run(parser.parse_intermixed_args(arguments[len(words) - 1 :])))
        sys.stdout.flush()
    except QuoridorError as error:
        return _fail(words, str(error))
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except ChildProcessError as error:
        return _fail(words, str(error), status=1)
    except OSError as error:
        what = f"use {error.filename}" if error.filename else "go on"
        return _fail(words, f"cannot {what}: {error.strerror or error}.")
    except KeyboardInterrupt:
        return 130
    return status


def _fail(words: list[str], message: str, status: int = 2) -> int:
    """The message may quote a file, whose escape bytes must not reach the terminal."""
    shown = "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in message)
    print(f"{' '.join(words)}: {shown}", file=sys.stderr)
    return status


def _choose(words: list[str], choices: Mapping[str, str], arguments: list[str]) -> str:
    if not arguments or arguments[0] in ("-h", "--help", "help"):
        print(f"usage: {' '.join(words)} COMMAND [--help] ...\n")
        print("\n".join(f"  {name:<12}{summary}" for name, summary in choices.items()))
        sys.exit(0)
    if arguments[0] not in choices:
        raise QuoridorError(f"{arguments[0]!r} is not one of {', '.join(choices)}.")
    return arguments[0]
