"""Bags on disk: what we write, others read; and no file costs more than its size allows."""

import io
from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rclpy.serialization import serialize_message
from std_msgs.msg import String

from quoridor_bags import topics
from quoridor_bags.files.bag import Bag
from quoridor_bags.files.earlier_releases import with_codes
from quoridor_bags.files.writer import BagWriter
from quoridor_core import Board, QuoridorError
from quoridor_game.events import Observed

mcap = pytest.importorskip("mcap.writer", reason="bags need mcap")
rosbag2 = pytest.importorskip("rosbags.rosbag2", reason="bags need rosbags")
zstandard = pytest.importorskip("zstandard")
SENT = [serialize_message(String(data=f"message {number}")) for number in range(40)]


def written(messages, compression="NONE", chunk_size=1 << 20):
    file = io.BytesIO()
    writer = mcap.Writer(file, chunk_size, mcap.CompressionType[compression])
    writer.start()
    schema = writer.register_schema("std_msgs/msg/String", "ros2msg", b"string data")
    channel = writer.register_channel("/words", "cdr", schema)
    for time_ns, data in enumerate(messages):
        writer.add_message(channel, time_ns, data, time_ns)
    writer.finish()
    return file.getvalue()


def read(path):
    with Bag(path) as bag:
        return [message.data for message in bag.messages()], bool(bag.cut)


def test_another_library_reads_our_bag_by_its_metadata(tmp_path):
    with closing(BagWriter(tmp_path / "bag", "/hall", [topics.TRUTH, topics.STATE])) as bag:
        for number, data in enumerate(SENT):
            bag.write(topics.TRUTH, 100 + number, data)
    with rosbag2.Reader(tmp_path / "bag") as reader:
        assert [bytes(data) for *_, data in reader.messages()] == SENT
        assert (reader.start_time, reader.message_count) == (100, 40)
        state = reader.topics["/hall/game/state"]
        assert "MSG: quoridor_interfaces/Board" in state.msgdef.data
        assert state.connections[0].ext.offered_qos_profiles[0].durability.name == "TRANSIENT_LOCAL"


@pytest.mark.parametrize("compression", ["NONE", "ZSTD", "LZ4"])
def test_a_cut_anywhere_leaves_whole_messages_only(tmp_path, compression):
    whole, file, counts = written(SENT, compression, 500), tmp_path / "a.mcap", []
    for size in range(8, len(whole) + 1, 3):
        file.write_bytes(whole[:size])
        found, cut = read(file)
        assert found == SENT[: len(found)]
        assert cut or found == SENT
        counts.append(len(found))
    assert counts == sorted(counts)
    assert counts[-1] == len(SENT)
    assert compression != "NONE" or len(set(counts)) > 30, "a chunk that is cut gives what it can"


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.sampled_from(["NONE", "ZSTD", "LZ4"]), st.data())
def test_no_damage_raises_anything_but_our_own_error(tmp_path_factory, compression, data):
    damaged = bytearray(written(SENT[:5], compression))
    for _ in range(3):
        damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    (file := tmp_path_factory.getbasetemp() / "damaged.mcap").write_bytes(damaged)
    with suppress(QuoridorError):
        assert len(read(file)[0]) <= 5


@pytest.mark.parametrize("packed", ["file", "chunk", "message"])
def test_a_bag_that_unpacks_to_far_more_than_its_size_is_refused(tmp_path, packed):
    zeros = bytes(120_000_000)
    content = {
        "file": lambda: zstandard.compress(zeros),
        "chunk": lambda: written([zeros], "ZSTD"),
        "message": lambda: written([zstandard.compress(zeros)]),
    }[packed]()
    (tmp_path / "a.mcap").write_bytes(content)
    with pytest.raises(QuoridorError, match="unpacks to more than"):
        read(tmp_path / "a.mcap")


@pytest.mark.parametrize(
    ("reason", "code"),
    [("There is too little light to see a hand.", "dark"), ("The lid is open.", "other_guard")],
)
def test_a_reason_that_an_earlier_release_recorded_gets_its_code(reason, code):
    assert with_codes(Observed(1.0, "ok", True, Board(), clear=False, reason=reason)).code == code
