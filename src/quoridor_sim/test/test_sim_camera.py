"""Late, lost and frozen frames, the pace of a hurried clock, and the arm that the camera sees."""

import math
import random
from itertools import pairwise

import pytest

from quoridor_sim.camera import Camera
from quoridor_sim.pace import Pace
from quoridor_sim.people.arm import Arm, in_zone
from quoridor_sim.render import ROOMS, Light, View
from quoridor_sim.scene import GantryPose, Hand, Scene


def camera_in(room):
    return Camera(View(320, 240), Light(), ROOMS[room], seed=1)


def latenesses_s(camera):
    for tick in range(1, 3000):
        camera.expose(tick / 30, Scene())
        if tick % 2 == 0:
            shot = camera.deliver()
            yield shot and tick / 30 - shot.stamp_s


def test_frames_are_late_by_varying_amounts_and_some_are_lost_except_in_a_steady_room():
    assert set(latenesses_s(camera_in("steady"))) == {0}
    harsh = list(latenesses_s(camera_in("harsh")))[5:]
    arrived = [late_s for late_s in harsh if late_s is not None]
    assert 0.03 < harsh.count(None) / len(harsh) < 0.08
    assert 0.08 < min(arrived) < 0.15
    assert 0.25 < max(arrived) <= 0.3 + 1e-9


def test_a_frozen_camera_repeats_its_picture_whatever_the_gantry_does():
    camera = camera_in("harsh")
    before = camera.develop(camera.expose(1.0, Scene(gantry=GantryPose())))
    moved = camera.expose(2.0, Scene(gantry=GantryPose(130, 130)))
    camera.frozen = True
    assert (camera.develop(moved) == before).all()
    camera.frozen = False
    assert (camera.develop(moved) != before).any()


def test_a_hurried_clock_waits_for_each_frame_to_be_read_but_not_for_a_dead_reader():
    pace = Pace()
    pace.sent(1.0)
    pace.read(1.0, wall_s=100.0)
    assert pace.caught_up
    pace.sent(1.4)
    assert (pace.caught_up, pace.worth_waiting(100.1)) == (False, True)
    assert (pace.caught_up, pace.worth_waiting(101.0)) == (False, False)
    pace.sent(None)
    assert (pace.caught_up, pace.worth_waiting(100.1)) == (False, False)


@pytest.mark.parametrize("arm_deg", [0, 90, 180, 270, *random.Random(0).sample(range(360), 4)])
def test_a_hand_comes_from_outside_at_its_speed_and_leaves_again(arm_deg):
    arm, path = Arm(), []
    for script in (arm.reach(Hand(40, 200, arm_deg), 800), arm.withdraw()):
        for wait_s in script:
            for _ in range(math.ceil(wait_s / 0.01)):
                path.append((arm.hand.x_mm, arm.hand.y_mm))
                arm.now_s += 0.01
    assert not in_zone(*path[0]) and not in_zone(*path[-1])
    assert pytest.approx((40, 200)) in path
    assert max(math.dist(*step) for step in pairwise(path)) == pytest.approx(8)
    assert arm.hand is None
