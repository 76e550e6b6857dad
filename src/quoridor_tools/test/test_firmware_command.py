import os
import shutil
from pathlib import Path

import pytest

from quoridor_sim.machines import emulator_problem
from quoridor_sim.machines.rig import image_path
from quoridor_tools.cli import main

needs_tools = pytest.mark.skipif(bool(emulator_problem()), reason=str(emulator_problem()))


@needs_tools
def test_build_makes_the_very_image_that_the_emulator_runs(tmp_path, capfd):
    assert main(["firmware", "build", "--out", str(tmp_path / "my image")], Path()) == 0
    assert Path(capfd.readouterr().out.strip()).read_bytes() == image_path().read_bytes()


@needs_tools
def test_flash_hands_avrdude_the_image_and_reports_its_failure(tmp_path, monkeypatch, capfd):
    avrdude = tmp_path / "avrdude"
    script = ["#!/bin/sh", 'echo "$@"', "file=${11#flash:w:}", 'head -1 "${file%:i}"', "exit 1"]
    avrdude.write_text("\n".join(script))
    avrdude.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert main(["firmware", "flash", "--port", "/dev/null"], Path()) == 2
    errors = capfd.readouterr().err
    assert "-p atmega2560 -c wiring -b 115200 -P /dev/null -D" in errors
    assert "\n:10000000" in errors and "could not flash /dev/null" in errors


def test_missing_port_and_missing_tools_are_named(tmp_path, monkeypatch, capsys):
    assert main(["firmware", "flash", "--port", str(tmp_path / "tty")], Path()) == 2
    assert "--port DEVICE" in capsys.readouterr().err
    monkeypatch.setattr(shutil, "which", lambda _: None)
    assert main(["firmware", "build", "--out", str(tmp_path)], Path()) == 2
    assert "apt install cmake gcc-avr" in capsys.readouterr().err
