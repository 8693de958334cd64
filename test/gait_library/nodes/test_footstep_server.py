import math
import threading

import numpy as np
import pytest
from geometry_msgs.msg import PoseStamped
from omnidog import msg
from omnidog.srv import PlanFootsteps, RecordFootsteps
from PIL import Image
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import JointState
from visualization_msgs.msg import Marker, MarkerArray

from dog_model.geometry.rotations import rpy_matrix
from dog_model.robot import load_robot
from dog_model.state import LEGS
from dog_ros.messages import path_message, pose_message, terrain_message, xyz
from dog_ros.qos import LATCHED
from gait_library.nodes.footstep_server import MAX_WAITING
from gait_library.nodes.markers import TILES
from gait_library.planner import Planner
from rough_ground import GOAL, START, lopsided_height, lopsided_map, robot_on_terrain


def plan(client, goal=GOAL, frame="map", **request):
    return client.call(PlanFootsteps, "plan_footsteps", goal=pose_message(goal, frame), **request)


def last_feet(answer):
    return np.array(list({step.foot: xyz(step.position) for step in answer.steps}.values()))


def assert_on_the_ground(points, tolerance):
    x, y, z = np.array(points).T
    assert z == pytest.approx(lopsided_height(x, y), abs=tolerance)


@pytest.mark.parametrize("engine", ["pybullet", "mujoco"])
def test_file_planner_markers_and_engine_agree_on_a_lopsided_map(tmp_path, engine):
    pixels = np.nan_to_num(lopsided_map().heights[::-1] / 0.2 * 65535).round().astype(np.uint16)
    Image.fromarray(pixels).save(tmp_path / "map.png")
    (tmp_path / "map.yaml").write_text(
        "{resolution: 0.005, resolution_y: 0.004, origin: [1, -1], max_height: 0.2, unknown: 0}"
    )
    with robot_on_terrain(tmp_path, tmp_path / "map.png", engine=engine, start_x=1.6) as (
        client,
        nodes,
    ):
        robot, truth = load_robot(), nodes["sim_driver"].plant.truth()
        feet = np.array(robot.feet(truth.joints)) @ rpy_matrix(*truth.rpy).T + truth.position
        assert_on_the_ground(feet - (0, 0, robot.foot_radius), 0.0015)

        answer = plan(client)
        assert answer.success, answer.message
        assert_on_the_ground([xyz(step.position) for step in answer.steps], 1e-4)
        assert "no steppable ground" in plan(client, (2.27, -0.88, 0)).message
        assert plan(client, (2.2, -0.5, 0)).success
        assert plan(client).steps

        latched = QoSProfile(depth=TILES, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        tiles = client.record(Marker, "terrain_markers", latched)
        drawings = client.record(MarkerArray, "footstep_markers", LATCHED)
        client.wait(lambda: drawings and len(tiles) == TILES, "the markers")
    corners = np.array([xyz(point) for tile in tiles for point in tile.points])
    assert_on_the_ground(corners, 1e-4)
    assert corners[:, :2].min(axis=0) == pytest.approx((1.0, -1.0))
    assert corners[:, :2].max(axis=0) == pytest.approx((2.4, -0.3), abs=0.01)
    assert not ((corners[:, 0] > 2.16) & (corners[:, 1] < -0.76)).any()
    dots = {marker.ns: [xyz(point) for point in marker.points] for marker in drawings[-1].markers}
    assert_on_the_ground([dot for leg in LEGS for dot in dots[leg]], 1e-4)
    assert dots["fl"][-1][1] > dots["fr"][-1][1] and dots["fl"][-1][0] > dots["bl"][-1][0]


def test_starts_goals_and_paths_in_any_frame(tmp_path):
    with robot_on_terrain(tmp_path) as (client, _):
        for planner in ("", "search"):
            answer = plan(client, start=pose_message((1.5, -0.6, 0), "map"), planner=planner)
            assert answer.body.start_body[:2] == pytest.approx((1.5, -0.6), abs=0.01)
            assert last_feet(answer).mean(axis=0)[:2] == pytest.approx(GOAL[:2], abs=0.02)
        assert {step.source for step in answer.steps} == {"search"}
        ahead = plan(client, (0.3, 0, 0), "base_link")
        assert last_feet(ahead).mean(axis=0)[:2] == pytest.approx((1.6, -0.7), abs=0.02)
        bent = plan(client, path=path_message([START, (1.6, -0.55, 0), (1.9, -0.7, 0)], "map"))
        assert max(bent.body.route[1::3]) == pytest.approx(-0.55, abs=0.01)


def test_bad_requests_and_maps_are_answered_and_the_node_lives_on(tmp_path):
    with robot_on_terrain(tmp_path) as (client, _):
        for request, message in [
            ({"goal": (9, 0, 0)}, "off the map"),
            ({"goal": (math.nan, 0, 0)}, "not finite"),
            ({"frame": "moon"}, "no transform"),
            ({"planner": "best"}, "library or search"),
            ({"start": pose_message((2.3, -0.85, 0), "map")}, "unknown"),
            ({"start": pose_message(START, "")}, "no frame"),
            ({"path": path_message([(math.inf, 0, 0)], "map")}, "finite"),
        ]:
            answer = plan(client, **request)
            assert (answer.success, answer.steps) == (False, []) and message in answer.message
        assert "no goal" in client.call(PlanFootsteps, "plan_footsteps", goal=PoseStamped()).message

        publisher = client.node.create_publisher(msg.HeightMap, "terrain", LATCHED)
        for terrain, message in [
            (msg.HeightMap(cell=[1.0, 1.0], columns=2, heights=[0.0] * 5), "rows of 2"),
            (msg.HeightMap(cell=[1.0, 1.0], columns=2, heights=[math.nan] * 4), "unknown"),
            (msg.HeightMap(cell=[1e4, 1e4], columns=2, heights=[0.0] * 4), "limit"),
            (terrain_message(lopsided_map(wall=0.04), "map"), "no plan"),
            (terrain_message(lopsided_map(), "map"), " steps"),
        ]:
            publisher.publish(terrain)
            client.pause(0.2)
            assert message in (answer := plan(client, (2.0, -0.6, 0))).message
        assert answer.success


def test_the_loop_runs_on_under_a_long_request_and_a_flood_is_refused(tmp_path, monkeypatch):
    release, original = threading.Event(), Planner.plan
    with robot_on_terrain(tmp_path) as (client, _):
        assert plan(client).success
        monkeypatch.setattr(Planner, "plan", lambda *given: release.wait(60) and original(*given))
        service = client.node.create_client(PlanFootsteps, "plan_footsteps")
        client.wait(service.service_is_ready, "the service")
        request = PlanFootsteps.Request(goal=pose_message((1.35, -0.7, 0), "map"))
        commands, calls = client.record(JointState, "joint_commands"), []
        for _ in range(MAX_WAITING + 1):
            calls.append(service.call_async(request))
            client.pause(0.01)
        client.wait(lambda: calls[-1].done() and len(commands) > 200, "the loop")
        assert "busy" in calls.pop().result().message and not any(call.done() for call in calls)
        release.set()
        client.wait(lambda: all(call.done() for call in calls), "the plans")
        assert all(call.result().success for call in calls)


def test_recorded_steps_are_on_disk_when_acknowledged(tmp_path):
    values = {"footstep_server.library": {"folder": str(tmp_path / "kept"), "learn": False}}
    with robot_on_terrain(tmp_path, values=values) as (client, _):
        answer = plan(client, planner="search")
        client.pause(0.1)
        assert not any(file.is_file() for file in (tmp_path / "kept").rglob("*"))
        given = client.call(
            RecordFootsteps, "record_footsteps", steps=answer.steps, body=answer.body
        )
        assert given.success and 0 < given.recorded <= len(answer.steps)
        assert any(file.is_file() for file in (tmp_path / "kept").rglob("*"))
        taught = client.call(
            RecordFootsteps, "record_footsteps", goal=pose_message((1.7, -0.6, 0), "map")
        )
        assert taught.recorded > 0
        answer.steps[2].position.x += 0.5
        wrong = client.call(RecordFootsteps, "record_footsteps", steps=answer.steps)
        assert (wrong.success, wrong.recorded) == (False, 0) and "not valid" in wrong.message
