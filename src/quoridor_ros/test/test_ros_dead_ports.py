import fcntl
import mmap
import os

from quoridor_ros.dead_ports import reserve_dead_ports


def is_free(lock_file):
    with lock_file.open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def test_only_a_dead_port_that_someone_still_writes_to_is_reserved(tmp_path):
    for port in (7411, 7413):
        (tmp_path / f"fastrtps_port{port}").write_bytes(b"segment")
        (tmp_path / f"fastrtps_port{port}_el").touch()
    with (tmp_path / "fastrtps_port7411").open("r+b") as file, mmap.mmap(file.fileno(), 0):
        (held,) = reserve_dead_ports(tmp_path)
    assert not is_free(tmp_path / "fastrtps_port7411_el")
    assert is_free(tmp_path / "fastrtps_port7413_el")
    os.close(held)
