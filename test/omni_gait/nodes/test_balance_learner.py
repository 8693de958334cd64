import math

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from omnidog.action import Adapt, LearnBalance
from omnidog.srv import FitPolicy

from ros_robot import line, simulated, twist

WORLD = {"sim_driver": {"seed": 1001}}


def test_adapting_stays_in_its_square_and_survives_a_restart():
    with simulated(WORLD) as robot:
        server, places, feedback = robot.nodes["policy_server"], [], []
        robot.nodes["sim_driver"].watchers.append(lambda truth: places.append(truth.position[:2]))
        shipped = server.policy.coefficients
        result = robot.outcome(robot.send(Adapt, "adapt", feedback.append, duration=20.0)).result
        assert result.error_msg == "" and result.samples >= 3 and result.robot_seconds <= 20
        assert feedback[0].progress < feedback[-1].progress and np.abs(places).max() < 0.75
        robot.assert_stands()
        adapted = robot.nodes["trot_gait"].gait.policy.coefficients
        assert (adapted == server.policy.coefficients).all() and (adapted != shipped).any()
        assert robot.nodes["trot_gait"].gait.correction == (0, 0)
        warp = server.policy.warp
        assert robot.nodes["trot_gait"].gait.status.warp == warp != 0
    with simulated(WORLD) as robot:
        assert robot.nodes["policy_server"].policy.warp == warp
        assert (robot.nodes["policy_server"].policy.coefficients == adapted).all()
    with simulated({"sim_driver": {"seed": 1002}}) as robot:
        assert (robot.nodes["policy_server"].policy.coefficients == shipped).all()


def test_a_cancelled_or_bad_goal_keeps_the_policy():
    with simulated(WORLD) as robot:
        before = robot.nodes["policy_server"].policy
        for duration in (1.0, math.nan, -5.0):
            assert (
                robot.outcome(robot.send(Adapt, "adapt", duration=duration)).result.error_code
                == 103
            )
        goal = robot.send(LearnBalance, "learn_balance", velocity=twist(math.inf))
        assert robot.outcome(goal).result.error_code == 103
        goal = robot.send(Adapt, "adapt", duration=600.0)
        robot.wait_for_mode("learn")
        goal.cancel_goal_async()
        assert robot.outcome(goal).status == GoalStatus.STATUS_CANCELED
        robot.assert_stands()
        assert robot.nodes["policy_server"].policy is before


def test_one_manoeuvre_becomes_a_sample_that_the_server_can_fit():
    with simulated(WORLD) as robot:
        result = robot.outcome(
            robot.send(LearnBalance, "learn_balance", velocity=twist(0.2))
        ).result
        assert result.converged and result.sample.manoeuvre == pytest.approx([0.2, 0, 0])
        assert robot.call(FitPolicy, "fit_policy").samples == 1


@pytest.mark.parametrize("frozen", [False, True])
def test_it_learns_on_ordinary_paths_unless_frozen(frozen):
    with simulated(WORLD | {"balance_learner.online": {"frozen": frozen}}) as robot:
        robot.outcome(robot.follow(line(1.0)))
        assert (robot.nodes["trot_gait"].gait.correction == (0, 0)) == frozen
