import contextlib
import fcntl
import mmap

from quoridor_ros.dead_ports import dead_ports_reserved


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
