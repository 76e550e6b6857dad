"""The URDF, posed by the driver's joints, against the simulated gripper."""

import math
from xml.etree import ElementTree

import numpy as np
from ament_index_python import get_package_share_path

from quoridor_driver.joints import joint_positions
from quoridor_driver.loopback import Loopback
from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import make_machine
from quoridor_sim.table import Table

URDF = ElementTree.parse(get_package_share_path("quoridor_description") / "urdf/quoridor.urdf")


def gripper_pose(positions):
    """Its place in mm and its turn in degrees. The only revolute joint is the last."""
    link, place_mm, turn_deg = "gripper", np.zeros(3), 0.0
    while link != "board":
        (joint,) = (j for j in URDF.iter("joint") if j.find("child").get("link") == link)
        axis = np.array(joint.find("axis").get("xyz").split(), float)
        position, limit = positions[joint.get("name")], joint.find("limit")
        assert float(limit.get("lower")) <= position <= float(limit.get("upper"))
        if joint.get("type") == "revolute":
            turn_deg += math.degrees(position * axis[2])
        else:
            place_mm += 1000 * position * axis
        link = joint.find("parent").get("link")
    return [*place_mm, turn_deg]


def test_the_urdfs_gripper_follows_the_simulated_one_through_a_move():
    gripper = Gripper(Table())
    robot = Loopback(make_machine("framed", gripper), step_s=0.005)
    robot.get_ready()
    request, true, told = robot.start("wall", "red:7", "g3v"), [], []
    while request.code is None:
        robot.step()
        pose = gripper.pose
        true.append([pose.x_mm, pose.y_mm, pose.height_mm, pose.angle_deg])
        told.append(joint_positions(robot.driver.status, robot.driver.settings))
    robot.machine.close()
    assert told[0].keys() == {j.get("name") for j in URDF.iter("joint") if j.find("mimic") is None}
    # A report is up to 0.3 s old, so each is compared with the true poses about then.
    for at, positions in list(enumerate(told))[::10]:
        near = true[max(0, at - 60) : at + 60]  # The simulated one goes in strides of 20 ms.
        way = np.linspace(near[:-1], near[1:], 10).reshape(-1, 4)
        errors = np.abs(way - gripper_pose(positions))
        assert (errors / [1, 1, 1, 2]).max(axis=1).min() < 1
    assert np.ptp(true, axis=0).min() > 30
