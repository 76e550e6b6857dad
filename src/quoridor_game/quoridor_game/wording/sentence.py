"""A sentence for the players, before it is put into their language."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from quoridor_core import QuoridorError, Square, Wall
from quoridor_ros.catalogue import translations


class Voice(Enum):
    WARNING = auto()  # It cuts in on whatever is being said.
    ALOUD = auto()
    ONCE = auto()  # Left out when an instruction is repeated.
    SILENT = auto()


@dataclass(frozen=True)
class Sentence:
    template: str
    values: tuple[tuple[str, object], ...] = ()
    voice: Voice = Voice.ALOUD

    @staticmethod
    def quoting(words: str) -> Sentence:
        """Another node's sentence, which is in the players' language already."""
        return Sentence("{words}", (("words", words),))

    def written(self, language: str = "en") -> str:
        return self._filled(language, spoken=False)

    def spoken(self, language: str = "en") -> str:
        """On game/say, a warning is what ends in "!", however it is worded or translated."""
        words = self._filled(language, spoken=True).rstrip(" .!\N{NO-BREAK SPACE}")
        if self.voice is Voice.WARNING:
            return f"{words}!"
        return words if words.endswith("?") else f"{words}."

    def _filled(self, language: str, spoken: bool) -> str:
        def word(value: object) -> str:
            if isinstance(value, tuple):
                *most, last = map(word, value)
                both = say("{most} and {last}", most=", ".join(most), last=last)
                return both.written(language) if most else last
            if spoken and isinstance(value, Square | Wall):
                return _spoken_place(value).written(language)
            return str(value)

        template = translations("quoridor_game", language).get(self.template, self.template)
        return template.format_map({name: word(value) for name, value in self.values})


def say(template: str, voice: Voice = Voice.ALOUD, **values: object) -> Sentence:
    """The template must be a literal: the tests find each one, and its translations, by that."""
    return Sentence(template, tuple(values.items()), voice)


class RefusalError(QuoridorError):
    """Why the referee does not do as it is asked."""

    def __init__(self, *sentences: Sentence) -> None:
        super().__init__(written(sentences))
        self.sentences = sentences


def written(sentences: tuple[Sentence, ...], language: str = "en") -> str:
    return " ".join(sentence.written(language) for sentence in sentences)


def _spoken_place(place: Square | Wall) -> Sentence:
    """Without the word before it, English voices take "at A2" for "at a two"."""
    square = str(place)[:2].upper()
    if isinstance(place, Square):
        return say("square {square}", square=square)
    if place.horizontal:
        return say("square {square}, horizontal", square=square)
    return say("square {square}, vertical", square=square)
