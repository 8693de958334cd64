import math

import pytest

from dog_stack.lineup import lineup
from omni_gait.follower import FollowerSettings
from omni_gait.learner import LearnerSettings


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
