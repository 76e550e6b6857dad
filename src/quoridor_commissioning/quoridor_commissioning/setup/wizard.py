"""The steps of set-up, in order."""

import os
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from statistics import median
from typing import Any

import cv2

from quoridor_commissioning.saved_file import SavedFile
from quoridor_commissioning.setup import calibrating, reach, self_calibration, wiring
from quoridor_commissioning.setup.bench import Bench, Subject
from quoridor_commissioning.setup.dialogue import Dialogue, in_own_terms, say
from quoridor_commissioning.setup.gantry import GantryCommands
from quoridor_commissioning.setup.sweep import sweep
from quoridor_commissioning.sides import Sides
from quoridor_commissioning.topic_camera import is_topic
from quoridor_core import (
    Board,
    Colour,
    Game,
    QuoridorError,
    RackSlot,
    addresses,
    parse_square,
    parse_wall,
)
from quoridor_core.geometry import Point
from quoridor_core.settings import with_values
from quoridor_core.user_files import COMMAND, write_whole
from quoridor_driver import Calibration
from quoridor_driver.status import DriverError, Firmware
from quoridor_game.wording.explain import guidance
from quoridor_vision import (
    GantryLooks,
    Status,
    draw_overlay,
    learn_colours,
    marker_sheet,
    read_board,
    survey,
)

_START = Board.of_game(Game())
_SET_UP = "Set up the starting position: the robot's pawn on e1, yours on e9, and full racks."
# A far place, and a turn of the gripper, show most of what can be wrong.
_TRIAL_SQUARE, _TRIAL_WALL = parse_square("e2"), parse_wall("h7v")
_PICTURES_OF_A_PAWN, _BETWEEN_PICTURES_S = 3, 0.15
_SWITCHES = ("x_switch_low", "y_switch_low", "switch_pullups")
_MOTORS = ("x_reversed", "y_reversed", "second_y_motor")


class Wizard:
    """`found` holds what the steps so far have settled, by node and parameter."""

    def __init__(self, bench: Bench, saved: SavedFile, camera: str = "", port: str = "") -> None:
        self.found: dict[str, dict[str, Any]] = {"camera": {}, "vision": {}, "driver": {}}
        self.looks: GantryLooks | None = None
        self.watched: dict[str, float] = {}  # By side, the share of reaches seen in time.
        self.camera_topic = ""
        self.dialogue = Dialogue(bench)
        self.gantry = GantryCommands(bench, self.dialogue, saved.driver)
        self._bench, self._saved, self._vision = bench, saved, saved.vision
        self._named = {"camera": camera, "port": port}
        self._original = False
        self._folder = saved.path.parent

    def run(self, auto: bool = False) -> bool:
        """Returns whether every step passed. With `auto`, it calibrates by camera."""
        for_both = {
            "Camera": self._camera,
            "Port": self._port,
            "Markers": self._markers,
            "View": self._view,
            "Colours": self._colours,
        }
        if not all(self._step(title, step) for title, step in for_both.items()):
            return False
        for_ours = {
            "Switches": self._on_gantry(wiring.check_switches, *_SWITCHES),
            "Servos": self._on_gantry(wiring.check_servos, "servo_pins"),
            "Directions": self._on_gantry(wiring.check_directions, *_MOTORS),
            "Calibration": self._on_gantry(calibrating.calibrate, *asdict(Calibration())),
        }
        if auto:
            fitted = *asdict(Calibration()), "x_backlash_mm", "y_backlash_mm"
            for_ours["Calibration"] = self._on_gantry(self._self_calibration, *fitted)
            for_ours["Reach"] = self._on_gantry(self._reach, "x_travel_steps")
        if self._original:
            print()
            say(
                "Checking the switches, directions and servos, and the calibration, need our "
                f"firmware: run `{COMMAND} firmware flash`, then set-up again."
            )
        elif not all(self._step(title, step) for title, step in for_ours.items()):
            return False
        last = {"Sweep": lambda *_: self._sweep(), "Trial move": lambda *_: self._trial()}
        passed = all(self._step(title, self._on_gantry(step)) for title, step in last.items())
        return passed and self._step("Sides", self._sides)

    def choose_camera(self) -> bool:
        return self._step("Camera", self._camera)

    def finish_without_a_gantry(self) -> bool:
        """The pieces have been asked for already, while the camera was aimed."""
        self.found["referee"] = {"mover": "person"}
        return self._step("View", self._view) and self._step("Colours", self._learn_colours)

    def _step(self, title: str, step: Callable[[], None]) -> bool:
        print(f"\n== {title} ==")
        while True:
            try:
                step()
            except (QuoridorError, DriverError) as error:
                say(in_own_terms(str(error)))
                if not self.dialogue.confirm(Subject.TRY_AGAIN, "Try again?", default=True):
                    return False
            else:
                return True

    def _on_gantry(
        self, check: Callable[[GantryCommands, Dialogue], None], *settles: str
    ) -> Callable[[], None]:
        def step() -> None:
            if not self.gantry.connected:
                self.gantry.connect()
            check(self.gantry, self.dialogue)
            self.found["driver"] |= {name: getattr(self.gantry.settings, name) for name in settles}

        return step

    def _device(
        self, subject: Subject, noun: str, find: Callable[[], list[str]], present: object
    ) -> str:
        """One that was named on the command line is not asked for, unless it fails."""
        if named := self._named.pop(noun, ""):
            return named
        present = str(present or "")
        present = present if addresses.is_stream(present) or os.path.exists(present) else ""
        return self.dialogue.pick_device(subject, noun, find(), present)

    def _camera(self) -> None:
        present = self._saved.given("camera").get("device")
        device = _lasting(self._device(Subject.CAMERA, "camera", self._bench.cameras, present))
        self._bench.use_camera(replace(self._saved.camera, device=device))
        height, width = self._bench.picture().shape[:2]
        say(f"The camera gives pictures of {width}x{height}.")
        self.camera_topic = device if is_topic(device) else ""
        if not self.camera_topic:
            self.found["camera"]["device"] = device
        elif device.endswith("/compressed"):
            self.found["vision"]["transport"] = "compressed"

    def _port(self) -> None:
        present = self._saved.given("driver").get("port")
        port = _lasting(self._device(Subject.PORT, "port", self._bench.ports, present)) or "auto"
        self.gantry.configure(port=port)
        self.gantry.connect()
        status = self.gantry.status
        self._original = status.firmware is Firmware.ORIGINAL
        which = (
            "the original firmware"
            if status.firmware is Firmware.ORIGINAL
            else f"our firmware {status.version}"
        )
        say(f"The Arduino has {which.strip()}.")
        self.found["driver"]["port"] = port
        if self._saved.referee.mover != "gantry":
            self.found["referee"] = {"mover": "gantry"}

    def _markers(self) -> None:
        sheet = self._folder / "markers.svg"
        write_whole(sheet, marker_sheet())
        self.dialogue.instruct(
            Subject.STICK_MARKERS,
            f"Unless the board has its four markers, open {sheet} in a browser, print it at "
            "100%, and stick them on as it says.",
        )

    def _view(self) -> None:
        picture = self._bench.picture()
        seen, copy = survey(picture), self._folder / "view.jpg"
        drawn = draw_overlay(picture, read_board(picture, self._vision.colours, steady_light=False))
        copy.write_bytes(cv2.imencode(".jpg", drawn)[1].tobytes())
        say(f"What the camera sees is in {copy}.")
        if seen.px_per_mm is None:
            raise QuoridorError(" ".join(seen.problems))
        if not seen.problems:
            say(f"All four markers are in view, in good light, at {seen.px_per_mm:.1f} px a mm.")
            return
        say(" ".join(seen.problems))
        if not self.dialogue.confirm(Subject.ACCEPT_VIEW, "Go on regardless?", default=False):
            raise QuoridorError("Put that right first.")

    def _colours(self) -> None:
        self.dialogue.instruct(Subject.SET_UP_PIECES, f"{_SET_UP} Then take your hands away.")
        self._learn_colours()

    def _learn_colours(self) -> None:
        hues = asdict(learn_colours(self._bench.picture()))
        self._vision = with_values(self._vision, hues)
        self._expect(_START, "With those colours, that is not the starting position.")
        say(
            f"The robot's pieces have the hue {hues['red_hue_deg']:g}, and yours "
            f"{hues['blue_hue_deg']:g}. Messages call them red and blue all the same."
        )
        self.found["vision"] |= hues

    def _self_calibration(self, gantry: GantryCommands, dialogue: Dialogue) -> None:
        with self._bench.filming():
            self_calibration.calibrate(gantry, dialogue, self._find_pawn)

    def _find_pawn(self) -> Point:
        """It may stand between squares, so a doubtful reading will do."""
        seen = []
        for _ in range(_PICTURES_OF_A_PAWN):
            self.gantry.pause(_BETWEEN_PICTURES_S)
            reading = read_board(self._bench.picture(), self._vision.colours, steady_light=False)
            seen += [p.at for p in reading.placements if p.place == reading.board.red]
        if not seen:
            raise QuoridorError(f"The camera does not show the robot's pawn. {reading.message}")
        return Point(*map(median, zip(*seen, strict=True)))

    def _reach(self, gantry: GantryCommands, dialogue: Dialogue) -> None:
        reach.check_reach(gantry, dialogue)
        self.found.setdefault("referee", {})["blue_rack_in_reach"] = reach.reaches_blue_rack(gantry)

    def _sweep(self) -> None:
        self.dialogue.instruct(
            Subject.SET_UP_PIECES,
            f"{_SET_UP} Then keep everybody away from the table: the gantry will cross the whole "
            "board, so that the camera learns to tell it from a hand. Whatever lies beside the "
            "board now is accepted as part of the table.",
        )
        if self.gantry.status.firmware is Firmware.FRAMED:
            self.gantry.home()
        self.looks = sweep(self._bench, self.gantry, self._vision.colours)
        say(f"Learned the gantry's looks from {len(self.looks.outlines)} pictures.")

    def _trial(self) -> None:
        gantry = self.gantry
        self.dialogue.instruct(Subject.SET_UP_PIECES, f"{_SET_UP} Then keep clear: it will move.")
        if gantry.status.firmware is Firmware.FRAMED:
            gantry.home()
        board = self._expect(_START, "That is not the starting position.")
        if not board.red_rack:
            raise QuoridorError("The robot's rack is empty: put its walls in.")
        gantry.carry(parse_square("e1"), _TRIAL_SQUARE)
        board = replace(board, red=_TRIAL_SQUARE)
        self._expect(board, f"The pawn did not arrive on {_TRIAL_SQUARE}.")
        slots = (RackSlot(Colour.RED, index) for index in sorted(board.red_rack, reverse=True))
        gantry.carry(max(slots, key=gantry.settings.reaches), _TRIAL_WALL)
        board = replace(board, walls={_TRIAL_WALL: "red"})
        self._expect(board, f"The wall did not arrive at {_TRIAL_WALL}.")
        say(f"The camera sees the pawn on {_TRIAL_SQUARE} and a wall at {_TRIAL_WALL}.")

    def _sides(self) -> None:
        present = self._saved.driver.screened_sides or "none"
        question = (
            "Which sides does a panel close? Name any of robot (beyond rank 1), person, red and "
            f"blue (by those racks), or none. [{present}]"
        )
        answer = self.dialogue.ask(Subject.SCREENED_SIDES, question) or present
        driver = with_values(self._saved.driver, {"screened_sides": answer})
        sides = Sides.in_picture(self._bench.picture(), self.looks, driver, self._vision)
        (drawing := self._folder / "sides.jpg").write_bytes(sides.drawing())
        say(f"{sides.describe()} {drawing} shows where hands are missed.")
        self.watched = sides.coverage.shares()
        self.found["driver"]["screened_sides"] = driver.screened_sides

    def _expect(self, wanted: Board, otherwise: str) -> Board:
        reading = read_board(self._bench.picture(), self._vision.colours, steady_light=False)
        if reading.status is not Status.OK:
            raise QuoridorError(f"{otherwise} {reading.message}")
        if not reading.board.same_places(wanted):
            raise QuoridorError(f"{otherwise} {guidance(reading.board, wanted).instruction}")
        return reading.board


def _lasting(device: str) -> str:
    """A path that means the same from any folder. Its links stay: they are the stable names."""
    path = Path(device).expanduser()
    return str(path.absolute()) if device and not device.isdecimal() and path.exists() else device
