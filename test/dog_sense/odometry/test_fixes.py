import math
from dataclasses import replace

import numpy as np
import pytest

from dog_model.state import Fix, rotate
from dog_sense.estimator import Estimator
from sensed import errors, replay, robot, walk

ROBOT = robot(localiser=True)


def samples():
    """With a gyro that is far more biased than the estimator is told."""
    return [
        each._replace(raw=replace(each.raw, gyro=tuple(np.add(each.raw.gyro, (0, 0, 0.006)))))
        for each in walk(seconds=8.0, turn=0.3)
    ]


def localiser(period=10, lag=10, moved=lambda tick: (0.0, 0.0, 0.0), planar=True):
    """Its frame is turned and shifted by `moved`."""
    truths = [each.truth for each in walk(seconds=8.0, turn=0.3)]

    def fix(tick):
        taken = max(0, (tick - lag) // period * period)
        (x, y, z), (roll, pitch, yaw) = truths[taken].position, truths[taken].rpy
        shift_x, shift_y, turn = moved(taken)
        x, y = rotate(x, y, turn)
        return Fix(
            truths[taken].time, (x + shift_x, y + shift_y, z), (roll, pitch, yaw + turn), planar
        )

    return fix


def test_without_fixes_that_gyro_leads_it_astray():
    assert math.hypot(*errors(replay(robot(), samples()), samples())[-1, :2]) > 0.02


@pytest.mark.parametrize(("period", "lag"), [(1, 0), (10, 10), (10, 100), (100, 30)])
def test_fixes_at_any_rate_and_lag_hold_the_pose(period, lag):
    states = replay(ROBOT, samples(), localiser(period, lag))
    assert math.hypot(*errors(states, samples())[-1, :2]) < 0.016


def test_a_full_pose_sets_the_height_too():
    fix = localiser(planar=False)

    def upstairs(tick):
        return fix(tick)._replace(position=tuple(np.add(fix(tick).position, (0, 0, 0.5))))

    assert errors(replay(ROBOT, samples(), upstairs), samples())[-1, 2] == pytest.approx(
        0.5, abs=0.005
    )


def test_a_few_wild_fixes_are_ignored():
    wild = localiser(moved=lambda tick: (1.0 * (300 <= tick < 350), 0.0, 0.0))
    assert abs(errors(replay(ROBOT, samples(), wild), samples())[:, :2]).max() < 0.012


def test_a_jump_that_lasts_is_followed_without_a_leap():
    fix = localiser(moved=lambda tick: (1.0, -0.5, 0.8) if tick >= 300 else (0.0, 0.0, 0.0))
    states = replay(ROBOT, samples(), fix)
    steps = np.diff([state.pose for state in states], axis=0)
    assert (
        np.hypot(*steps[:, :2].T).max() < 0.03 and abs(steps[:, 2] % math.tau - math.pi).min() > 3.1
    )
    then = fix(len(states) - 1)
    state = next(state for state in states if state.time == then.time)
    assert state.position[:2] == pytest.approx(then.position[:2], abs=0.015)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda fix: None, "is silent"),
        (lambda fix: fix._replace(time=fix.time - 1e9), "stamps its poses 1e+09 s ago"),
        (lambda fix: fix._replace(position=(math.nan, 0, 0)), "gives no numbers"),
    ],
)
def test_it_walks_on_through_a_loss_less_and_less_sure_and_names_the_cause(spoil, cause):
    fix, estimator = localiser(), Estimator(ROBOT)
    states = replay(ROBOT, samples(), lambda t: spoil(fix(t)) if t > 400 else fix(t), estimator)
    assert cause in estimator.localiser_fault
    assert math.hypot(*errors(states, samples())[-1, :2]) < 0.03
    assert states[-1].covariances.pose[0, 0] > 4 * states[400].covariances.pose[0, 0]
