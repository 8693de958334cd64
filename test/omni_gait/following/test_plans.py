import math
from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dog_cli.bench.trot.grid_plans import cells, grid_plan
from dog_model.errors import InputError
from dog_model.geometry.path_fitting import fitted, looks_planned
from dog_model.geometry.shapes import SHAPES, circle
from dog_model.path import PlanarPath
from dog_model.state import TICK, Pose2D, wrap_angle
from omni_gait.following.base import FollowerStatus
from omni_gait.kit import Kit
from robots import littledog
from walking import moved, state_at

through = PlanarPath.through
KIT = Kit.of(littledog())


def trip(plan, move=moved, period=100):
    """The poses of a robot that obeys exactly, and gets `plan(pose)` anew every second."""
    poses = [Pose2D()]
    follower = KIT.follower(plan(poses[0]), state_at(0, poses[0]))
    while follower.outcome is FollowerStatus.UNDER_WAY and len(poses) < 4000:
        state = state_at(len(poses) * TICK, poses[-1])
        if len(poses) % period == 0:
            follower = follower.renewed(plan(poses[-1]), state)
        poses.append(move(poses[-1], follower.step(state)))
    return follower.outcome, np.array(poses)


def ticks(*poses):
    return len(
        trip(lambda _: through([p[:2] for p in poses], [p[2] for p in poses]), period=1e9)[1]
    )


@pytest.mark.parametrize("diagonals", [False, True])
@pytest.mark.parametrize("headings", ["unset", "segments"])
@pytest.mark.parametrize("goal", [(2, 0, math.pi), (-2, 0, 0), (1.4, 1.4, 0), (1.83, -0.81, 3)])
def test_a_renewed_grid_plan_takes_little_longer_than_the_straight_line(goal, headings, diagonals):
    def plan(pose):
        path = grid_plan(pose, goal, headings, diagonals)
        return fitted(path, looks_planned(path))

    outcome, poses = trip(plan)
    bearing = math.atan2(goal[1], goal[0])
    turns = sum(ticks((0, 0, turn)) for turn in (bearing, goal[2] - bearing))
    assert outcome is FollowerStatus.ARRIVED
    assert len(poses) <= 1.3 * ticks((0, 0, 0), (2, 0, 0)) + turns
    assert math.dist(poses[-1, :2], goal[:2]) < 0.01
    assert abs(wrap_angle(poses[-1, 2] - goal[2])) < 0.04
    midway = poses[np.abs(np.hypot(*poses[:, :2].T) - 1) < 0.5]
    assert np.cos(midway[:, 2] - bearing).min() > 0.98


def test_a_plan_that_comes_just_after_the_arrival_asks_for_no_turn():
    late = fitted(through([(1, 1), (1, 1)], [0, 3]), planned=True)
    assert late.poses.tolist() == [[1, 1, 3]]


def test_a_staircase_without_headings_faces_along_its_line():
    path = fitted(through(cells((0, 0), (0.75, 0.75), diagonals=False)))
    assert path.poses[:, 2] == pytest.approx(math.pi / 4, abs=0.15)


@settings(max_examples=25)
@given(
    st.lists(st.tuples(*[st.integers(-30, 30)] * 2), min_size=2, max_size=4, unique=True),
    st.sampled_from([0.01, 0.05, 0.2]),
    st.booleans(),
)
def test_the_fit_keeps_its_ends_and_stays_within_a_step(stops, cell, diagonals):
    stops = cell * np.array(stops) + (5e5, 4e6)
    legs = [cells(a, b, diagonals, cell) for a, b in pairwise(stops)]
    points = np.vstack(legs)
    fit = fitted(through(points, np.zeros(len(points))), planned=True).poses[:, :2]
    assert fit[[0, -1]] == pytest.approx(points[[0, -1]], abs=1e-6, rel=0)
    gaps = np.linalg.norm(fit[:, None] - points, axis=2)
    assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) <= math.sqrt(2) * cell


RECTANGLE = [(0, 0), (1, 0), (1, 0.5), (0, 0.5), (0, 0)]
DENSE_RECTANGLE = np.vstack([cells(a, b, False) for a, b in pairwise(RECTANGLE)])
MEANT = {
    **{name: shape() for name, shape in SHAPES.items()},
    "rectangle": through(RECTANGLE),
    "dense rectangle": through(DENSE_RECTANGLE),
    "coarse circle": through(circle(1).poses[::15, :2]),
    "zigzag": through([(0.3 * i, 0.3 * (i % 2)) for i in range(12)]),
}


@pytest.mark.parametrize("name", MEANT)
def test_corners_and_headings_that_are_meant_stay(name):
    path = MEANT[name]
    assert fitted(path) is path and not looks_planned(path)
    from_nav2 = fitted(path, planned=True).poses
    gaps = np.linalg.norm(from_nav2[:, None, :2] - path.poses[:, :2], axis=2)
    assert gaps.min(axis=0).max() < 1e-9
    if name in SHAPES:
        assert np.cos(from_nav2[: len(path.poses), 2] - path.poses[:, 2]).min() > 0.998


@pytest.mark.parametrize("name", ["circle-spin", "star", "figure-eight"])
def test_sending_the_same_path_again_loses_nothing(name):
    path = SHAPES[name]()
    once, again = (trip(lambda _: path, period=period)[1] for period in (1e9, 100))
    assert len(again) == pytest.approx(len(once), rel=0.05)


def test_new_plans_do_not_hide_that_the_robot_is_stuck():
    outcome, poses = trip(partial(grid_plan, goal=(2, 1, 0)), move=lambda pose, _: pose)
    assert outcome is FollowerStatus.STUCK and len(poses) * TICK < 7


@pytest.mark.parametrize("gait", ["default", "paper"])
def test_a_goal_past_the_limit_on_length_is_refused(gait):
    with pytest.raises(InputError, match=r"starts 5000 km from the robot.*limit is 100 km"):
        Kit.of(littledog(), gait).follower(through([(5e6, 0)], [0]), state_at(0, Pose2D()))
