import os
import subprocess
import sys

import pytest

from quoridor_bringup.launches import ROBOT
from quoridor_bringup.processes import processes
from quoridor_ros import transport

LIST_OPEN_FILES = """
import glob, os, rclpy
rclpy.init()
node = rclpy.create_node("listener")
print(*map(os.path.realpath, glob.glob("/proc/self/fd/*")), sep="\\n")
"""


@pytest.fixture
def profiles(tmp_path, monkeypatch):
    monkeypatch.delenv(transport.PROFILE_VARIABLE, raising=False)
    monkeypatch.setattr(transport, "BUFFER_LIMIT_FILE", tmp_path / "rmem_max")

    def profiles(limit_bytes):
        transport.BUFFER_LIMIT_FILE.write_text(f"{limit_bytes}\n")
        found = processes(ROBOT, {}, tmp_path)
        return {each.node.name: each.env.get(transport.PROFILE_VARIABLE) for each in found}

    return profiles


@pytest.mark.skipif(
    "fastrtps" not in os.environ.get("RMW_IMPLEMENTATION", "fastrtps"), reason="needs Fast DDS"
)
@pytest.mark.parametrize(
    ("limit_bytes", "node", "on_shared_memory"),
    [(4194304, "vision", False), (4194304, "referee", False), (212992, "vision", True)],
)
def test_nodes_listen_on_shared_memory_only_where_a_socket_cannot_hold_a_frame(
    profiles, limit_bytes, node, on_shared_memory
):
    env = {**os.environ, transport.PROFILE_VARIABLE: profiles(limit_bytes)[node]}
    command = [sys.executable, "-c", LIST_OPEN_FILES]
    output = subprocess.check_output(command, env=env, text=True, timeout=120)
    assert "XMLPARSER" not in output
    assert ("/dev/shm/fastrtps_port" in output) is on_shared_memory
    assert ("rmem_max=4194304" in transport.advice()) is on_shared_memory


def test_the_users_own_profile_stands(profiles, monkeypatch):
    monkeypatch.setenv(transport.PROFILE_VARIABLE, "mine.xml")
    assert set(profiles(4194304).values()) == {None}
