"""The printed kit and a phone's stream, from an empty configuration to a game and a misread."""

# ruff: noqa: F811
import itertools
import json
import random
import re
import socket
import subprocess
import time
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest
from browsing import browser, button, expect, page  # noqa: F401
from phone import PASSWORD, Phone
from robot_harness import PATIENCE_S, QUORIDOR, Running

from quoridor_core import Colour, Game, Position, Record, addresses, parse_move
from quoridor_sim.people import handling
from quoridor_sim.people.move_log import MoveLog
from quoridor_sim.render import ROOMS, Light, Print, Renderer, RoomCamera, View
from quoridor_sim.scene import Scene
from quoridor_sim.table import Table
from quoridor_vision import CameraError, CameraSettings, open_camera


class KitchenTable:
    def __init__(self):
        self.table, self.log = Table(random.Random(1)), MoveLog(Game(Position(to_move=Colour.BLUE)))
        light = replace(Light(), red=(60, 150, 235), blue=(70, 140, 50))  # Orange and green.
        self._renderer = Renderer(View(800, 600).slanted(25), light, printed=Print())
        self._room = RoomCamera(ROOMS["ordinary"])
        self._look()

    def jpeg(self):
        frame = self._room.frame(self._picture, time.monotonic())
        return cv2.imencode(".jpg", frame)[1].tobytes()

    def play(self, move):
        move, side = parse_move(move), self.log.game.position.to_move
        self.table.put(handling.piece_for(self.table, move, side), move)
        self.log.look(self.table.board())
        self._look()

    def _look(self):
        self._picture = self._renderer.render(Scene(self.table.pieces))


def dawdle(position):
    """A step for blue that keeps out of red's way, so that the game is short."""
    return str(max(position.pawn_moves(), key=lambda step: (step.row, abs(step.column - 4))))


def run(*words):
    return subprocess.run(
        [*QUORIDOR, *map(str, words)],
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
        check=False,
    )


def set_up_on_the_page(page, phone, folder):
    command = [*QUORIDOR, "setup", "--no-gantry", "--camera", phone.address]
    with Running(command, folder / "setup.log", stdin=subprocess.PIPE) as setup:
        setup.wait_for("#camera")
        page.goto(re.search(r"http://\S+#camera", setup.output)[0])
        expect(page.locator("#aim .fine")).to_have_count(5)
        expect(page.locator("#aim .lacking")).to_contain_text("learn the colours")
        button(page, "Learn the colours").click()
        expect(page.locator("#toast")).to_contain_text("saved for the next start")
        assert setup.process.wait(PATIENCE_S) == 0, setup.output
    return setup.output


def report_misreads(page, folder):
    """The table has blue on e8, as the robot has read it."""
    page.get_by_role("link", name="Report a misread").click()
    expect(page.locator("#misread .wrong")).to_contain_text("whatever the camera saw")
    expect(page.locator("#get-clip")).to_have_attribute("aria-disabled", "false")
    for truth, square in (("wrong", "a5"), ("right", "e8")):
        page.locator(f"#misread-board [data-square={square}]").click(force=True)
        with page.expect_download() as download:
            button(page, "Download the clip").click()
        download.value.save_as(folder / f"{truth}.mcap")
    page.get_by_role("link", name="Play", exact=True).click()


def test_from_nothing_to_a_sound_game_over_a_stream_that_drops_out(page, tmp_path, monkeypatch):
    for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "ROS_LOG_DIR"):
        monkeypatch.setenv(variable, str(tmp_path))
    kitchen = KitchenTable()
    with Phone(kitchen.jpeg) as phone:
        said = set_up_on_the_page(page, phone, tmp_path)
        doctor = run("doctor", "--no-gantry", "--json")
        findings = {
            each["check"]: each["status"] for each in map(json.loads, doctor.stdout.splitlines())
        }
        assert doctor.returncode == 0 and "port" not in findings and findings["board"] == "ok"
        with Running([*QUORIDOR, "robot"], tmp_path / "robot.log") as robot:
            robot.wait_for("page is at")
            page.goto(re.search(r"page is at (\S+)", robot.output)[1])
            page.get_by_label("Level").select_option("greedy")
            words = page.locator("#instruction")
            while not (position := kitchen.log.game.position).winner:
                plies = len(kitchen.log.moves)
                expect(page.locator("#moves .move")).to_have_count(plies)
                if plies == 1:
                    report_misreads(page, tmp_path)
                if plies == 4:
                    phone.is_on = False
                    expect(words).to_contain_text("no fresh picture")
                    phone.is_on = True
                if position.to_move == "red":
                    expect(words).to_contain_text("My move is")
                    kitchen.play(words.locator("b").first.inner_text())
                else:
                    expect(page.locator("#heading")).to_have_text("Your move")
                    kitchen.play({0: "e8", 2: "a1h"}.get(plies) or dawdle(position))
            expect(page.locator("#heading")).to_have_text("The robot wins")
    (record,) = (tmp_path / "quoridor" / "games").iterdir()
    assert tuple(map(str, Record.load(record).game.moves)) == kitchen.log.moves
    logs = "".join(file.read_text() for file in tmp_path.glob("*.log"))
    assert "has ended" in logs and PASSWORD not in said + doctor.stdout + logs
    assert (tmp_path / "quoridor" / "robot.yaml").stat().st_mode & 0o077 == 0
    replays = [run("replay", tmp_path / f"{truth}.mcap") for truth in ("right", "wrong")]
    assert [replay.returncode for replay in replays] == [0, 1], replays
    assert PASSWORD.encode() not in (tmp_path / "right.mcap").read_bytes()


def test_setup_without_a_gantry_also_goes_by_enter_alone(tmp_path):
    (tmp_path / "table.jpg").write_bytes(KitchenTable().jpeg())
    command = [*QUORIDOR, "setup", "--no-gantry", "--params", tmp_path / "robot.yaml"]
    done = subprocess.run(
        command, input=f"{tmp_path}/table.jpg\n\n", capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"mover: person", (tmp_path / "robot.yaml").read_text())


def test_a_reader_that_is_slow_gets_the_latest_frame_and_no_backlog():
    numbers, sent = itertools.count(), []

    def numbered():
        sent.append(next(numbers))
        return cv2.imencode(".jpg", np.full((120, 160, 3), min(sent[-1], 255), np.uint8))[
            1
        ].tobytes()

    with (
        Phone(numbered, rate_hz=30) as phone,
        closing(open_camera(CameraSettings(phone.address))) as camera,
    ):
        camera.grab()
        while len(sent) < 60:
            time.sleep(0.1)
        camera.grab()
        assert camera.retrieve().mean() > 40


@pytest.mark.parametrize("scheme", ["http", "rtsp"])
def test_an_address_that_does_not_answer_is_named_without_its_password(scheme):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        where = f"127.0.0.1:{mute.getsockname()[1]}/video"
        with pytest.raises(CameraError, match=re.escape(f"{scheme}://***@{where}.")):
            open_camera(CameraSettings(f"{scheme}://me:{PASSWORD}@{where}"))


@pytest.mark.parametrize(
    "address",
    [
        "HTTP://me:s3#/cr@t@phone/v",
        "http://phone/v?pwd=s3cret",
        "rtsp://phone/user=me&password=s3cret&x",
    ],
)
def test_no_form_of_a_password_is_shown(address):
    assert "phone/" in addresses.shown(address) and "s3" not in addresses.shown(address)
