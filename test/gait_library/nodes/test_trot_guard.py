"""A drop of 15 cm lies ahead, and the robot is told to trot over it."""

import threading
from contextlib import contextmanager

import numpy as np
import pytest
from omnidog import msg
from std_msgs.msg import Header, String

from dog_model.height_map import HeightMap
from dog_model.height_map_files import write_height_map
from dog_ros.messages import terrain_message
from dog_ros.qos import LATCHED
from gait_library.nodes import crawl_gait, terrain_feed
from ros_robot import line, simulated

EDGE = 0.7


def cliff(side=3.0):
    x = np.arange(-side / 2, side / 2, 0.02)
    heights = np.tile(np.where(x > EDGE, -0.15, 0.0), (2, 1))
    return HeightMap(heights, (x[0], x[0]), (0.02, side))


@contextmanager
def on_cliff(folder, side=3.0, **sim):
    write_height_map(file := folder / "cliff.npz", cliff(side))
    sim = {"terrain": str(file), "engine": "pybullet", "real_time_factor": 4.0, **sim}
    with simulated({"sim_driver": sim}) as robot:
        yield robot


@pytest.fixture(autouse=True)
def planners_never_get_ready(monkeypatch):
    """As on a computer's first start, when they take minutes to compile."""
    for module in (terrain_feed, crawl_gait):
        monkeypatch.setattr(module, "_warm_up_once", lambda _: threading.Event().wait())


def assert_kept_back(robot, beyond=-0.1):
    robot.drive(3.5, 0.3)
    truth = robot.plant.truth()
    assert not truth.fallen and beyond < truth.position[0] < EDGE - 0.13


@pytest.mark.parametrize("side", [3.0, 16.0])
def test_it_guards_without_the_planners_even_on_a_map_too_large_for_them(tmp_path, side):
    with on_cliff(tmp_path, side) as robot:
        assert_kept_back(robot, beyond=0.3)


@pytest.mark.parametrize("dead", [["crawl_gait"], ["supervisor"], ["crawl_gait", "supervisor"]])
def test_the_trot_stands_short_of_the_edge_whichever_node_dies(tmp_path, dead):
    with on_cliff(tmp_path) as robot:
        while robot.pose.x < 0.3:
            robot.drive(0.05, 0.3)
        for name in dead:
            robot.process.remove(robot.nodes[name])
        assert_kept_back(robot)


def test_without_the_guard_a_path_ends_with_the_cause(tmp_path):
    with on_cliff(tmp_path) as robot:
        robot.process.remove(robot.nodes["crawl_gait"])
        robot.run(0.3)
        assert "is crawl_gait running" in robot.outcome(robot.follow(line(0.3))).result.error_msg
        assert abs(robot.pose.x) < 0.01


def test_a_mappers_terrain_needs_the_guard_too():
    with simulated() as robot:
        publisher = robot.node.create_publisher(msg.HeightMap, "terrain", LATCHED)
        publisher.publish(terrain_message(cliff(), "map"))
        robot.wait(lambda: robot.nodes["trot_gait"].claim.authority.terrain, "the map")
        assert_kept_back(robot)


@pytest.mark.parametrize(
    ("terrain", "cause"),
    [
        (msg.HeightMap(header=Header(), columns=2, heights=[0.0] * 5), "rows of 2"),
        (terrain_message(cliff(), "moon"), "no transform"),
    ],
)
def test_a_newer_map_that_is_of_no_use_forbids_the_trot(tmp_path, terrain, cause):
    with on_cliff(tmp_path) as robot:
        vetoes = robot.record(String, "trot_veto", LATCHED)
        robot.run(0.3)
        robot.node.create_publisher(msg.HeightMap, "terrain", LATCHED).publish(terrain)
        robot.wait(lambda: vetoes and cause in vetoes[-1].data, "a veto")
        assert cause in robot.outcome(robot.follow(line(0.3))).result.error_msg
