import numpy as np
import pytest

from dog_model.description.kinematics import leg_points
from dog_model.errors import InputError
from dog_model.geometry.rotations import rpy_matrix
from dog_model.state import Pose2D
from gait_library.plan import NoPlanError, Step
from gait_library.planner import Planner
from planning import on_floor, searched, shaped, support_margin
from robots import littledog

FL, FR, BL, BR = range(4)


@pytest.mark.parametrize("method", ["search", "library"])
@pytest.mark.parametrize("seed", range(1008, 1017))
def test_plans_hold_up_against_the_robot_model_and_the_raw_map(seed, method):
    course, planner, _ = searched(seed)
    plan, robot = planner.plan(course.start, course.goal, method), littledog()
    feet, ground = plan.start.feet.copy(), course.height_map.height_at
    (left, back, bottom), (right, front, _) = robot.body_box
    belly = [(x, y, bottom) for x in np.linspace(left, right, 30) for y in (back, 0, front)]
    for step, foothold, pose in zip(plan.steps, plan.footholds, plan.poses, strict=False):
        turn, feet[step.foot] = rpy_matrix(*pose[3:]), foothold
        joints, miss = robot.inverse((feet - pose[:3]) @ turn)
        assert miss == 0
        assert step.z == pytest.approx(ground(step.x, step.y))
        center = turn @ robot.center_of_mass(joints) + pose[:3]
        assert support_margin(np.delete(feet, step.foot, 0), center) > 0.007
        points = list(belly)
        for leg, angles in zip(robot.legs, np.reshape(joints, (4, 3)), strict=True):
            points += list(np.linspace(*leg_points(leg, angles)[1:], 12))
        x, y, z = (np.array(points) @ turn.T + pose[:3]).T
        assert not (z < ground(x, y)).any()
    assert plan.poses[-1, [0, 1, 5]] == pytest.approx(course.goal, abs=0.003)


def test_a_plan_is_adopted_again_at_the_same_cost():
    _, planner, plan = searched(1008)
    again = planner.adopt(plan.start, plan.steps, route=plan.route)
    assert again.cost == pytest.approx(plan.cost)
    assert np.allclose(planner.adopt(plan.start, plan.steps).poses[:-1], plan.poses[:-1])


def patch(x0, x1, y0, y1, height):
    return lambda x, y: np.where((x > x0) & (x < x1) & (y > y0) & (y < y1), height, 0.0)


@pytest.mark.parametrize(
    ("ground", "steps", "cause"),
    [
        (patch(0.14, 0.2, 0, 0.2, np.nan), [(FL, 0.17, 0.06)], "unknown, too steep"),
        (None, [(FL, 0.45, 0.06)], "can't reach"),
        (None, [(FL, 0.1, -0.03), (BR, -0.1, -0.06), (BL, -0.1, 0.06)], "step [123]"),
        (None, [(BL, -0.1, -0.02), (FL, 0.1, 0.06)], "step [12]"),
        (None, [(BL, 0.075, 0.06)], "two legs"),
        (patch(0.148, 0.152, 0.068, 0.072, 0.1), [(FL, 0.2, 0.07)], "swung over"),
        (patch(0.135, 0.165, 0.0, 0.2, 0.07), [(FL, 0.19, 0.06)], "a leg would hit"),
        (patch(-0.3, -0.18, -0.03, 0.03, 0.15), [(BL, -0.2, 0.08), (FL, 0.0, 0.08)], "body would"),
    ],
)
def test_a_bad_step_is_refused_with_its_cause(ground, steps, cause):
    planner = Planner(littledog(), shaped(ground)) if ground else on_floor()
    with pytest.raises(NoPlanError, match=cause):
        planner.adopt(Pose2D(), [Step(foot, x, y, 0.0) for foot, x, y in steps])


@pytest.mark.parametrize(
    "steps", [[], [Step(4, 0, 0, 0)], [Step(0, np.nan, 0, 0)], [Step(0, 9, 0, 0)]]
)
def test_malformed_steps_are_bad_input(steps):
    with pytest.raises(InputError):
        on_floor().adopt(Pose2D(), steps)
