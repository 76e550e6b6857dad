import os
import select
import time

import pytest

from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import make_machine
from quoridor_sim.serial_port import SerialPort
from quoridor_sim.table import Table


@pytest.fixture
def machine():
    return make_machine("original", Gripper(Table()))


@pytest.fixture
def port(machine, tmp_path):
    port = SerialPort(tmp_path / "tty", machine)
    yield port
    port.close()


def opened(port):
    return open(os.open(port.link_path, os.O_RDWR | os.O_NOCTTY), "r+b", buffering=0)


def readable(file, timeout_s=30):
    return bool(select.select([file], [], [], timeout_s)[0])


def test_each_first_opener_resets_the_machine_however_quickly_it_follows_the_last(port):
    with opened(port), opened(port):
        port.pump()
        assert port.resets == 1
    with opened(port):
        port.pump()
        assert port.resets == 2 and port.is_open
    port.pump()
    assert not port.is_open and not readable(port, 0)


def test_bytes_pass_both_ways_but_not_those_from_before_opening(port, machine):
    activity = []
    port.on_host_activity = lambda: activity.append(machine.moves_received)
    machine.advance(4)
    port.pump()
    with opened(port) as host:
        port.pump()
        assert not readable(host, 0.05)
        machine.advance(2.6)
        port.pump()
        assert readable(host) and host.read(17) == b"START\r\n0 for X\r\n0"
        before_s = time.time()
        host.write(b"<4><14><PLAYER>")
        assert readable(port)
        port.pump()
        assert machine.moves_received == 1 and port.last_move_wall_s >= before_s
    assert activity == [0, 1]


def test_unplugging_breaks_the_hosts_file_and_removes_the_device(port):
    with opened(port) as host:
        port.pump()
        port.unplug()
        port.pump()
        assert not port.link_path.exists()
        with pytest.raises(OSError, match="Input/output"):
            host.write(b"x")
    port.plug()
    with opened(port):
        port.pump()
    assert port.resets == 2
