"""Everything that a player reads or hears is in each catalogue, and the catalogues hold no more."""

import ast
import re
from functools import partial
from html.parser import HTMLParser
from pathlib import Path

import pytest

import quoridor_game
import quoridor_solver
import quoridor_web
from quoridor_ros.catalogue import LANGUAGES, translations


def sentences_in(package):
    for path in Path(package.__file__).resolve().parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "say":
                assert isinstance(node.args[0], ast.Constant), f"{path}:{node.lineno}"
                yield node.args[0].value


class Texts(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found, self.is_code = [], False
        self.feed(html)

    def handle_starttag(self, _, attributes):
        self.is_code = ("translate", "no") in attributes
        self.found += [v for name, v in attributes if name in ("aria-label", "placeholder", "alt")]

    def handle_data(self, data):
        self.found += [] if self.is_code else [" ".join(data.split())]


def pages_words():
    static = Path(quoridor_web.__file__).with_name("static")
    for path in static.glob("*.html"):
        yield from (text for text in Texts(path.read_text()).found if re.search("[a-z]{2}", text))
    for path in static.glob("*.js"):
        yield from re.findall(r'\bt\("([^"]*)"', path.read_text())


SOURCES = {"quoridor_web": pages_words}
SOURCES |= {p.__name__: partial(sentences_in, p) for p in (quoridor_game, quoridor_solver)}


@pytest.mark.parametrize("language", LANGUAGES[1:])
@pytest.mark.parametrize("package", SOURCES)
def test_each_sentence_has_its_translation_with_the_same_placeholders(package, language):
    catalogue = translations(package, language)
    assert catalogue.keys() == set(SOURCES[package]())
    for english, other in catalogue.items():
        assert {*re.findall(r"\{\w*\}", english)} == {*re.findall(r"\{\w*\}", other)}, other
        assert english.endswith("!") == other.endswith("!"), "only a warning cuts in"


def test_no_script_has_a_sentence_that_is_not_translated():
    for path in Path(quoridor_web.__file__).with_name("static").glob("*.js"):
        code = re.sub(r'//.*|\bt\("[^"]*"', "", path.read_text())
        assert re.findall(r"[\"`][A-Z][a-z]+ [a-z]+", code) == [], path.name


@pytest.mark.parametrize("package", SOURCES)
def test_players_get_no_developers_words(package):
    jargon = re.compile(r"\w/\w|\w_\w|:=|`|\b(node|topic|driver|service|firmware|ROS)\b")
    assert [text for text in SOURCES[package]() if jargon.search(text)] == []
