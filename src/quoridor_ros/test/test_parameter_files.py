from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoridor_core import QuoridorError
from quoridor_ros.parameter_files import ParameterFile, Section

PIECES = [
    *("driver", "/**", "/a/", "ros__parameters", "port", "1", "2026-13-45", "0x", "~", "<<"),
    *(": ", ":\n", "\n", "  ", "\t", "\xa0", "- ", "? ", ", ", "&a ", "*a", "#", "'", '"', "\x1b"),
    *("[", "]", "{", "}", "!!int ", "!!bool ", "!!set ", "!!binary ", "!!float ", "---\n"),
]


@settings(max_examples=500, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_is_read_or_is_refused_in_a_sentence(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "mine.yaml"
    path.write_text(text, "utf-8")
    with suppress(QuoridorError):
        assert isinstance(ParameterFile.read(path).values("driver", None, ParameterFile()), dict)


@pytest.mark.parametrize(
    ("pattern", "namespaces"),
    [
        ("driver", "/ /a /a/b"),
        ("/driver", "/"),
        ("/*/driver", "/a"),
        ("/a/**", "/a /a/b"),
        ("/**/b/driver", "/a/b"),
        ("/a/vision", ""),
    ],
)
def test_a_section_applies_as_in_ros(pattern, namespaces):
    matched = [each for each in ("/", "/a", "/a/b") if Section(pattern, {}).matches("driver", each)]
    assert matched == namespaces.split()
