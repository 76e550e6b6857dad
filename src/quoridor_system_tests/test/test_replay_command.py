"""`quoridor replay` on the regression bag, and on bags as other recorders would leave it."""

import itertools
import json
import random
from pathlib import Path

import cv2
import pytest
from quoridor_interfaces.msg import GameEvent, GameState
from rclpy.serialization import deserialize_message, serialize_message
from robot_harness import BRINGUP
from sensor_msgs.msg import CompressedImage

from quoridor_bags.files.bag import Bag
from quoridor_bags.frames import raw_message
from quoridor_bags.topics import header_stamp_s
from quoridor_game.referee.person_turn import PersonTurn
from quoridor_tools import cli

rosbag2 = pytest.importorskip("rosbags.rosbag2", reason="these tests write bags with rosbags")

SHORT_GAME = Path(__file__).parent / "data" / "short_game.mcap.zstd"
MOVES = "c1v e2 d9 e3 e9 e4 d9 e5 d8 e6 d9 e7 d8 e8 f8 e9".split()  # noqa: SIM905
FRAMES, EVENTS, STATE = "/sim/camera/image_raw/compressed", "/sim/game/events", "/sim/game/state"


@pytest.fixture(scope="module")
def messages():
    with Bag(SHORT_GAME) as bag:
        return sorted(bag.messages(), key=lambda message: message.time_ns)


def time_of_move(messages, number):
    states = (deserialize_message(m.data, GameState) for m in messages if m.topic == STATE)
    stamp = next(state for state in states if len(state.moves) == number).header.stamp
    return stamp.sec + stamp.nanosec / 1e9


@pytest.fixture(scope="module")
def opening(messages):
    """Until the robot is carrying out the fourth move."""
    end_s = time_of_move(messages, 3) + 3
    return [m for m in messages if m.time_ns < end_s * 1e9]


def write(folder, messages, storage="MCAP", compression="NONE"):
    writer = rosbag2.Writer(folder, version=9, storage_plugin=rosbag2.StoragePlugin[storage])
    writer.set_compression(rosbag2.CompressionMode[compression], rosbag2.CompressionFormat.ZSTD)
    with writer:
        topics = {
            topic: writer.add_connection(topic, type_name, msgdef="", rihs01="RIHS01_0")
            for topic, type_name in {m.topic: m.type_name for m in messages}.items()
        }
        for message in messages:
            writer.write(topics[message.topic], message.time_ns, message.data)
    return folder


def edited(messages, topic, message_type, edit):
    def change(message):
        unpacked = deserialize_message(message.data, message_type)
        edit(unpacked)
        return message._replace(data=serialize_message(unpacked))

    return [change(m) if m.topic == topic else m for m in messages]


@pytest.fixture
def replay(capsys, tmp_path):
    def run(bag, *flags):
        out = ["--out", str(tmp_path / "out")]
        status = cli.main(["replay", str(bag), "--json", *out, *flags], BRINGUP)
        printed = capsys.readouterr()
        return status, [json.loads(line) for line in printed.out.splitlines()], printed.err

    return run


def test_the_regression_bag_replays_to_its_moves(replay):
    status, games, _ = replay(SHORT_GAME)
    line = {"first": "blue", "moves": MOVES, "winner": "red", "faults": {}, "difference": None}
    assert (status, games) == (0, [line])


def test_a_referee_that_decides_otherwise_is_found_out(replay, opening, tmp_path, monkeypatch):
    monkeypatch.setattr(PersonTurn, "pressed", lambda *_: None)
    status, (game,), _ = replay(write(tmp_path / "bag", opening))
    assert (status, game["moves"], game["difference"]["kind"]) == (1, [], "move")
    assert "Move 1 was c1v in the recording" in game["difference"]["message"]


@pytest.mark.parametrize(("clear", "moves"), [(True, MOVES[:3]), (False, [])])
def test_the_recorded_verdicts_stand(replay, opening, tmp_path, clear, moves):
    def judged(event):
        if event.kind == "frame":
            event.data = json.dumps({**json.loads(event.data), "clear": clear})

    _, (game,), _ = replay(write(tmp_path / "bag", edited(opening, EVENTS, GameEvent, judged)))
    assert game["moves"] == moves


def test_a_recorded_move_that_the_replay_does_not_make_is_reported(replay, opening, tmp_path):
    def other_move(state):
        state.moves = ["f9" if move == "d9" else move for move in state.moves]

    bag = write(tmp_path / "bag", edited(opening, STATE, GameState, other_move))
    status, (game,), said = replay(bag)
    assert (status, game["moves"]) == (1, MOVES[:3])
    assert "Move 3 was f9 in the recording, and is d9 in the replay." in said
    assert cv2.imread(game["difference"]["frame"]).shape == (360, 640, 3)


def test_a_board_read_differently_is_reported_with_its_frame(replay, opening, tmp_path):
    first = deserialize_message(next(m.data for m in opening if m.topic == FRAMES), CompressedImage)
    moved_s = time_of_move(opening, 1)

    def freeze(frame):
        frame.data = first.data

    bag = write(tmp_path / "bag", edited(opening, FRAMES, CompressedImage, freeze))
    status, (game,), _ = replay(bag)
    difference = game["difference"]
    assert (status, game["moves"], difference["kind"]) == (1, [], "board")
    assert "a blue wall at c1v" in difference["message"]
    assert moved_s - 2 < difference["time_s"] <= moved_s
    assert Path(difference["frame"]).with_suffix(".overlay.jpg").exists()


def test_parameters_override_those_in_the_bag(replay, opening, tmp_path):
    swapped = tmp_path / "swapped.yaml"
    swapped.write_text("vision:\n  ros__parameters: {red_hue_deg: 218, blue_hue_deg: 0}\n")
    status, (game,), _ = replay(write(tmp_path / "bag", opening), "--params", str(swapped))
    assert status == 1
    assert "the red pawn on e9" in game["difference"]["message"]


def test_sqlite_with_raw_images_and_no_namespace_loads(replay, opening, tmp_path):
    def plain(message):
        if message.topic == FRAMES:
            raw = raw_message(deserialize_message(message.data, CompressedImage))
            data, type_name = serialize_message(raw), "sensor_msgs/msg/Image"
            message = message._replace(topic="/usb_cam/image_raw", type_name=type_name, data=data)
        return message._replace(topic=message.topic.removeprefix("/sim"))

    bag = write(tmp_path / "bag", list(map(plain, opening)), "SQLITE3", "MESSAGE")
    status, (game,), said = replay(bag)
    assert (status, game["moves"]) == (0, MOVES[:3])
    assert f"Replayed {sum(m.topic == FRAMES for m in opening)} frames" in said


@pytest.mark.parametrize(
    ("storage", "compression"), [("MCAP", "NONE"), ("MCAP", "STORAGE"), ("SQLITE3", "NONE")]
)
def test_a_bag_that_is_cut_off_replays_as_far_as_it_goes(
    replay, messages, tmp_path, storage, compression
):
    bag = write(tmp_path / "bag", messages, storage, compression)
    (bag / "metadata.yaml").unlink()
    (file,) = bag.iterdir()
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 5])
    status, (game,), said = replay(bag)
    assert (status, game["winner"]) == (0, None)
    assert 3 <= len(game["moves"]) < 10
    assert game["moves"] == MOVES[: len(game["moves"])]
    assert "is cut off" in said


def test_lost_frames_and_states_and_late_stamps_are_no_difference(replay, messages, tmp_path):
    def later(state):
        state.header.stamp.nanosec = min(state.header.stamp.nanosec + 200_000_000, 999_999_999)

    rng = random.Random(1)
    kept = [m for m in messages if m.topic == EVENTS or rng.random() < 0.35]
    status, (game,), said = replay(write(tmp_path / "bag", edited(kept, STATE, GameState, later)))
    assert (status, game["moves"]) == (0, MOVES)
    assert "are not in the bag" in said


def test_a_bag_begun_in_mid_game_joins_it(replay, messages, tmp_path):
    begin_s = time_of_move(messages, 11) + 1
    late = [m for m in messages if m.time_ns > begin_s * 1e9]
    status, (game,), said = replay(write(tmp_path / "bag", late))
    assert (status, game["moves"], game["winner"]) == (0, MOVES, "red")
    assert "Some events are missing" in said


def test_a_gap_in_the_events_is_bridged(replay, messages, tmp_path):
    lost_s = time_of_move(messages, 5)
    gapped = [m for m in messages if m.topic != FRAMES and abs(header_stamp_s(m.data) - lost_s) > 1]
    status, (game,), said = replay(write(tmp_path / "bag", gapped))
    assert (status, game["moves"]) == (0, MOVES)
    assert "Some events are missing" in said


def test_a_referee_that_restarts_before_it_knows_the_time_is_followed(replay, messages, tmp_path):
    killed_s = time_of_move(messages, 2)
    events = [m for m in messages if m.topic == EVENTS]
    before = [m for m in events if header_stamp_s(m.data) <= killed_s]
    started = deserialize_message(events[0].data, GameEvent)
    state = deserialize_message(next(m.data for m in messages if m.topic == STATE), GameState)
    options = {"first_parameter": "blue", "level_parameter": "greedy"}
    journal = [
        {
            "type": "game",
            "id": state.game_id,
            "number": 1,
            "start": state.start,
            "options": options,
        },
        {"type": "begin", "start": state.start},
        *({"type": "move", "move": move} for move in MOVES[:2]),
    ]
    started.data = json.dumps({**json.loads(started.data), "journal": journal})
    idle = [m for m in before if b'"state": "idle"' in m.data][-1]
    after = [before[-1]._replace(data=serialize_message(started)), idle, *events[len(before) :]]
    numbers = itertools.count()

    def from_zero(event):
        event.sequence = next(numbers)
        if event.sequence < 2:
            event.header.stamp.sec = event.header.stamp.nanosec = 0

    after = edited(after, EVENTS, GameEvent, from_zero)
    after = [m._replace(time_ns=max(m.time_ns, before[-1].time_ns)) for m in after]
    bag = write(tmp_path / "bag", [*before, *after, *(m for m in messages if m.topic == STATE)])
    status, (game,), said = replay(bag)
    assert (status, game["moves"]) == (0, MOVES)
    assert "events are missing" not in said


def test_frames_alone_give_the_moves(replay, opening, tmp_path):
    status, (game,), said = replay(write(tmp_path / "b", [m for m in opening if m.topic == FRAMES]))
    assert (status, game["first"], game["moves"]) == (0, "blue", MOVES[:3])
    assert "no readings or moves to compare with" in said


@pytest.mark.parametrize(("recorded", "status"), [("c1v", 0), ("d1v", 1)])
def test_without_events_the_boards_are_held_against_the_states(
    replay, opening, tmp_path, recorded, status
):
    def first_move(state):
        state.moves = [recorded if move == "c1v" else move for move in state.moves]

    kept = edited([m for m in opening if m.topic in (FRAMES, STATE)], STATE, GameState, first_move)
    result, _, said = replay(write(tmp_path / "bag", kept))
    assert result == status
    assert ("Move 1 was d1v in the recording" in said) == bool(status)


def test_a_bag_of_two_robots_needs_a_namespace(replay, opening, tmp_path):
    events = [m for m in opening if m.topic == EVENTS]
    bag = write(tmp_path / "bag", [*events, events[0]._replace(topic="/other/game/events")])
    status, _, said = replay(bag)
    assert status == 2
    assert "/other, /sim" in said
    assert replay(bag, "--namespace", "sim")[1][0]["moves"] == MOVES[:3]


def test_bad_input_gets_one_sentence(replay, opening, tmp_path):
    def from_the_future(event):
        event.format = 99

    (tmp_path / "notes.mcap").write_text("not a bag")
    cases = {
        "there is no bag": tmp_path / "absent",
        "is not a bag": tmp_path / "notes.mcap",
        "neither camera frames": write(tmp_path / "a", [m for m in opening if m.topic == STATE]),
        "later release": write(tmp_path / "b", edited(opening, EVENTS, GameEvent, from_the_future)),
    }
    for words, bag in cases.items():
        status, games, said = replay(bag)
        assert (status, games, said.count("\n")) == (2, [], 1)
        assert words in said
