import math

import numpy as np
import pytest

from dog_model.errors import InputError
from dog_model.geometry.rotations import rpy_matrix
from dog_model.geometry.shapes import circle
from dog_model.path import PlanarPath
from dog_model.state import Pose2D, wrap_angle
from gait_library.plan import NoPlanError
from gait_library.planner import Planner
from gait_library.settings import PlannerSettings
from planning import on_floor, searched, shaped, shipped
from robots import littledog

START, GOAL = Pose2D(-0.45), Pose2D(0.45)


@pytest.mark.parametrize("method", ["search", "library"])
@pytest.mark.parametrize(
    "goal", [(0, 0, 0), (0, 0.2, 0), (-0.45, 0, 0), (0, 0, 3), (0.4, 0.4, -1), (-0.4, 0, math.pi)]
)
def test_any_goal_ends_in_the_usual_stance(goal, method):
    plan = on_floor().plan(Pose2D(), Pose2D(*goal), method)
    feet = {step.foot: step[1:3] for step in plan.steps}
    usual = (np.array(littledog().stance) @ rpy_matrix(0, 0, goal[2]).T)[:, :2] + goal[:2]
    assert np.array([feet[leg] for leg in range(4)]) == pytest.approx(usual, abs=0.008)
    assert wrap_angle(plan.poses[-1, 5] - goal[2]) == pytest.approx(0)
    assert plan.poses[-1, 2] == pytest.approx(littledog().standing_height)


def test_a_closed_path_is_walked_all_the_way_round_with_its_headings():
    path = circle(-1.0, 0.22)
    plan = on_floor().plan(Pose2D(), path)
    assert np.abs(np.hypot(plan.poses[:, 0], plan.poses[:, 1] - 0.22) - 0.22).max() < 0.07
    assert np.unwrap(plan.poses[:, 5])[-1] == pytest.approx(-2 * math.pi)
    assert plan.row_after(len(plan.steps) // 2) == pytest.approx(len(plan.route) / 2, rel=0.1)
    assert plan.row_after(len(plan.steps)) >= len(plan.route) - 2


def test_a_path_that_doubles_back_reaches_its_tip():
    plan = on_floor().plan(Pose2D(), PlanarPath.through([(0, 0), (0.4, 0), (0, 0)], [0, 0, 0]))
    assert plan.poses[:, 0].max() > 0.33


def test_the_route_goes_round_a_pillar():
    pillar = shaped(lambda x, y: 0.4 * (np.hypot(x, y) < 0.06), 0.5)
    plan = Planner(littledog(), pillar, shipped()).plan(START, GOAL)
    assert np.hypot(*plan.poses[:, :2].T).min() > 0.11


@pytest.mark.parametrize("height", [0.4, np.nan])
def test_a_wall_or_a_chasm_gives_the_cause_and_how_far_it_got(height):
    planner = Planner(
        littledog(), shaped(lambda x, y: np.where(abs(x) < 0.15, height, 0)), shipped()
    )
    with pytest.raises(NoPlanError, match=r"after \d+ steps, at \(-0\.\d+, .* of the way, \w+"):
        planner.plan(START, GOAL)


@pytest.mark.parametrize(
    ("start", "goal", "method", "message"),
    [
        ((2, 0, 0), GOAL, "library", r"the start \(2, 0\) is off the map"),
        (START, (0, -3, 0), "library", "the goal .* is off the map"),
        (START, (0.45, 0, math.nan), "library", "the goal is not finite"),
        ((-0.2, 0, 0), GOAL, "search", "puts the fl foot on ground that is unknown"),
        (START, (0.05, 0, 0), "search", "no steppable ground"),
        (START, GOAL, "magic", "choose library or search"),
    ],
)
def test_a_bad_request_is_named(start, goal, method, message):
    planner = Planner(littledog(), shaped(lambda x, y: np.where(abs(x) < 0.2, np.nan, 0)))
    with pytest.raises(InputError, match=message):
        planner.plan(Pose2D(*start), Pose2D(*goal), method)


def test_looking_ahead_beats_a_narrow_search():
    course, _, plan = searched(1009)
    narrow = Planner(littledog(), course.height_map, None, PlannerSettings(beam_width=1))
    assert plan.cost < narrow.plan(course.start, course.goal, "search").cost


def test_without_a_library_the_search_plans_and_says_so():
    plan = Planner(littledog(), on_floor().height_map).plan(Pose2D(), Pose2D(0.1))
    assert {step.source for step in plan.steps} == {"search"}
