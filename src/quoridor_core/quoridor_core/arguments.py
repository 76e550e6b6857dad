"""Argument types that commands share."""

import argparse
from collections.abc import Callable

from quoridor_core.errors import QuoridorError


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            value = int(text)
        except ValueError:
            value = low - 1
        if not low <= value <= high:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {low} to {high}")
        return value

    return parse


def launch_arguments(words: list[str]) -> dict[str, str]:
    for word in words:
        if ":=" not in word:
            raise QuoridorError(f"{word!r} is not of the form name:=value.")
    return dict(word.split(":=", 1) for word in words)
