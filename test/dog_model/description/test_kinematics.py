import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import least_squares

from dog_model.description.kinematics import exact_ik, leg_fk, leg_ik, leg_points
from robots import a1, littledog, pitch_first_dog

legs = st.builds(
    lambda robot, leg: robot().legs[leg], st.sampled_from([littledog, a1]), st.integers(0, 3)
)
pitching = st.builds(
    lambda gap, leg: (pitch_first_dog(gap), leg), st.sampled_from([0.0, 0.015]), st.integers(0, 3)
)
shares = st.tuples(*[st.floats(0.01, 0.99)] * 3)


def bounds(leg):
    ends = [np.multiply(leg.signs, np.subtract(end, leg.zeros)) for end in (leg.lower, leg.upper)]
    return np.minimum(*ends), np.maximum(*ends)


def test_zero_pose_matches_the_published_geometry():
    hip, knee, foot = leg_points(littledog().legs[0], (0, 0, 0))
    assert hip == pytest.approx((0.101, 0.05985, 0))
    assert knee == pytest.approx((0.101, 0.05985, -0.0751))
    assert foot == pytest.approx((0.0745, 0.05985, -0.1736))


@given(legs, shares)
def test_every_pose_within_the_limits_is_reached(leg, share):
    lower, upper = bounds(leg)
    foot = leg_fk(leg, lower + share * (upper - lower))
    *joints, miss = leg_ik(leg, *foot)
    assert miss < 1e-6
    assert leg_fk(leg, joints) == pytest.approx(foot, abs=1e-6)


@settings(max_examples=25)
@given(legs, st.tuples(*[st.floats(-2, 2)] * 3))
def test_an_unreachable_target_gives_the_nearest_pose(leg, direction):
    target = np.add(leg.origin, np.multiply(direction, leg.thigh + leg.shin))
    lower, upper = bounds(leg)
    *joints, miss = leg_ik(leg, *target)
    assert np.all((lower - 1e-9 <= joints) & (joints <= upper + 1e-9))
    assert math.dist(leg_fk(leg, joints), target) == pytest.approx(miss, abs=1e-8)
    starts = [lower + np.array(s) * (upper - lower) for s in product((0.2, 0.8), repeat=3)]
    fits = [
        least_squares(lambda q: leg_fk(leg, q) - target, s, bounds=(lower, upper)) for s in starts
    ]
    assert miss <= min(math.sqrt(2 * fit.cost) for fit in fits) + 2e-4


@given(pitching, st.tuples(*[st.floats(-0.4, 0.4)] * 3))
def test_a_leg_that_pitches_first_agrees_with_its_urdf(chosen, away):
    robot, index = chosen
    joints = np.add(robot.standing_joints[3 * index : 3 * index + 3], away)
    foot = robot.limbs[index].points(joints)[3]
    assert leg_fk(robot.legs[index], joints) == pytest.approx(foot)
    assert exact_ik(robot.legs[index], *foot) == pytest.approx((*joints, True), abs=1e-7)


@given(pitching, st.tuples(*[st.floats(-0.7, 0.7)] * 2))
def test_a_leg_that_pitches_first_stretches_toward_what_it_cannot_reach(chosen, aside):
    leg = chosen[0].legs[chosen[1]]
    target = np.add(leg.origin, np.multiply((*aside, -1.3), leg.thigh + leg.shin))
    *joints, miss = leg_ik(leg, *target)
    assert math.dist(leg_fk(leg, joints), target) == pytest.approx(miss)
    lower, upper = bounds(leg)
    fit = least_squares(
        lambda q: leg_fk(leg, q) - target, (lower + upper) / 2, bounds=(lower, upper)
    )
    assert miss <= math.sqrt(2 * fit.cost) + 1e-3


@given(legs | pitching.map(lambda c: c[0].legs[c[1]]), st.tuples(*[st.floats()] * 3))
def test_no_target_gives_nan(leg, target):
    *joints, miss = leg_ik(leg, *target)
    assert np.isfinite(joints).all()
    assert miss >= 0
    if not np.isfinite(target).all():
        assert miss == math.inf
        assert not exact_ik(leg, *target)[3]
