import numpy as np
import pytest
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from dog_model.robot import load_robot
from dog_model.servos.stage import holding_command
from dog_model.state import GRAVITY, TICK, UNKNOWN, ZERO, RobotState
from dog_sense.estimator import Estimator
from dog_stack.setup.blind import Obstacle
from robots import A1
from sensed import FLAT, replay, robot, walk


@pytest.mark.parametrize(
    ("kind", "obstacle"),
    [
        (("pwm", "imu"), FLAT),
        (("sts3215", "encoders"), FLAT),
        (("sts3215", "encoders"), Obstacle("step", 0.1)),
        (("littledog", "encoders"), Obstacle("step", 0.1)),
    ],
)
def test_contacts_are_found_without_foot_sensors(kind, obstacle):
    samples = walk(kind[0], obstacle, seconds=3.0)
    found = np.array([state.contacts for state in replay(robot(*kind), samples)])
    true = np.array([sample.truth.contacts for sample in samples])
    assert (found & ~maximum_filter1d(true, 5, axis=0)).mean() < 0.04
    assert (~found & minimum_filter1d(true, 5, axis=0)).mean() < 0.06


def test_predicted_joints_are_far_nearer_the_truth_than_the_commands_are():
    samples = walk("pwm")
    true = np.array([sample.raw.joints for sample in samples])
    predicted = [state.joints for state in replay(robot("pwm", "imu"), samples)]
    assert np.std(true - predicted) < 0.5 * np.std(true - [sample.command for sample in samples])


def test_a_soft_leg_that_is_not_deflected_bears_nothing():
    model = load_robot(A1, "unitree").with_sensors("encoders")
    estimator, joints = Estimator(model), np.array(model.standing_joints)
    command = np.array(holding_command(model, joints))
    command[:3] = joints[:3]
    for tick in range(50):
        seen = joints + 1e-6 * tick
        raw = RobotState(tick * TICK, *[UNKNOWN] * 3, ZERO, (0, 0, GRAVITY), seen, [], [])
        if estimator.state:  # As after a walk that has shown the model to be good.
            estimator._fusion._odometry.feeling._boxes[-1]["variances"] = 0.01**2
        state = estimator.step(raw, command)
    assert list(state.contacts) == [False, True, True, True]


def test_predicted_joints_stay_near_their_commands_however_the_robot_is_handled():
    model = robot("pwm", "imu")
    estimator, command = Estimator(model), model.standing_joints
    for tick in range(200):
        raw = RobotState(tick * TICK, *[UNKNOWN] * 3, ZERO, (0, 0, 8 * GRAVITY), [], [], [])
        state = estimator.step(raw, command)
    assert state.joints == pytest.approx(command, abs=0.25)
