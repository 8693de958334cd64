import math

import pytest

from dog_model.height_map_files import read_height_map
from dog_stack.catalog import gather
from dog_stack.lineup import lineup
from dog_stack.setup.tuning import write_tuned
from omni_gait.balance.learner import LearnerSettings
from omni_gait.following.follower import FollowerSettings
from omni_gait.kit import Kit
from robots import a1


def parameters(driver, values):
    return {member.name: member.parameters for member in lineup(driver, values)}


def test_hardware_is_more_careful_unless_told_otherwise():
    usual, careful = FollowerSettings().speed, parameters("hardware", {})
    blind = parameters("hardware", {"hardware_driver": {"pose_source": "legs"}})
    assert blind["path_follower"]["speed"] < careful["path_follower"]["speed"] < usual
    assert careful["balance_learner"]["max_correction"] < LearnerSettings().max_correction
    told = parameters("hardware", {"path_follower": {"speed": usual}})
    assert told["path_follower"]["speed"] == usual


def test_a_simulated_robot_starts_on_its_path_and_keeps_its_own_fit(tmp_path):
    (file := tmp_path / "path.csv").write_text("x,y\n5,6\n5,7\n")
    given = {"path_follower.start": {"path": str(file)}, "sim_driver": {"seed": 4}}
    nodes = parameters("sim", given | {"/**": {"frame_prefix": "a/"}})
    start = [nodes["sim_driver"][f"start_{name}"] for name in ("x", "y", "yaw")]
    assert start == pytest.approx([5, 6, math.pi / 2])
    assert nodes["policy_server"] == {"frame_prefix": "a/", "memory": "pybullet-4"}


def test_speeds_tuned_in_a_simulator_are_lowered_on_hardware(tmp_path):
    kit = Kit.of(a1(), values={"path_follower": {"speed": 0.8}})
    write_tuned(file := tmp_path / "params.yaml", kit, "tune", robot=a1().file)
    simulated, physical = (parameters(driver, gather(file)) for driver in ("sim", "hardware"))
    assert simulated["path_follower"]["robot"] == str(a1().file)
    assert simulated["path_follower"]["speed"] == 0.8
    assert physical["path_follower"]["speed"] == pytest.approx(0.6)
    assert physical["trot_gait"]["max_speed"] == 0.75 * simulated["trot_gait"]["max_speed"]


def test_a_simulator_takes_generated_terrain_by_name_and_starts_before_it():
    nodes = parameters("sim", {"sim_driver": {"terrain": "rocks:3"}})
    assert read_height_map(nodes["sim_driver"]["terrain"]).heights.max() > 0.02
    assert nodes["sim_driver"]["start_x"] == -0.3 and "crawl_gait" in nodes
