import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dog_model.geometry.shapes import SHAPES, circle
from dog_model.path import PlanarPath
from dog_model.state import TICK, Pose2D, wrap_angle
from omni_gait.following.base import FollowerStatus
from omni_gait.kit import Kit
from robots import littledog
from walking import moved, state_at

through = PlanarPath.through
AWKWARD = {
    "two laps": through(np.vstack([circle(0, 0.3).poses[:, :2]] * 2)),
    "repeated points": through([(0, 0), (0, 0), (0.3, 0), (0.3, 0), (0.3, 0), (0.3, 0.3)]),
    "pure rotation": through([(0, 0)] * 5, [0, 2, 4, 6, 8]),
    "reversal": through([(0, 0), (0.5, 0), (0, 0), (0.5, 0)], [0] * 4),
    "reversal, facing along": through([(0, 0), (0.5, 0), (0, 0)]),
    "through ±π": through([(0, 0), (-0.3, 0), (-0.6, 0)], [3.0, -3.1, 3.1]),
    "single pose": through([(0.3, -0.2)], [2.0]),
    "already there": through([(0, 0)], [0.0]),
    "start off the path": through([(0.2, 0.4), (0.8, 0.4)]),
    **{name: shape() for name, shape in SHAPES.items()},
}


def drive(path, start=Pose2D(), move=moved):
    """The follower, and the poses of a robot that obeys exactly."""
    follower, poses = Kit.of(littledog()).follower(path, state_at(0, start)), [start]
    while follower.outcome is FollowerStatus.UNDER_WAY:
        assert len(poses) < 10_000
        poses.append(move(poses[-1], follower.step(state_at(len(poses) * TICK, poses[-1]))))
    return follower, np.array(poses)


def assert_followed(path, start=Pose2D()):
    follower, poses = drive(path, start)
    assert follower.outcome is FollowerStatus.ARRIVED
    assert math.dist(poses[-1, :2], path.goal[:2]) < 0.01
    assert abs(wrap_angle(poses[-1, 2] - path.goal.yaw)) < 0.04
    tick = 0
    for x, y, yaw in path.poses:  # Every pose is passed, and in order.
        later = poses[tick:]
        near = (np.hypot(*(later[:, :2] - (x, y)).T) < 0.02) & (np.cos(later[:, 2] - yaw) > 0.97)
        assert near.any()
        tick += int(np.argmax(near))
    return poses


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_paths_are_followed_whole(name):
    assert_followed(AWKWARD[name])


@settings(max_examples=20)
@given(st.lists(st.tuples(*[st.floats(-0.4, 0.4)] * 2, st.floats(-7, 7)), min_size=1, max_size=5))
def test_any_path_is_followed_whole(poses):
    assert_followed(through([pose[:2] for pose in poses], [pose[2] for pose in poses]))


def test_headings_through_pi_take_the_short_way():
    poses = assert_followed(AWKWARD["through ±π"], Pose2D(yaw=-3.1))
    assert np.ptp(poses[:, 2]) < 0.3


def test_it_slows_for_a_corner_and_far_from_the_origin_too():
    path = through([(0, 0), (1, 0), (1, 1)], [0] * 3).placed(Pose2D(5e5, 4e6))
    poses = assert_followed(path, path.start)
    speeds = np.hypot(*np.diff(poses[:, :2], axis=0).T) / TICK
    corner = np.argmin(np.hypot(*(poses[:, :2] - path.poses[1, :2]).T))
    assert speeds[corner] < 0.4 * speeds.max()


def test_jitter_in_a_recorded_path_does_not_slow_it_much():
    clean = through(np.outer(np.linspace(0, 2, 2000), (1, 0)))
    noisy = through(clean.poses[:, :2] + np.random.default_rng(0).normal(0, 0.001, (2000, 2)))
    assert len(drive(noisy)[1]) < 1.5 * len(drive(clean)[1])


def test_a_robot_that_cannot_move_is_stuck():
    follower, poses = drive(circle(0), move=lambda pose, _: pose)
    assert follower.outcome is FollowerStatus.STUCK
    assert len(poses) * TICK < 6
