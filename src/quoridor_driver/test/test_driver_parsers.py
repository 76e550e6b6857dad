"""Whatever comes down the serial line, only what was sent is believed."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from quoridor_driver.banner import read_banner
from quoridor_driver.framed import frames
from quoridor_driver.goal import Goal
from quoridor_driver.status import DriverError

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
words = st.lists(st.text("ABCXYZ0129-._", min_size=1, max_size=6), max_size=8)


@seeded
@given(st.integers(0, 65535), words, st.binary(max_size=20), st.binary(max_size=20))
def test_a_frame_is_found_in_any_noise(session, rest, before, after):
    line = before + frames.encode(" ".join([str(session), "OK", *rest])).strip() + after
    assert list(frames.decode(line)) == [frames.Frame(session, "OK", tuple(rest))]


@seeded
@given(words, st.data())
def test_a_frame_with_one_wrong_byte_is_dropped(rest, data):
    line = bytearray(frames.encode(" ".join(["7", "OK", *rest])).strip())
    line[data.draw(st.integers(0, len(line) - 1))] ^= data.draw(st.integers(1, 255))
    assert list(frames.decode(bytes(line))) == []


@seeded
@given(st.binary())
def test_noise_is_no_banner_and_spoils_none(line):
    assert read_banner(line + b"START").firmware == "original"
    assert read_banner(line[:4]) is None


@seeded
@given(st.sampled_from(["pawn", "wall", ""]), *[st.text("aehirdv:0159 ", max_size=6)] * 2)
def test_a_goal_is_refused_or_names_what_was_asked(piece, source, target):
    with suppress(DriverError):
        assert str(Goal.parse(piece, source, target).target) == target.strip()
