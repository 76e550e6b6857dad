"""Whatever a journal or a bag holds, reading it raises nothing but our own error."""

import json
from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from quoridor_core import QuoridorError
from quoridor_game import events
from quoridor_game.journal import entries
from quoridor_game.journal.journal_file import Journal

FORMAT_1 = (Path(__file__).parent / "data" / "journal-format-1.jsonl").read_bytes()
SOUND = [json.loads(line) for line in FORMAT_1.splitlines()[1:]]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=5,
)


@seeded
@given(st.sampled_from(SOUND), st.data(), values)
def test_an_entry_is_refused_or_survives_being_written(entry, data, value):
    with suppress(QuoridorError):
        read = entries.from_json({**entry, data.draw(st.sampled_from(sorted(entry))): value})
        assert entries.from_json(json.loads(json.dumps(entries.to_json(read)))) == read


@seeded
@given(st.integers(0, len(FORMAT_1)), st.binary(min_size=1, max_size=9))
def test_a_damaged_journal_gives_only_its_own_first_entries(tmp_path_factory, at, junk):
    journal = Journal(tmp_path_factory.getbasetemp())
    journal.path.write_bytes(FORMAT_1[:at] + junk + FORMAT_1[at:])
    loaded, _ = journal.load()
    assert loaded == [entries.from_json(entry) for entry in SOUND[: len(loaded)]]


@seeded
@given(
    st.sampled_from(["started", "frame", "machine", "request", "press", "other"]),
    st.dictionaries(st.sampled_from(["journal", "status", "state", "service", "stamp_s"]), values)
    | values,
)
def test_an_event_is_refused_or_can_be_published_again(kind, data):
    with suppress(QuoridorError):
        assert events.encode(events.decode(events.FORMAT, kind, json.dumps(data)))[0] == kind
