import subprocess
import sys
import zipfile

from quoridor_ros.extras import Extra


def test_a_library_is_installed_apart_from_the_systems_and_is_searched_last(tmp_path, monkeypatch):
    wheel, info = tmp_path / "spare_part-1-py3-none-any.whl", "spare_part-1.dist-info"
    with zipfile.ZipFile(wheel, "w") as files:
        files.writestr("spare_part.py", "")
        files.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: spare_part\nVersion: 1\n")
        files.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        files.writestr(f"{info}/RECORD", "")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "path", [*sys.path])
    extra = Extra("part", ("spare_part",), ("--no-index", str(wheel)))
    assert not extra.is_installed()
    extra.install()
    assert extra.is_installed() and sys.path[-1].startswith(str(tmp_path))
    assert subprocess.run([sys.executable, "-c", "import spare_part"], check=False).returncode
