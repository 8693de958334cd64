import math

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import Path
from omnidog.action import FollowPath
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from dog_cli.nodes.laps import record_lap
from dog_model.geometry.shapes import SHAPES
from dog_model.path import PlanarPath
from dog_ros.messages import path_message, set_rpy, set_xyz
from dog_stack.headless import follow
from omni_gait.kit import Kit
from omni_gait.shipped import choose_policy
from ros_robot import line, simulated

PATIENT = {"path_follower": {"speed": 0.2}}


def localise(robot, x, y, yaw):
    """Says where odom lies in map."""
    edge = TransformStamped(header=Header(frame_id="map"), child_frame_id="odom")
    set_xyz(edge.transform.translation, (x, y, 0.0))
    set_rpy(edge.transform.rotation, (0.0, 0.0, yaw))
    robot.publish("/tf", message := TFMessage(transforms=[edge]))
    if timer := getattr(robot, "localiser", None):
        timer.cancel()
    robot.localiser = robot.node.every(0.2, lambda: robot.publish("/tf", message))
    robot.pause(0.1)


def test_a_lap_over_ros_is_as_good_as_a_headless_one():
    path = SHAPES["circle-tangent"]()
    with simulated({"sim_driver": {"seed": 1001}}) as robot:
        ros = record_lap(robot, robot.nodes, path).metrics
        kit = Kit.of(robot.node.robot)
    headless = follow(path, kit, choose_policy(kit), "mujoco", 1001).metrics
    # Errors this small differ as much between two runs whose timing differs by a tick.
    assert ros.distance_rmse == pytest.approx(headless.distance_rmse, rel=0.4, abs=0.0015)
    assert ros.angle_rmse == pytest.approx(headless.angle_rmse, rel=0.4, abs=0.007)
    assert math.isfinite(ros.lap_time) and not ros.fallen


def test_it_gives_feedback_and_arrives():
    with simulated(PATIENT) as robot:
        feedback, path = [], path_message(line(1.5).poses, "map")
        outcome = robot.outcome(robot.send(FollowPath, "follow_path", feedback.append, path=path))
        assert (outcome.status, outcome.result.error_code) == (GoalStatus.STATUS_SUCCEEDED, 0)
        assert feedback[0].distance_to_goal > feedback[-1].distance_to_goal
        assert max(each.speed for each in feedback) == pytest.approx(0.2, abs=0.01)
        robot.assert_stands()
        assert robot.pose == pytest.approx((1.5, 0, 0), abs=0.04)


def test_a_goal_is_replaced_and_cancelled_but_not_by_a_bad_one():
    with simulated(PATIENT) as robot:
        first = robot.follow(line(100))
        robot.wait_for_mode("path")
        second = robot.follow(line(-100))
        replaced = robot.outcome(first)
        assert (
            replaced.status == GoalStatus.STATUS_ABORTED and "replaced" in replaced.result.error_msg
        )
        assert robot.outcome(robot.follow(line(1), "moon")).result.error_code == 102
        robot.wait(lambda: robot.pose.x < -0.3, "the way back")
        second.cancel_goal_async()
        assert robot.outcome(second).status == GoalStatus.STATUS_CANCELED
        robot.assert_stands()


def test_a_goal_in_map_is_reached_where_map_lies_even_if_that_changes():
    with simulated({"sim_driver": {"publish_map_tf": False}, **PATIENT}) as robot:
        assert robot.outcome(robot.follow(line(1))).result.error_code == 102
        localise(robot, 10.0, 20.0, math.pi / 2)
        goal = robot.follow(PlanarPath.through([(10.0, 24.0)], [math.pi / 2 + 0.5]))
        robot.wait_for_mode("path")
        localise(robot, 10.05, 20.0, math.pi / 2)
        assert robot.outcome(goal).result.error_msg == ""
        assert robot.pose == pytest.approx((4.0, 0.05, 0.5), abs=0.04)


def test_a_goal_in_the_bodys_frame_stays_where_it_was_given():
    with simulated({"sim_driver": {"start_x": 1.0, "start_yaw": math.pi / 2}}) as robot:
        robot.run(0.2)
        assert robot.outcome(robot.follow(line(0.3), "base_link")).result.error_msg == ""
        assert robot.pose == pytest.approx((1.0, 0.3, math.pi / 2), abs=0.04)


def test_bad_paths_get_a_reason_and_the_robot_keeps_standing():
    with simulated() as robot:
        for path, code, cause in [
            (Path(), 103, "no points"),
            (path_message([(0, 0, 0), (math.nan, 0, 0)], "map"), 103, "point 2"),
            (path_message([(0, 0, math.nan)], "map"), 103, "point 1"),
            (path_message([(1, 0, 0)], "moon"), 102, "'moon'"),
        ]:
            result = robot.outcome(robot.send(FollowPath, "follow_path", path=path)).result
            assert result.error_code == code and cause in result.error_msg
            robot.publish("path", path)
        robot.assert_stands()
        assert math.hypot(*robot.pose) < 0.01


def test_a_robot_that_gets_nowhere_gives_up():
    values = {"trot_gait": {"max_speed": 0.01}, "path_follower": {"patience": 0.5}}
    with simulated(values) as robot:
        assert robot.outcome(robot.follow(line(1))).result.error_code == 105


def test_it_starts_on_a_path_given_as_a_parameter(tmp_path):
    (file := tmp_path / "path.csv").write_text("x,y\n5,5\n5,5.5\n")
    with simulated({"path_follower.start": {"path": str(file)}, **PATIENT}) as robot:
        robot.wait(lambda: math.dist(robot.pose, (5, 5.5, math.pi / 2)) < 0.04, "the path's end")


def test_the_papers_gait_follows_too():
    with simulated({"/**": {"gait": "paper"}}) as robot:
        assert robot.outcome(robot.follow(line(0.3))).result.error_msg == ""
        robot.assert_stands()


def test_a_long_goal_is_followed():
    dense = path_message(np.outer(np.linspace(0, 0.3, 20_000), (1, 0, 0)), "map")
    with simulated() as robot:
        goal = robot.send(FollowPath, "follow_path", path=dense)
        assert robot.outcome(goal).result.error_msg == ""
        assert robot.pose.x == pytest.approx(0.3, abs=0.03)
