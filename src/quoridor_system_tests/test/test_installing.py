"""The unit that `service` writes, and what the doctor says of the optional parts and the camera."""

import os
import shlex
import shutil
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
from robot_harness import BRINGUP

from quoridor_commissioning import devices, service_unit
from quoridor_commissioning.doctor.optional_parts import check_bags, check_voice
from quoridor_ros import extras
from quoridor_tools import cli
from quoridor_vision import CameraSettings


@pytest.fixture
def write_unit(tmp_path, monkeypatch):
    def write(*arguments):
        path = tmp_path / "quoridor.service"
        assert cli.main(["service", "--out", str(path), *arguments], BRINGUP) == 0
        return dict(line.partition("=")[::2] for line in path.read_text().splitlines())

    monkeypatch.delenv("SUDO_USER", raising=False)
    return write


def started_by(unit):
    """As systemd reads it."""
    return shlex.split(unit["ExecStart"].replace("%%", "%").replace("$$", "$"))


def test_a_colcon_install_is_sourced_and_the_arguments_stay_text(write_unit, tmp_path, monkeypatch):
    prefix = tmp_path / "my ws/install/quoridor_bringup"
    (prefix / "bin").mkdir(parents=True)
    (prefix.parent / "setup.bash").write_text("export SOURCED=yes")
    (prefix / "bin/quoridor").write_text('#!/bin/sh\nprintf "%s\\n" "$SOURCED" "$@"')
    (prefix / "bin/quoridor").chmod(0o755)
    monkeypatch.delenv("QUORIDOR_CHECKOUT", raising=False)
    monkeypatch.setattr(service_unit, "get_package_prefix", lambda _: prefix)
    odd = """camera:=/a b/$HOME "100%"; it's"""
    unit = write_unit(odd)
    heard = subprocess.check_output(started_by(unit), text=True).splitlines()
    assert heard == ["yes", "robot", "open_day:=true", odd]
    assert f"XDG_RUNTIME_DIR=/run/user/{os.getuid()}" in unit["Environment"]


def test_a_checkout_is_started_by_its_own_script(write_unit, monkeypatch, tmp_path):
    monkeypatch.setenv("QUORIDOR_CHECKOUT", "/srv/robot")
    monkeypatch.setattr(service_unit, "get_package_prefix", lambda _: "/srv/robot/.cache/venv")
    assert started_by(write_unit())[-1] == "exec /srv/robot/quoridor robot open_day:=true"
    if shutil.which("systemd-analyze"):
        verify = [
            "systemd-analyze",
            "verify",
            "--recursive-errors=no",
            tmp_path / "quoridor.service",
        ]
        subprocess.run(verify, check=True)


def test_a_mistake_is_told_now_and_not_at_boot(tmp_path, capsys):
    assert cli.main(["service", "--out", str(tmp_path / "unit"), "netwrk:=lan"], BRINGUP) == 2
    assert "did you mean network" in capsys.readouterr().err and not os.listdir(tmp_path)


def test_the_doctor_says_how_to_get_what_is_missing(tmp_path, monkeypatch):
    assert check_bags().status == "ok"
    monkeypatch.setattr(extras.Extra, "is_installed", lambda _: False)
    (tmp_path / "fr_FR-siwis-medium.onnx").touch()
    findings = {"bags": check_bags(), "piper": check_voice("fr", str(tmp_path))}
    for name, finding in findings.items():
        assert finding.status == "warn" and f"install {name}`" in finding.message


@pytest.mark.parametrize(("first_frame_s", "adapts_s"), [(0.1, 1.0), (1.6, 1.2), (4.0, 3.0)])
def test_a_picture_is_taken_only_once_the_exposure_has_adapted(
    monkeypatch, first_frame_s, adapts_s
):
    clock = SimpleNamespace(s=0.0)

    def grab():
        clock.s = max(clock.s + 1 / 30, first_frame_s)

    def retrieve():
        return np.full((48, 64, 3), 150 * min(1, (clock.s - first_frame_s) / adapts_s), np.uint8)

    source = SimpleNamespace(grab=grab, retrieve=retrieve, close=lambda: None)
    monkeypatch.setattr(devices, "open_camera", lambda _: source)
    monkeypatch.setattr(devices, "time", SimpleNamespace(monotonic=lambda: clock.s))
    assert devices.take_picture(CameraSettings(device="0")).mean() == 150
