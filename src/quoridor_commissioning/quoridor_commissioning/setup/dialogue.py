"""Set-up's side of the conversation."""

import re
import shutil
import textwrap
from collections.abc import Sequence

from quoridor_commissioning.setup.bench import Bench, Question, Subject
from quoridor_core import addresses


def say(text: str, end: str = "\n") -> None:
    width = min(100, shutil.get_terminal_size().columns - 1)
    lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
    print("\n".join(lines), end=end, flush=True)


def in_own_terms(message: str) -> str:
    """A node's advice, for someone who is running a command and not a launch file."""
    message = re.sub(r"\b(camera|port):=", r"--\1 ", message)
    return re.sub(r" ?Call machine/home[^.]*\.", "", message)


class Dialogue:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench

    def ask(self, subject: Subject, text: str, about: str = "") -> str:
        say(text, end=" ")
        return self._bench.answer(Question(subject, text, about)).strip()

    def instruct(self, subject: Subject, text: str, about: str = "") -> None:
        self.ask(subject, f"{text} [Enter]", about)

    def choose(
        self,
        subject: Subject,
        text: str,
        options: Sequence[str],
        about: str = "",
        default: str = "",
    ) -> str:
        """Any unambiguous beginning of an option will do."""
        shown = "/".join(option.upper() if option == default else option for option in options)
        while True:
            given = self.ask(subject, f"{text} [{shown}]", about).lower() or default
            matches = [option for option in options if given and option.startswith(given)]
            if len(matches) == 1:
                return matches[0]
            say(f"Please answer {', '.join(options[:-1])} or {options[-1]}.")

    def confirm(
        self, subject: Subject, text: str, about: str = "", default: bool | None = None
    ) -> bool:
        usual = "" if default is None else "yes" if default else "no"
        return self.choose(subject, text, ("yes", "no"), about, usual) == "yes"

    def pick_device(self, subject: Subject, noun: str, found: Sequence[str], present: str) -> str:
        """One from a list by its number, or any other by its name."""
        for number, name in enumerate(found, start=1):
            say(f"  {number}. {name}")
        default = present or (found[0] if found else "")
        how = "Give its number or its path." if found else "None was found: give its path."
        how += " For a phone, give its stream's address." if subject is Subject.CAMERA else ""
        given = self.ask(subject, f"Which {noun}? {how} [{addresses.shown(default)}]") or default
        numbered = {str(number): name for number, name in enumerate(found, start=1)}
        return numbered.get(given, given)
