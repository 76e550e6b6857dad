import contextlib
import fcntl
import mmap
import os
import subprocess
import sys
from pathlib import Path

import pytest

from quoridor_ros.shm_ports import PortWatch, dead_ports_reserved

NODE = """
from rclpy.node import Node
from quoridor_ros.run import run_node
def make():
    node = Node("listener")
    node.create_timer(0.2, lambda: print("spinning", flush=True))
    return node
run_node(make)
"""


def map_new_segment(port):
    port.unlink(missing_ok=True)
    port.write_bytes(b"segment")
    with port.open("r+b") as file:
        return mmap.mmap(file.fileno(), 0)


def is_free(lock_file):
    with lock_file.open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def test_only_our_domains_dead_ports_that_are_still_written_to_are_reserved(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", "1")
    ports = [tmp_path / f"fastrtps_port{number}" for number in (7661, 7411, 7663)]
    locks = [port.with_name(f"{port.name}_el") for port in ports]
    for file in (*ports, *locks):
        file.write_bytes(b"segment")
    with contextlib.ExitStack() as stack:
        for port in ports[:2]:
            stack.enter_context(mmap.mmap(stack.enter_context(port.open("r+b")).fileno(), 0))
        with dead_ports_reserved(tmp_path):
            assert list(map(is_free, locks)) == [False, True, True]
        assert is_free(locks[0])


def test_a_port_is_reserved_while_its_deleted_segment_is_still_written_to(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", "0")
    with map_new_segment(port := tmp_path / "fastrtps_port7411"):
        port.unlink()
        with dead_ports_reserved(tmp_path):
            assert not is_free(tmp_path / "fastrtps_port7411_el")


@pytest.fixture
def own_port(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", "0")
    port = tmp_path / "fastrtps_port7411"
    with (tmp_path / "fastrtps_port7411_el").open("w"), map_new_segment(port):
        yield port


@pytest.mark.parametrize("made_again_by_a_publisher", [False, True])
def test_a_listener_whose_segment_stays_deleted_is_deaf(own_port, made_again_by_a_publisher):
    watch = PortWatch(own_port.parent)
    assert not any(watch.deaf(second) for second in range(10))
    own_port.unlink()
    if made_again_by_a_publisher:
        own_port.write_bytes(b"another")
    assert [watch.deaf(now_s) for now_s in (10, 10.1, 10.2, 11, 12)] == [False] * 4 + [True]


def test_a_listener_that_gets_a_new_segment_in_time_is_not_deaf(own_port):
    watch = PortWatch(own_port.parent)
    own_port.unlink()
    assert not watch.deaf(0)
    with map_new_segment(own_port):
        assert not any(watch.deaf(second) for second in range(1, 10))


def test_the_loss_of_a_port_that_we_only_write_to_is_no_deafness(own_port):
    with map_new_segment(other := own_port.with_name("fastrtps_port7413")):
        watch = PortWatch(own_port.parent)
        other.unlink()
        assert not any(watch.deaf(second) for second in range(10))


@pytest.mark.skipif(
    "fastrtps" not in os.environ.get("RMW_IMPLEMENTATION", "fastrtps"), reason="needs Fast DDS"
)
def test_a_real_node_that_loses_its_port_says_so_and_ends_to_be_restarted():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    env = {**os.environ, "FASTRTPS_DEFAULT_PROFILES_FILE": ""}
    with subprocess.Popen([sys.executable, "-c", NODE], env=env, **pipes) as node:
        try:
            assert "spinning\n" in node.stdout
            held = [os.path.realpath(link) for link in Path(f"/proc/{node.pid}/fd").iterdir()]
            ports = [file[:-3] for file in held if "fastrtps_port" in file and file.endswith("_el")]
            # A lower one is shared between domains, and carries only the names of nodes.
            os.unlink(max(ports, key=lambda port: int(port.rpartition("port")[2])))
            output = node.communicate(timeout=60)[0]
        finally:
            node.kill()
    assert node.returncode == 1
    assert "lost this node's shared-memory port" in output
    assert "Traceback" not in output
