import math

import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import PoseStamped
from omnidog.action import Adapt
from std_msgs.msg import String
from std_srvs.srv import Trigger

from dog_ros.messages import pose_message
from dog_ros.node import DogNode
from dog_ros.qos import RELIABLE
from dog_stack.nodes.supervisor import Supervisor
from ros_robot import line, simulated, twist


def test_a_goal_from_rviz_is_trotted_to():
    with simulated() as robot:
        robot.publish("goal_pose", pose_message((0.3, -0.2, 1.0), "map"))
        robot.wait(lambda: math.dist(robot.pose, (0.3, -0.2, 1.0)) < 0.04, "the goal")
        robot.assert_stands()


def test_the_robot_is_handed_over_through_standing():
    with simulated({"trot_gait.cmd_vel": {"timeout": 5.0}}) as robot:
        modes = robot.record(String, "mode", RELIABLE)
        path = robot.follow(line(100))
        robot.wait(lambda: robot.pose.x > 0.3, "a walk")
        learning = robot.send(Adapt, "adapt", duration=600.0)
        assert "taken over for learn" in robot.outcome(path).result.error_msg
        robot.wait(
            lambda: robot.mode == "learn" and not robot.nodes["sim_driver"].gate.still, "steps"
        )
        robot.publish("cmd_vel", twist(0.1))
        assert robot.outcome(learning).result.error_code == 106
        robot.wait_for_mode("velocity")
        assert [mode.data for mode in modes] == [
            "path",
            "stopping",
            "learn",
            "stopping",
            "velocity",
        ]


@pytest.mark.parametrize("action", ["follow_path", "adapt"])
def test_a_stop_aborts_the_action_and_refuses_the_next(action):
    with simulated() as robot:
        goal = (
            robot.send(Adapt, action, duration=600.0)
            if action == "adapt"
            else robot.follow(line(100))
        )
        robot.wait(lambda: math.hypot(*robot.pose) > 0.2, "a walk")
        robot.estop(True)
        for outcome in (robot.outcome(goal), robot.outcome(robot.follow(line(1)))):
            assert outcome.status == GoalStatus.STATUS_ABORTED
            assert outcome.result.error_msg == "the robot is stopped: estop"
        robot.estop(False)
        robot.assert_stands()
        assert robot.outcome(robot.follow(line(0.1))).result.error_msg == ""


def test_a_seated_robot_walks_only_after_standing_up():
    with simulated() as robot:
        assert robot.call(Trigger, "sit").success
        robot.wait_for_mode("seated")
        assert "call stand" in robot.outcome(robot.follow(line(0.2))).result.error_msg
        assert robot.call(Trigger, "stand").success
        assert robot.outcome(robot.follow(line(0.2))).result.error_msg == ""


@pytest.mark.parametrize("node", ["supervisor", "path_follower", "trot_gait"])
def test_a_node_that_dies_in_mid_stride_leaves_the_robot_at_rest(node):
    with simulated() as robot:
        robot.follow(line(1000))
        robot.wait(lambda: robot.pose.x > 0.5, "a walk")
        robot.process.remove(robot.nodes[node])
        if node == "supervisor":
            robot.process.add(Supervisor)
        gate = robot.nodes["sim_driver"].gate
        robot.wait(lambda: gate.still, "the robot to rest")
        assert not robot.plant.truth().fallen
        assert ("ceased" in gate.reason) == (node == "trot_gait")


def test_a_goal_from_rviz_is_left_to_a_navigator():
    with simulated() as robot:
        navigator = robot.process.add(lambda **options: DogNode("bt_navigator", **options))
        goals = []
        navigator.create_subscription(PoseStamped, "goal_pose", goals.append, RELIABLE)
        robot.publish("goal_pose", pose_message((0.3, 0.0, 0.0), "map"))
        robot.wait(lambda: goals, "the goal")
        robot.run(2.0)
        assert abs(robot.pose.x) < 0.01
