from dataclasses import replace

import numpy as np
import pytest

from dog_model.robot import load_robot
from dog_model.state import Pose2D
from dog_sim_bridge.simulation.simulator import Simulator
from dog_sim_bridge.simulation.world import World
from dog_stack.controller import Controller
from dog_stack.headless import carry_out
from gait_library.navigation.map_offset import map_shift
from gait_library.planner import Planner
from gait_library.walking.delay import Delay
from planning import on_floor, searched
from robots import littledog


@pytest.mark.parametrize("shift", [(0, 0, 0), (0.02, 0, 0), (-0.015, 0.015, 0.01)])
def test_the_contacts_tell_how_far_the_map_is_off(shift):
    course, _, plan = searched(1010)
    truth = course.height_map
    origin = tuple(np.subtract(truth.origin, shift[:2]))
    given = replace(truth, origin=origin, heights=truth.heights - shift[2])
    contacts = np.random.default_rng(0).normal(plan.footholds[8:28], 0.0015)
    found = map_shift(Planner(littledog(), given).terrain, contacts)
    assert found == pytest.approx(shift, abs=0.006 if any(shift) else 0.0)


def test_a_floor_tells_of_its_height_alone():
    contacts = np.array(littledog().stance) * (1, 1, 0) + (0, 0, littledog().foot_radius + 0.02)
    assert map_shift(on_floor().terrain, contacts) == pytest.approx((0, 0, 0.02), abs=1e-4)


def test_walking_finds_the_offsets_of_the_joints():
    controller, plant = Controller(), Simulator(littledog(), "mujoco", 2003, Pose2D(-0.45))
    controller.cross(Pose2D(0.45), on_floor().height_map)
    carry_out(plant, controller)
    bias = World.draw(littledog(), 2003).joint_bias
    left = bias - controller.rough_ground.navigator.offsets.angles
    assert controller.failure is None and np.linalg.norm(left) < 0.8 * np.linalg.norm(bias)


@pytest.mark.parametrize("ticks", [1, 4, 9])
def test_swings_tell_the_delay(ticks):
    robot = load_robot(None, "sts3215")
    delay, targets = Delay(robot), robot.standing_joints + np.sin(np.arange(60) / 8)[:, None] / 2
    for tick in range(60):
        delay.update(targets[tick], targets[max(tick - ticks, 0)], [0] if tick > 15 else [])
    assert delay.ticks == ticks
