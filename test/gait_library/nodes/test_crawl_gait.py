import math
from dataclasses import replace

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import TransformStamped, Twist
from nav2_msgs.action import FollowPath
from omnidog import msg
from omnidog.action import WalkFootsteps
from omnidog.srv import PlanFootsteps
from std_msgs.msg import String
from std_srvs.srv import SetBool
from tf2_msgs.msg import TFMessage

from dog_model.height_map import HeightMap
from dog_model.path import PlanarPath
from dog_model.state import Pose2D
from dog_ros.messages import path_message, pose_message, set_rpy, set_xyz, terrain_message
from dog_ros.qos import LATCHED
from gait_library.walking.crawl import Crawl
from rough_ground import GOAL, START, lopsided_map, robot_on_terrain


def walk(client, goal=GOAL, frame="map", on_feedback=None, **more):
    return client.send(
        WalkFootsteps, "walk_footsteps", on_feedback, goal=pose_message(goal, frame), **more
    )


def under_way(client, nodes, steps=2, goal=GOAL):
    handle = walk(client, goal)
    client.wait(
        lambda: (
            client.mode == "crawl"
            and nodes["crawl_gait"].navigator.crawl.steps_done in (steps, steps + 1)
        ),
        "steps",
    )
    return handle


def assert_at(nodes, goal):
    truth = nodes["sim_driver"].plant.truth()
    assert not truth.fallen and math.dist(truth.position[:2], goal[:2]) < 0.03


def assert_arrives(client, nodes, handle, goal=GOAL):
    outcome = client.outcome(handle)
    assert outcome.status == GoalStatus.STATUS_SUCCEEDED, outcome.result
    assert_at(nodes, goal)
    return outcome.result


def test_a_goal_pose_is_planned_and_walked_and_the_trot_hands_over_both_ways(tmp_path):
    with robot_on_terrain(tmp_path, engine="pybullet", seed=1001) as (client, nodes):
        modes = client.record(String, "mode", LATCHED)
        client.wait(lambda: modes, "the mode")
        client.follow(PlanarPath.through([START[:2], (1.3, -0.45)], [0, 0]))
        client.wait(lambda: nodes["sim_driver"].plant.truth().position[1] > -0.68, "the trot")
        client.publish("goal_pose", pose_message(GOAL, "map"))
        client.wait_for_mode("crawl")
        client.wait(lambda: client.mode == "idle", "the crawl", 60)
        assert_at(nodes, GOAL)
        client.outcome(client.follow(PlanarPath.through([GOAL[:2], (1.95, -0.6)], [0.2, 0.2])))
        assert_at(nodes, (1.95, -0.6))
        seen = " ".join(mode.data for mode in modes if mode.data != "idle")
        assert "path stopping crawl" in seen and "stopped" not in seen


@pytest.mark.parametrize("with_body", [True, False])
def test_given_steps_are_walked_with_feedback(tmp_path, with_body):
    with robot_on_terrain(tmp_path, seed=1002) as (client, nodes):
        plan = client.call(PlanFootsteps, "plan_footsteps", goal=pose_message(GOAL, "map"))
        feedback, body = [], plan.body if with_body else msg.BodyPlan()
        handle = client.send(
            WalkFootsteps, "walk_footsteps", feedback.append, steps=plan.steps, body=body
        )
        replans = assert_arrives(client, nodes, handle).replans
        totals = [each.steps_done + each.steps_left for each in feedback]
        assert totals[0] == len(plan.steps) and len(set(totals)) <= 1 + 2 * replans
        assert feedback[-1].steps_done > feedback[0].steps_done

        again = client.outcome(
            client.send(WalkFootsteps, "walk_footsteps", steps=plan.steps, body=body)
        )
        assert again.result.error_code == 103 and "not valid" in again.result.error_msg


def test_bad_goals_leave_the_walk_alone_and_a_sound_one_replaces_it(tmp_path):
    with robot_on_terrain(tmp_path, real_time_factor=2.0) as (client, nodes):
        first = under_way(client, nodes)
        for goal, code in [
            ({"goal": (9, 0, 0)}, 103),
            ({"frame": "moon"}, 102),
            ({"planner": "best"}, 103),
            ({"steps": [msg.Footstep(foot="tail")]}, 103),
        ]:
            assert client.outcome(walk(client, **goal)).result.error_code == code
        assert client.mode == "crawl"
        assert_arrives(client, nodes, walk(client, (1.3, -0.6, 0)), (1.3, -0.6))
        assert "replaced" in client.outcome(first).result.error_msg


def test_after_a_cancel_it_stands_and_the_trot_can_take_over(tmp_path):
    with robot_on_terrain(tmp_path, engine="pybullet") as (client, nodes):
        handle = under_way(client, nodes, goal=(1.25, -0.45, 0))
        handle.cancel_goal_async()
        assert client.outcome(handle).status == GoalStatus.STATUS_CANCELED
        client.wait_for_mode("idle")
        assert nodes["crawl_gait"].navigator.crawl.steps_done <= 9
        under_way(client, nodes, 1, (1.25, -0.45, 0))
        back = Twist()
        back.linear.x = -0.05
        client.wait(
            lambda: client.publish("cmd_vel", back) or client.mode == "velocity", "the trot"
        )
        client.wait_for_mode("idle")
        assert not nodes["sim_driver"].plant.truth().fallen


def test_a_stop_ends_the_walk_and_its_release_resumes_nothing(tmp_path):
    with robot_on_terrain(tmp_path) as (client, nodes):
        handle, plant = under_way(client, nodes), nodes["sim_driver"].plant
        client.call(SetBool, "estop", data=True)
        assert client.outcome(handle).result.error_code == 106
        client.pause(0.2)
        frozen = plant.truth().joints
        client.call(SetBool, "estop", data=False)
        client.wait_for_mode("idle")
        client.pause(0.3)
        assert plant.truth().joints == pytest.approx(frozen, abs=0.05)
        assert_arrives(client, nodes, walk(client))


def test_it_asks_for_new_plans_when_it_strays_and_gives_up_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(Crawl, "_has_strayed", lambda *_: True)
    with robot_on_terrain(tmp_path, seed=1003) as (client, nodes):
        client.set_parameters("crawl_gait", {"max_replans": 1})
        outcome = client.outcome(walk(client))
        assert outcome.result.error_code == 105 and "strayed 2 times" in outcome.result.error_msg
        assert outcome.result.replans == 1
        client.set_parameters("crawl_gait", {"max_replans": 50})
        feedback = []
        handle = walk(client, on_feedback=feedback.append)
        client.wait(lambda: feedback and feedback[-1].replans, "a new plan")
        monkeypatch.setattr(Crawl, "_has_strayed", lambda *_: False)
        assert assert_arrives(client, nodes, handle).replans > 0


@pytest.mark.parametrize("thickness", [0.005, 0.04])
def test_it_stops_short_of_a_wall_that_a_new_map_shows(tmp_path, thickness):
    with robot_on_terrain(tmp_path, start_x=1.17, real_time_factor=1.0) as (client, nodes):
        publisher = client.node.create_publisher(msg.HeightMap, "terrain", LATCHED)
        handle = walk(client, (2.0, -0.6, 0))
        client.wait(lambda: nodes["crawl_gait"].navigator.stepping, "the plan")
        publisher.publish(terrain_message(lopsided_map(wall=thickness), "map"))
        assert "no plan" in client.outcome(handle).result.error_msg
        assert nodes["sim_driver"].plant.truth().position[0] < 1.5


def test_a_map_whose_frame_is_turned_and_raised_against_odom(tmp_path):
    with robot_on_terrain(tmp_path) as (client, nodes):
        link = TransformStamped(child_frame_id="map")
        link.header.frame_id = "site"
        set_xyz(link.transform.translation, (10.0, 20.0, 0.5))
        set_rpy(link.transform.rotation, (0.0, 0.0, math.pi / 2))
        client.node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(
            TFMessage(transforms=[link])
        )
        turned = HeightMap(np.rot90(lopsided_map().heights, -1) + 0.5, (10.3, 21.0), (0.004, 0.005))
        client.node.create_publisher(msg.HeightMap, "terrain", LATCHED).publish(
            terrain_message(turned, "site")
        )
        client.pause(0.5)
        goal = Pose2D(10 - GOAL.y, 20 + GOAL.x, GOAL.yaw + math.pi / 2)
        assert_arrives(client, nodes, walk(client, goal, "site"))


def test_without_the_server_a_goal_fails_and_the_robot_stands(tmp_path):
    with robot_on_terrain(tmp_path, values={"footstep_server.library": {"learn": False}}) as (
        client,
        nodes,
    ):
        assert client.call(PlanFootsteps, "plan_footsteps", goal=pose_message(START, "map")).success
        client.process.remove(nodes["footstep_server"])
        assert "footstep_server is not running" in client.outcome(walk(client)).result.error_msg
        assert_at(nodes, START)


@pytest.mark.parametrize("speed", [-0.6, 0.6])
def test_the_trot_stops_short_of_the_edge_and_of_steep_ground(tmp_path, speed):
    wary = {"crawl_gait.trot_guard": {"max_slope": 0.06}}
    with robot_on_terrain(tmp_path, values=wary, start_x=1.25, engine="pybullet", seed=1004) as (
        client,
        nodes,
    ):
        vetoes, twist = client.record(String, "trot_veto", LATCHED), Twist()
        client.wait(lambda: vetoes, "the guard")
        twist.linear.x = speed
        for mode in ("velocity", "idle"):
            client.wait(lambda m=mode: client.publish("cmd_vel", twist) or client.mode == m, mode)
        truth = nodes["sim_driver"].plant.truth()
        assert not truth.fallen and 1.11 < truth.position[0] < 1.5
        assert_arrives(client, nodes, walk(client, START), START)


def test_a_mappers_noise_is_not_taken_for_changing_ground(tmp_path):
    with robot_on_terrain(tmp_path, real_time_factor=2.0) as (client, nodes):
        publisher = client.node.create_publisher(msg.HeightMap, "terrain", LATCHED)
        handle, clean = under_way(client, nodes, 1), lopsided_map()
        noise = np.random.default_rng(1).normal(0.0, 0.004, clean.heights.shape)
        publisher.publish(terrain_message(replace(clean, heights=clean.heights + noise), "map"))
        assert assert_arrives(client, nodes, handle).replans == 0


def test_by_camera_it_walks_to_a_goal_that_it_has_not_seen(tmp_path):
    with robot_on_terrain(tmp_path, map_source="camera", real_time_factor=1.0) as (client, nodes):
        client.wait(lambda: nodes["crawl_gait"]._guard.terrain, "the first map", 60)
        assert_arrives(client, nodes, walk(client, (2.1, -0.55, 0)), (2.1, -0.55))


def test_a_path_over_ground_that_the_trot_is_kept_off_is_crawled(tmp_path):
    wary = {"crawl_gait.trot_guard": {"max_slope": 0.06}}
    with robot_on_terrain(tmp_path, values=wary, start_x=1.2) as (client, nodes):
        modes, path = client.record(String, "mode", LATCHED), [(1.2, START.y), (1.95, START.y)]
        assert_arrives(client, nodes, client.follow(PlanarPath.through(path)), path[-1])
        assert "path stopping crawl" in " ".join(m.data for m in modes if m.data != "idle")
        handle = client.follow(PlanarPath.through(path[::-1], [0, 0]))
        client.wait_for_mode("crawl")
        handle.cancel_goal_async()
        client.wait_for_mode("idle")
        assert nodes["sim_driver"].plant.truth().position[0] > 1.4


def test_nav2s_renewed_plans_do_not_stop_a_path_that_is_being_crawled(tmp_path):
    values = {
        "crawl_gait.trot_guard": {"max_slope": 0.06},
        "path_follower.nav2": {"server": "active"},
    }
    with robot_on_terrain(tmp_path, values=values, start_x=1.2) as (client, nodes):
        modes, plant = client.record(String, "mode", LATCHED), nodes["sim_driver"].plant

        def renew():
            path = PlanarPath.through([plant.truth().position[:2], (1.95, START.y)], [0, 0])
            return client.send(FollowPath, "follow_path", path=path_message(path.poses, "map"))

        renew()
        client.wait_for_mode("crawl")
        for x in (1.45, 1.55, 1.65):
            client.wait(lambda x=x: plant.truth().position[0] > x, "the crawl", 60)
            handle = renew()
        assert client.outcome(handle).status == GoalStatus.STATUS_SUCCEEDED
        assert_at(nodes, (1.95, START.y))
        assert [mode.data for mode in modes].count("crawl") == 1
