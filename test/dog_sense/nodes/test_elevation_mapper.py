import numpy as np
import pytest
from grid_map_msgs.msg import GridMap
from omnidog.srv import PlanFootsteps
from sensor_msgs.msg import PointCloud2

from dog_model.io.maps.messages import points_from_message, terrain_from_grid_map
from dog_ros.map_messages import cloud_message
from dog_ros.messages import pose_message
from dog_ros.qos import LATCHED, RELIABLE, SENSOR
from rough_ground import GOAL, START, foreign_grid_map, lopsided_height, robot_on_terrain


def plan(client, goal=GOAL):
    return client.call(PlanFootsteps, "plan_footsteps", goal=pose_message(goal, "map"))


def answers(client, text, goal=GOAL):
    """Asks until the newest map has reached the server."""
    for _ in range(100):
        if text in (answer := plan(client, goal)).message:
            return answer
        client.pause(0.1)
    raise AssertionError(answer.message)


def test_the_camera_alone_gives_a_map_to_plan_on(tmp_path):
    with robot_on_terrain(tmp_path, map_source="camera", real_time_factor=1.0) as (client, _):
        maps = client.record(GridMap, "elevation_map", LATCHED)
        drawn = client.record(PointCloud2, "terrain_points", LATCHED)
        client.wait(lambda: len(maps) > 2 and drawn, "maps")
        assert client.node.count_publishers("terrain") == 0
        answer = answers(client, " steps", (1.65, -0.7, 0.0))
    assert answer.success and maps[-1].layers == ["elevation", "variance"]
    terrain = terrain_from_grid_map(maps[-1])
    x, y = np.meshgrid(np.arange(1.2, 1.9, 0.02), np.arange(-0.8, -0.6, 0.02))
    assert terrain.height_at(x, y) == pytest.approx(lopsided_height(x, y), abs=0.008)
    x, y, z = points_from_message(drawn[-1]).T
    assert np.median(np.abs(z - lopsided_height(x, y))) < 0.002


def test_bad_clouds_are_named_and_stop_the_planning_until_good_ones_come(tmp_path):
    values = {"elevation_mapper": {"timeout": 0.3}}
    options = {"values": values, "map_source": "camera", "real_time_factor": 1.0}
    x, y = np.meshgrid(np.arange(1.1, 2.1, 0.007), np.arange(-0.95, -0.4, 0.007))
    ground = np.column_stack([x.ravel(), y.ravel(), lopsided_height(x, y).ravel()])
    with robot_on_terrain(tmp_path, **options) as (client, nodes):
        nodes["sim_driver"].watchers.clear()
        assert not answers(client, "nothing arrives on points").success
        publisher, cloud = client.node.create_publisher(PointCloud2, "points", SENSOR), None
        client.node.create_timer(0.1, lambda: cloud and publisher.publish(cloud))
        for cloud, text in [  # noqa: B007
            (cloud_message(ground, "lidar"), "no transform joins the frame 'lidar'"),
            (cloud_message(ground, ""), "names no frame"),
            (cloud_message(ground, "odom", 1e6), "check the clocks"),
            (PointCloud2(header=cloud_message(ground, "odom").header), "x, y and z"),
            (cloud_message(ground, "map"), " steps"),
        ]:
            assert answers(client, text).success == (text == " steps")
        assert nodes["sim_driver"].plant.truth().pose == pytest.approx(START, abs=0.01)


@pytest.mark.parametrize("qos", [LATCHED, RELIABLE, SENSOR], ids=["latched", "volatile", "lossy"])
def test_another_mappers_grid_map_is_planned_on(tmp_path, qos):
    theirs = foreign_grid_map(lopsided_height, (1.6, -0.65), (60, 35), 0.02, (17, 5))
    with robot_on_terrain(tmp_path, map_source="topic") as (client, nodes):
        assert "elevation_mapper" not in nodes
        publisher = client.node.create_publisher(GridMap, "elevation_map", qos)
        publisher.publish(theirs)
        if qos is not LATCHED:
            client.node.create_timer(0.2, lambda: publisher.publish(theirs))
        steps = answers(client, " steps").steps
        for step in steps:
            x, y, z = step.position.x, step.position.y, step.position.z
            assert z == pytest.approx(lopsided_height(x, y), abs=0.001)
        theirs.layers = ["color", "height"]
        publisher.publish(theirs)
        assert not answers(client, "elevation_map: the map has no layer named elevation").success
