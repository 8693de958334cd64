import math

import numpy as np
import pytest
from geometry_msgs.msg import Pose, TwistStamped
from omnidog import msg

from dog_ros.messages import set_rpy
from dog_ros.qos import LATCHED
from robots import A1
from ros_robot import simulated, twist


def test_it_obeys_cmd_vel_and_stands_half_a_second_after_the_last():
    with simulated() as robot:
        robot.assert_stands()
        robot.drive(2.0, 0.2)
        assert robot.mode == "velocity" and robot.pose == pytest.approx((0.37, 0, 0), abs=0.08)
        speeds = []
        robot.run(1.0, lambda: speeds.append(robot.nodes["trot_gait"].gait.status.velocity.x))
        assert speeds.count(0.2) == pytest.approx(50, abs=2)
        robot.assert_stands()


def test_cmd_vel_may_be_stamped():
    with simulated({"trot_gait.cmd_vel": {"stamped": True}}) as robot:
        robot.publish("cmd_vel", TwistStamped(twist=twist(yaw=1.0)))
        robot.wait(lambda: robot.pose.yaw > 0.3, "a turn")


def test_nonsense_leaves_it_standing():
    with simulated() as robot:
        robot.drive(0.5, math.nan)
        robot.node.create_publisher(msg.Policy, "policy", LATCHED).publish(
            msg.Policy(gait="default", coefficients=[math.nan] * 4)
        )
        robot.assert_stands()
        assert math.hypot(*robot.pose) < 0.01


def test_settings_change_in_mid_stride_without_a_jolt():
    with simulated(
        {"sim_driver": {"real_time_factor": 4.0}, "trot_gait.cmd_vel": {"timeout": 5.0}}
    ) as robot:
        tilts = []
        robot.nodes["sim_driver"].watchers.append(lambda truth: tilts.append(truth.rpy[:2]))
        robot.drive(1.0, 0.25)
        robot.set_parameters("trot_gait", {"period": 0.22, "lift": 0.025, "rise": -0.028})
        robot.drive(2.0, 0.25)
        assert robot.mode == "velocity" and np.abs(tilts).max() < 0.2


def test_a_stream_that_outlasts_a_stop_does_not_move_it_again():
    with simulated({"trot_gait.cmd_vel": {"timeout": 2.0}}) as robot:
        robot.drive(0.5, 0.2)
        robot.nodes["sim_driver"].watchers.insert(
            0, lambda _: robot._endpoints["cmd_vel"].publish(twist(0.2))
        )
        robot.estop(True)
        robot.wait_for_mode("stopped")
        robot.estop(False)
        robot.assert_stands()
        robot.publish("cmd_vel", twist())
        robot.wait_for_mode("velocity")


def test_a_body_pose_is_taken_up_on_soft_servos_and_a_stop_undoes_it():
    with simulated({"/**": {"actuator": "sts3215"}}) as robot:
        pose = Pose()
        set_rpy(pose.orientation, (0.0, 0.15, 0.0))
        robot.publish("body_pose", pose)
        robot.wait(lambda: robot.plant.truth().rpy[1] > 0.12, "the pitch")
        robot.estop(True)
        robot.wait_for_mode("stopped")
        robot.run(1.0)
        robot.estop(False)
        robot.wait(lambda: abs(robot.plant.truth().rpy[1]) < 0.02, "a level body")


def test_an_estop_at_a_run_lets_the_gait_brake():
    values = {
        "/**": {"robot": str(A1), "actuator": "unitree"},
        "trot_gait.cmd_vel": {"timeout": 5.0},
    }
    with simulated(values) as robot:
        driver, tilts, braking = robot.nodes["sim_driver"], [], []
        robot.drive(2.0, 1.8)
        driver.watchers.append(lambda truth: tilts.append(truth.rpy[:2]))
        driver.watchers.append(lambda _: braking.append(driver.gate.braking))
        robot.estop(True)
        robot.run(2.5)
        assert sum(braking) > 20 and not braking[-1] and np.abs(tilts).max() < 0.5
        assert robot.estop(False).success
        robot.assert_stands()
