"""The recorder removes only what it wrote, oldest first, and leaves room for the records."""

import os
import shutil
from types import SimpleNamespace

import pytest
import rclpy
from rclpy.parameter import Parameter

from quoridor_bags import topics
from quoridor_bags.record import quota
from quoridor_bags.recorder_node import RecorderNode
from quoridor_ros import extras
from quoridor_ros.node import Health


def bag(folder):
    folder.mkdir(parents=True)
    (folder / f"{folder.name}.mcap").write_bytes(bytes(100))
    quota.mark(folder)
    return folder


def left(data):
    return {file.stem for file in data.glob("*/*/*.mcap")}


def test_the_oldest_go_first_even_if_the_clock_has_since_gone_back(tmp_path):
    for number, name in enumerate(["bags/e", "incidents/d", "bags/c", "incidents/b", "bags/a"]):
        os.utime(bag(tmp_path / name) / quota.MARK, (10**9 - number,) * 2)
    (incident := tmp_path / "incidents/d/incident.json").write_text("{}")
    quota.enforce(tmp_path, 350, in_use=tmp_path / "bags/e")
    assert left(tmp_path) == {"e", "b", "a"} and incident.exists()


def test_nothing_of_the_users_is_removed(tmp_path):
    data, stick = tmp_path / "data", tmp_path / "stick"
    moved, edited, unmarked = (bag(data / "bags" / name) for name in ("moved", "edited", "kept"))
    moved.symlink_to(moved.rename(stick))
    (edited / "mine.mcap").write_text("mine")
    (unmarked / quota.MARK).unlink()
    shutil.copytree(bag(data / "bags/copied"), data / "bags/best")
    quota.enforce(data, 0, in_use=data)
    files = {str(file.relative_to(data / "bags")) for file in data.glob("bags/*/*.mcap")}
    assert files == {"moved/moved.mcap", "edited/mine.mcap", "kept/kept.mcap", "best/copied.mcap"}


def test_a_dangling_link_or_a_damaged_mark_does_not_stop_it(tmp_path):
    for name in "abcde":
        bag(tmp_path / "bags" / name)
    (tmp_path / "bags/e/e.mcap").unlink()
    (tmp_path / "bags/e/e.mcap").symlink_to(tmp_path / "unplugged")
    (tmp_path / "bags/b" / quota.MARK).write_text("{")
    quota.enforce(tmp_path, 150, in_use=tmp_path)
    assert {folder.name for folder in (tmp_path / "bags").iterdir()} == {"b", "d", "e"}


def test_bags_with_the_empty_mark_of_the_last_release_go_first(tmp_path):
    bag(tmp_path / "bags/new")
    (bag(tmp_path / "bags/old") / quota.MARK).write_text("")
    quota.enforce(tmp_path, 150, in_use=tmp_path)
    assert left(tmp_path) == {"new"}


@pytest.fixture
def recorder(tmp_path, monkeypatch):
    """On a disk of 4 MB."""

    def disk_usage(_):
        used = sum(file.stat().st_size for file in tmp_path.rglob("*") if file.is_file())
        return SimpleNamespace(total=4 * 10**6, free=4 * 10**6 - used)

    def start():
        values = [Parameter("by_game", value=True), Parameter("data_dir", value=str(tmp_path))]
        started.append(node := RecorderNode(context=context, parameter_overrides=values))
        return node

    monkeypatch.setattr(shutil, "disk_usage", disk_usage)
    context, started = rclpy.Context(), []
    context.init()
    yield start
    started[0].destroy_node()
    context.shutdown()


def record(node, size_bytes):
    node._write(topics.COMPRESSED, bytes(size_bytes))
    node._each_second()


def test_on_a_small_disk_it_goes_on_recording_and_always_leaves_room(recorder, tmp_path):
    node = recorder()
    for _ in range(40):
        record(node, 300_000)
        node._make_room()
        assert shutil.disk_usage(tmp_path).free > 800_000 and node._health[0] is Health.OK
    for _ in range(20):  # Faster than the quota's timer.
        record(node, 300_000)
    assert shutil.disk_usage(tmp_path).free > 750_000


def test_on_a_full_disk_it_starts_says_so_and_records_once_there_is_room(recorder, tmp_path):
    (film := tmp_path / "film").write_bytes(bytes(4 * 10**6))
    node = recorder()
    record(node, 1000)
    assert node._health[0] is Health.ERROR and not left(tmp_path)
    film.unlink()
    node._make_room()
    record(node, 1000)
    assert node._health[0] is Health.OK and left(tmp_path)


def test_without_its_libraries_it_starts_and_says_how_to_get_them(recorder, monkeypatch):
    monkeypatch.setattr(extras.Extra, "is_installed", lambda _: False)
    health, message = recorder()._health
    assert health is Health.ERROR and "install bags" in message
