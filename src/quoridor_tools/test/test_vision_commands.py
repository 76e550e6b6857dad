"""`quoridor read` and `quoridor bench vision`."""

import json
from pathlib import Path

import cv2
import pytest

from quoridor_benchmarks.vision import bad_light, streams, trials
from quoridor_sim.render import Renderer
from quoridor_sim.scene import Scene
from quoridor_sim.table import Table
from quoridor_tools.cli import main

START = {
    "red": "e1",
    "blue": "e9",
    "walls": {},
    "racks": {"red": [*range(10)], "blue": [*range(10)]},
}


@pytest.fixture
def photo(tmp_path):
    path = tmp_path / "début de partie.JPG"
    path.write_bytes(cv2.imencode(".jpg", Renderer().render(Scene(Table().pieces)))[1].tobytes())
    return path


@pytest.fixture
def quoridor(capsys):
    def run(*arguments):
        return main([str(argument) for argument in arguments], Path()), *capsys.readouterr()

    return run


def test_read_prints_a_line_a_picture_and_goes_on_past_a_bad_file(quoridor, photo, tmp_path):
    status, out, err = quoridor("read", "--json", tmp_path / "gone.jpg", photo)
    bad, good = map(json.loads, out.splitlines())
    assert status == 2
    assert (bad["status"], bad["red"], bad["walls"]) == ("error", None, {})
    assert "No such file" in bad["message"]
    assert "gone.jpg" in err
    middles = {"red": pytest.approx([132, 12], abs=1), "blue": pytest.approx([132, 252], abs=1)}
    assert good.pop("mm") == {**middles, "walls": {}}
    assert good == {"file": str(photo), "status": "ok", **START}


def test_a_picture_with_no_board_is_not_a_failure_of_the_command(quoridor, photo, tmp_path):
    cv2.imwrite(str(tmp_path / "desk.png"), Renderer().render(Scene())[:, :200])
    status, out, _ = quoridor("read", tmp_path / "desk.png", photo)
    assert status == 0
    assert "desk.png: no_board. No board in the picture" in out
    assert "red: pawn e1" in out


def test_overlays_never_overwrite_a_photo_or_each_other(quoridor, photo, tmp_path):
    (tmp_path / "other").mkdir()
    copies = [tmp_path / "a.jpg", tmp_path / "other" / "a.jpg", tmp_path / "a.overlay.jpg"]
    for copy in copies:
        copy.write_bytes(photo.read_bytes())
    assert quoridor("read", "--overlay", tmp_path, *copies)[0] == 0
    assert copies[2].read_bytes() == photo.read_bytes()
    assert len(list(tmp_path.glob("*.overlay.jpg"))) == 1 + len(copies)


def test_read_takes_the_pieces_hues_and_refuses_two_alike(quoridor, photo):
    swapped = json.loads(quoridor("read", "--json", "--red-hue", 220, "--blue-hue", 0, photo)[1])
    assert (swapped["red"], swapped["blue"]) == ("e9", "e1")
    status, out, err = quoridor("read", "--red-hue", 210, photo)
    assert (status, out) == (2, "")
    assert "degrees apart" in err


def test_the_benchmark_reports_time_and_each_set(quoridor):
    status, out, _ = quoridor("bench", "vision", "--boards", 2, "--json")
    timing, clean, *mishaps = map(json.loads, out.splitlines())
    assert status == 0
    assert timing["stream_per_aruco"] == pytest.approx(
        timing["stream_ms"] / timing["aruco_ms"], abs=0.02
    )
    assert (clean["pictures"], clean["right"]) == (2, 2)
    assert len(mishaps) == len(trials.SPOILERS)


def test_the_benchmark_counts_a_confident_mistake_as_one():
    trial, other = trials.rendered(0), trials.rendered(1)
    result = trials.tally([trials.Trial("a", trial.image, truth) for truth in (other.truth, None)])
    assert (result.right, result.ok_and_wrong) == (0, 2)


def test_the_benchmark_refuses_labels_that_it_cannot_read(quoridor, tmp_path):
    (tmp_path / "labels.json").write_text('{"a.jpg": {"red": "z0"}}')
    status, _, err = quoridor("bench", "vision", "--photos", tmp_path)
    assert status == 2
    assert "labels.json" in err


def test_the_room_benchmark_fails_on_a_photo_that_is_not_read_as_labelled(
    photos, tmp_path, capsys, monkeypatch
):
    name, label = next(iter(json.loads((photos / "labels.json").read_bytes()).items()))
    (tmp_path / name).symlink_to(photos / name)
    (tmp_path / "labels.json").write_text(json.dumps({name: label | {"red": "a5"}}))
    monkeypatch.setattr(streams, "DISTURBANCES", {})
    assert main(["bench", "room", "--photos", str(tmp_path), "--json"], Path()) == 1
    lines = map(json.loads, capsys.readouterr().out.splitlines())
    assert {line["set"]: line["right"] for line in lines} == dict.fromkeys(bad_light.LIGHTS, 0)
