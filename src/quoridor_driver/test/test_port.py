import os
import subprocess
import threading

import pytest
from quoridor_interfaces.action import MovePiece

from quoridor_driver import port
from quoridor_driver.port import Port, find_port
from quoridor_driver.status import Code, DriverError


@pytest.fixture
def arduino():
    ours, theirs = os.openpty()
    device = os.ttyname(theirs)
    os.close(theirs)
    with open(ours, "r+b", buffering=0) as file:
        yield file, device


def failure(function, *arguments):
    with pytest.raises(DriverError) as caught:
        function(*arguments)
    return caught.value


def test_codes_are_those_of_the_action():
    names = [name for name in dir(type(MovePiece.Result)) if name.isupper() and name[0] != "_"]
    assert {c.name: c.value for c in Code} == {n: getattr(MovePiece.Result, n) for n in names}


def test_auto_takes_the_only_candidate(arduino, tmp_path, monkeypatch):
    monkeypatch.setattr(port, "_DEVICES", tmp_path)
    (tmp_path / "ttyS0").symlink_to(arduino[1])
    assert failure(find_port, "auto").code is Code.NO_PORT
    (tmp_path / "ttyACM0").symlink_to(arduino[1])
    assert find_port("auto") == str(tmp_path / "ttyACM0")
    (tmp_path / "ttyUSB3").symlink_to(arduino[1])
    error = failure(find_port, "auto")
    assert error.code is Code.SEVERAL_PORTS and "ttyACM0" in str(error) and "ttyUSB3" in str(error)


def test_what_is_not_a_serial_port_is_named(tmp_path):
    for path in (str(tmp_path / "absent"), str(tmp_path), __file__):
        error = failure(find_port, path)
        assert error.code is Code.NO_PORT and path in error.message
    assert failure(Port, "/dev/null", print).code is Code.NO_PORT


def test_missing_permission_names_the_device_and_the_fix(arduino):
    device, uid = arduino[1], os.getuid()
    os.chmod(device, 0)
    if uid == 0:  # Root may open anything. The real user is the one that is checked.
        os.setresuid(65534, 0, 0)
    try:
        error = failure(find_port, device)
    finally:
        os.setresuid(uid, uid, uid)
    assert error.code is Code.NO_PERMISSION and device in str(error) and "dialout" in str(error)


def test_port_is_exclusive_gives_whole_lines_and_notices_its_loss(arduino):
    file, device = arduino
    woken = threading.Semaphore(0)
    link = Port(device, woken.release)
    assert failure(Port, device, print).code is Code.PORT_BUSY
    file.write(b"START\r\n0 f")
    assert woken.acquire(timeout=30)
    assert link.read_lines() == [b"START"]
    file.write(b"or X\r\n")
    assert woken.acquire(timeout=30)
    assert link.read_lines() == [b"0 for X"]
    file.close()
    assert woken.acquire(timeout=30)
    assert failure(link.read_lines).code is failure(link.write, b"x").code is Code.LINK_LOST
    link.close()


def test_program_that_opened_the_port_first_is_named_but_not_the_one_that_serves_it(arduino):
    file, device = arduino
    theirs = os.open(device, os.O_RDWR | os.O_NOCTTY)
    server = subprocess.Popen(["cat"], stdin=subprocess.PIPE, pass_fds=(theirs, file.fileno()))
    thief = subprocess.Popen(["cat"], stdin=subprocess.PIPE, pass_fds=(theirs,))
    with server:
        with thief:
            error = failure(Port, device, print)
        assert error.code is Code.PORT_BUSY and f": cat (pid {thief.pid})." in error.message
        Port(device, print).close()
    os.close(theirs)
