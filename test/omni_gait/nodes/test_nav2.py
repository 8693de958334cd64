import json
import math
import pathlib
import sys
from functools import partial

import pytest
from action_msgs.msg import GoalStatus
from bond.msg import Status
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState
from nav2_msgs.action import FollowPath
from nav2_msgs.srv import ClearEntireCostmap
from nav_msgs.msg import Path
from rclpy.task import Future

from dog_cli.bench.trot.grid_plans import grid_plan
from dog_model.state import wrap_angle
from dog_ros.messages import path_message
from ros_robot import line, simulated

OFFICIAL_HASHES = {
    "nav2_msgs/action/FollowPath": (
        "9d95513552fb578cfb933d7e0160273911269cbdf4b348f1acb87d8a903b13cf"
    ),
    "nav2_msgs/srv/ClearEntireCostmap": (
        "553f54f9cadab44553fdf5627433fcb6701f71c1fc2eb55a7b4a004fdeeab952"
    ),
    "bond/msg/Status": ("87eaccffa254ffffadc0b61600452e8251740f06c25659a2dbda4927fdb1f70a"),
}
"""As the generator gives them for Nav2's own files, in Jazzy and Kilted alike."""


def standing_in(server="active"):
    return simulated({"path_follower.nav2": {"server": server}})


def send(robot, path):
    return robot.send(FollowPath, "follow_path", path=path_message(path.poses, "map"))


def change(robot, transition):
    request = {"transition": Transition(id=getattr(Transition, f"TRANSITION_{transition}"))}
    assert robot.call(ChangeState, "controller_server/change_state", **request).success
    return robot.call(GetState, "controller_server/get_state").current_state.label


@pytest.mark.parametrize("name", OFFICIAL_HASHES)
def test_the_types_have_the_official_hashes(name):
    package, _, file = name.partition("/")
    hashes = json.loads(pathlib.Path(sys.prefix, "share", package, f"{file}.json").read_text())
    assert hashes["type_hashes"][0] == {
        "type_name": name,
        "hash_string": f"RIHS01_{OFFICIAL_HASHES[name]}",
    }


def test_a_trip_with_a_new_plan_every_second_takes_little_longer_than_a_straight_one():
    def seconds(robot, plan, period=math.inf):
        began, results = robot.plant.truth().time, []
        while not (results and results[-1].done()):
            results.append(send(robot, plan(robot.pose)).get_result_async())
            due = robot.plant.truth().time + period
            robot.wait(
                lambda due=due: results[-1].done() or robot.plant.truth().time > due, "1 s", 60
            )
            assert len(results) < 20
        assert results[-1].result().status == GoalStatus.STATUS_SUCCEEDED
        return robot.plant.truth().time - began

    values = {"path_follower.nav2": {"server": "active"}, "sim_driver": {"real_time_factor": 3.0}}
    goal = (0.4, 1.2, 0.0)
    with simulated(values) as robot:
        straight = seconds(robot, lambda _: line(2.0))
        yaws = []
        robot.nodes["sim_driver"].watchers.append(lambda truth: yaws.append(truth.pose))
        trip = seconds(robot, partial(grid_plan, goal=goal, diagonals=False), 1.0)
        turn_rate = robot.nodes["path_follower"].get_parameter("turn_rate").value
        assert trip <= 1.3 * straight + 2 * 2.5 / turn_rate + 1.0
        assert robot.pose == pytest.approx(goal, abs=0.05)
        midway = [yaw for x, _, yaw in yaws if 0.8 < x < 1.5]
        assert max(abs(wrap_angle(yaw - 2.5)) for yaw in midway) < 0.3


def test_a_goal_that_is_ready_only_after_a_newer_one_does_not_replace_it(monkeypatch):
    with standing_in() as robot:
        node = robot.nodes["path_follower"]
        run, held = node._background.run, [delay := Future(executor=node.executor)]

        async def slow_at_first(work):
            if held:
                await held.pop()
            return await run(work)

        monkeypatch.setattr(node._background, "run", slow_at_first)
        older, newer = send(robot, line(-1000)), send(robot, line(1000))
        robot.wait_for_mode("path")
        delay.set_result(None)
        assert "replaced" in robot.outcome(older, 20).result.error_msg
        assert newer.status != GoalStatus.STATUS_ABORTED and robot.mode == "path"


def test_it_serves_only_while_active_and_keeps_a_bond():
    with standing_in("managed") as robot:
        bonds = robot.record(Status, "bond")
        assert "not active" in robot.outcome(send(robot, line(1))).result.error_msg
        assert (change(robot, "CONFIGURE"), change(robot, "ACTIVATE")) == ("inactive", "active")
        robot.call(ClearEntireCostmap, "local_costmap/clear_entirely_local_costmap")
        goal = send(robot, line(1000))
        robot.wait(lambda: robot.mode == "path" and len(bonds) > 2, "heartbeats")
        assert (bonds[-1].id, bonds[-1].active) == ("controller_server", True)
        assert change(robot, "DEACTIVATE") == "inactive"
        assert robot.outcome(goal).result.error_code == FollowPath.Result.NO_VALID_CONTROL
        robot.assert_stands()
        assert not bonds[-1].active


def test_when_the_newest_goal_fails_the_one_before_does_not_run_on():
    with standing_in() as robot:
        first = robot.follow(line(1000))
        robot.wait_for_mode("path")
        empty = robot.send(FollowPath, "follow_path", path=Path())
        assert robot.outcome(empty).result.error_code == FollowPath.Result.INVALID_PATH
        assert robot.outcome(first).status == GoalStatus.STATUS_ABORTED
        robot.assert_stands()
