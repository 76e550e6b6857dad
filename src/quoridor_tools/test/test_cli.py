"""Every command explains itself, and gives bad input one sentence and the exit status 2."""

from pathlib import Path

import PIL.Image
import pytest
from ament_index_python import get_package_share_path

from quoridor_commissioning.doctor import checks
from quoridor_tools.cli import BENCHMARKS, COMMANDS, main


@pytest.mark.parametrize(
    "command",
    sorted({*COMMANDS, *(f"bench {name}" for name in BENCHMARKS)} - {"test", "exec"}),
)
def test_help(command, capsys):
    with pytest.raises(SystemExit) as ending:
        main([*command.split(), "--help"], Path())
    assert ending.value.code == 0
    shown = capsys.readouterr().out
    assert shown.startswith(f"usage: quoridor {command} ")
    assert "SUPPRESS" not in shown


def test_escape_bytes_in_a_file_do_not_reach_the_terminal(tmp_path, capsys):
    (tmp_path / "game.txt").write_text("1. e8 \x1b]0;e2\x07")
    assert main(["review", str(tmp_path / "game.txt")], Path()) == 2
    assert capsys.readouterr().err.rstrip("\n").isprintable()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_named(tmp_path, capsys):
    (tmp_path / "game.txt").write_text("1. e2 e8")
    (tmp_path / "plot.svg").symlink_to("/dev/full")
    line = f"review {tmp_path}/game.txt --nodes 100 --plot {tmp_path}/plot.svg"
    assert main(line.split(), Path()) == 2
    assert capsys.readouterr().err == "quoridor review: cannot go on: No space left on device.\n"


@pytest.mark.parametrize(("level", "verdict"), [("EASY", "ok"), ("expert", "fail")])
def test_doctor_judges_the_referees_parameters_too(tmp_path, capsys, monkeypatch, level, verdict):
    monkeypatch.setattr(checks, "check_ros", lambda: checks.Finding("ros", checks.Grade.OK, ""))
    (tmp_path / "mine.yaml").write_text(f"referee: {{ros__parameters: {{level: {level}}}}}")
    line = f"doctor --params {tmp_path}/mine.yaml --camera {tmp_path}/no --port {tmp_path}/no"
    main(line.split(), get_package_share_path("quoridor_bringup"))
    assert capsys.readouterr().out.splitlines()[1].split()[:2] == [verdict, "parameters"]


def test_a_simulated_move_is_filmed(tmp_path):
    assert main(["animate", str(tmp_path / "move.webp")], Path()) == 0
    assert PIL.Image.open(tmp_path / "move.webp").n_frames > 10
    assert main(["animate", str(tmp_path / "move.txt")], Path()) == 2
