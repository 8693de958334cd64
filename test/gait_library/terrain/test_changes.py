import numpy as np
import pytest

from dog_model.height_map import HeightMap
from dog_model.robot import load_robot
from dog_model.state import Pose2D
from gait_library.plan import NoPlanError
from gait_library.planner import Planner
from gait_library.terrain.changes import ground_changed

ROBOT = load_robot()
FLOOR = HeightMap(np.zeros((2, 2)), (-0.4, -0.5), (1.8, 1.0))


def floor_with(height, columns, rows=slice(None)):
    heights = np.zeros((201, 361))
    heights[rows, columns] = height
    return HeightMap(heights, FLOOR.origin, (0.005, 0.005))


@pytest.fixture(scope="module")
def plan():
    return Planner(ROBOT, FLOOR).plan(Pose2D(), Pose2D(1.0))


@pytest.mark.parametrize("column", range(160, 190, 5))
def test_a_thin_wall_is_seen_wherever_it_stands_and_no_steps_pass_it(plan, column):
    walled = floor_with(0.3, slice(column, column + 2))
    assert ground_changed(ROBOT, plan.poses, FLOOR, walled)
    with pytest.raises(NoPlanError):
        Planner(ROBOT, walled).adopt(plan.start, plan.steps, route=plan.route)


@pytest.mark.parametrize("height", [0.3, -0.3, np.nan])
def test_a_single_cell_counts_under_the_robot_but_not_far_beside_it(plan, height):
    assert ground_changed(ROBOT, plan.poses, FLOOR, floor_with(height, 181, 117))
    assert ground_changed(ROBOT, plan.poses, floor_with(height, 181, 117), FLOOR)
    assert not ground_changed(ROBOT, plan.poses, FLOOR, floor_with(height, 181, 190))
