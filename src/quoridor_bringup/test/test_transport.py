import os
import subprocess
import sys
from pathlib import Path

import pytest

from quoridor_bringup import transport
from quoridor_bringup.launches import ROBOT, SIM
from quoridor_bringup.processes import processes, scratch_folder

LIST_SHARED_MEMORY_AND_WAIT = """
import rclpy
rclpy.init()
node = rclpy.create_node("listener")
print(*{line.split()[-1] for line in open("/proc/self/maps") if "/shm/fastrtps" in line})
input()
"""


@pytest.mark.skipif(
    "fastrtps" not in os.environ.get("RMW_IMPLEMENTATION", "fastrtps"), reason="needs Fast DDS"
)
def test_a_node_listens_on_no_shared_memory_and_none_is_left_once_it_is_killed(tmp_path):
    env = {**os.environ, **processes(ROBOT, {}, tmp_path)[0].env}
    command = [sys.executable, "-uc", LIST_SHARED_MEMORY_AND_WAIT]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=env, text=True, **pipes) as node:
        (segment,) = map(Path, node.stdout.readline().split())
        transport.remove_dead_segments()
        assert segment.exists()
        assert "port" not in segment.name
        node.kill()
    transport.remove_dead_segments()
    assert not list(segment.parent.glob(f"{segment.name}*"))


def test_the_users_own_profile_stands_only_on_a_lan(tmp_path, monkeypatch):
    monkeypatch.setenv(transport.PROFILE_VARIABLE, "mine.xml")
    for arguments, stands in (({}, False), ({"network": "LAN"}, True)):
        profiles = {
            p.env[transport.PROFILE_VARIABLE] for p in processes(ROBOT, arguments, tmp_path)
        }
        assert (profiles == {"mine.xml"}) == stands


@pytest.mark.parametrize(
    ("launch", "arguments", "in_file", "wanted"),
    [
        (ROBOT, {}, "", "compressed"),
        (SIM, {}, "", "compressed"),
        (ROBOT, {}, "transport: raw", "raw"),
        (ROBOT, {"start_camera": "false"}, "", "raw"),
        (ROBOT, {"start_camera": "false"}, "transport: compressed", "compressed"),
        (ROBOT, {"image_transport": "raw"}, "transport: compressed", "raw"),
    ],
)
def test_frames_are_compressed_unless_the_camera_or_the_choice_is_the_users(
    tmp_path, launch, arguments, in_file, wanted
):
    (file := tmp_path / "mine.yaml").write_text(f"vision: {{ros__parameters: {{{in_file}}}}}")
    processes(launch, {"params_file": str(file), **arguments}, tmp_path)
    assert f'"transport": "{wanted}"' in (tmp_path / "vision.yaml").read_text()


def test_the_robots_scratch_files_need_no_room_on_the_disk(monkeypatch):
    monkeypatch.delenv("TMPDIR", raising=False)
    with scratch_folder(ROBOT) as folder:
        assert Path(folder).parent == Path("/dev/shm")
