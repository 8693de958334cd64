import pytest

from dog_model.robot import load_robot
from dog_model.state import RobotState
from gait_library.terrain.level_ground import LevelGround
from rough_ground import lopsided_map


@pytest.mark.parametrize(
    ("pose", "velocity", "word"),
    [
        ((1.3, -0.7, 0.0), (0.0, 0.0), ""),
        ((1.3, -0.7, 0.0), (0.0, 0.4), ""),
        ((1.3, -0.7, 0.0), (0.4, 0.0), "rough"),
        ((1.3, -0.7, 0.0), (-0.4, 0.0), "off"),
        ((1.6, -0.7, 0.0), (0.0, 0.0), "rough"),
        ((1.3, -0.88, 0.0), (0.0, 0.0), ""),
        ((1.3, -0.88, 1.57), (0.0, 0.0), "off"),
        ((2.1, -0.8, 0.0), (0.0, 0.0), "unknown"),
    ],
)
def test_it_looks_under_the_feet_and_ahead(pose, velocity, word):
    state = RobotState(0.0, (*pose[:2], 0.0), (0.0, 0.0, pose[2]), (*velocity, 0.0), *[()] * 5)
    objection = LevelGround(load_robot()).objection(lopsided_map(), state, 0.015)
    assert word in objection and bool(word) == bool(objection)
