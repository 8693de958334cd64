import numpy as np
import pytest

from dog_model.robot import load_robot
from dog_model.state import RobotState
from gait_library.node_settings import GuardSettings
from gait_library.terrain.level_ground import LevelGround
from planning import shaped
from rough_ground import lopsided_map


@pytest.mark.parametrize(
    ("pose", "velocity", "word"),
    [
        ((1.3, -0.7, 0.0), (0.0, 0.0), ""),
        ((1.3, -0.7, 0.0), (0.0, 0.4), ""),
        ((1.3, -0.7, 0.0), (0.4, 0.0), "steep"),
        ((1.3, -0.7, 0.0), (-0.4, 0.0), "off"),
        ((1.6, -0.7, 0.0), (0.0, 0.0), "steep"),
        ((1.3, -0.88, 0.0), (0.0, 0.0), ""),
        ((1.3, -0.88, 1.57), (0.0, 0.0), "off"),
        ((2.1, -0.8, 0.0), (0.0, 0.0), "unknown"),
    ],
)
def test_it_looks_under_the_feet_and_ahead(pose, velocity, word):
    state = RobotState(0.0, (*pose[:2], 0.0), (0.0, 0.0, pose[2]), (*velocity, 0.0), *[()] * 5)
    objection = LevelGround(load_robot()).objection(
        lopsided_map(), state, GuardSettings(max_slope=0.05)
    )
    assert word in objection and bool(word) == bool(objection)


@pytest.mark.parametrize(
    ("height", "passes", "bus_dog_passes"),
    [
        (lambda x, y: np.tan(np.radians(5)) * x, True, True),
        (lambda x, y: np.tan(np.radians(15)) * y, True, False),
        (lambda x, y: np.tan(np.radians(18)) * x, False, False),
        (lambda x, y: 0.026 * (x > 0), True, False),
        (lambda x, y: 0.035 * (x > 0), False, False),
        (lambda x, y: 0.02 * np.sin(30 * x) * np.sin(30 * y), True, False),
        (lambda x, y: 0.035 * np.sin(25 * x) * np.sin(25 * y), False, False),
    ],
)
def test_it_allows_what_the_blind_trot_passes(height, passes, bus_dog_passes):
    state = RobotState(0.0, *[(0.0, 0.0, 0.0)] * 3, *[()] * 5)
    for robot, allowed in ((load_robot(), passes), (load_robot(None, "sts3215"), bus_dog_passes)):
        objection = LevelGround(robot).objection(shaped(height), state, GuardSettings.of(robot))
        assert (not objection) == allowed
