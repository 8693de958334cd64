import math

import pytest

from dog_model.height_map_files import read_height_map
from dog_stack.configuration.node_list import robot_nodes


def parameters(driver, values):
    return {member.name: member.parameters for member in robot_nodes(driver, values)}


def test_a_simulated_robot_starts_on_its_path(tmp_path):
    (file := tmp_path / "path.csv").write_text("x,y\n5,6\n5,7\n")
    given = {"path_follower.start": {"path": str(file)}, "sim_driver": {"seed": 4}}
    nodes = parameters("sim", given | {"/**": {"frame_prefix": "a/"}})
    start = [nodes["sim_driver"][f"start_{name}"] for name in ("x", "y", "yaw")]
    assert start == pytest.approx([5, 6, math.pi / 2])
    assert nodes["policy_server"] == {"frame_prefix": "a/"}


def test_a_simulator_takes_generated_terrain_by_name_and_starts_before_it():
    nodes = parameters("sim", {"sim_driver": {"terrain": "rocks:3"}})
    assert read_height_map(nodes["sim_driver"]["terrain"]).heights.max() > 0.02
    assert nodes["sim_driver"]["start_x"] == -0.3 and "crawl_gait" in nodes
