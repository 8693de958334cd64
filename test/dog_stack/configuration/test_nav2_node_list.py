from pathlib import Path

import pytest

from dog_model.errors import InputError
from dog_stack.configuration.nav2_node_list import nav2_nodes

SHIPPED = Path(__file__).parents[3] / "config" / "nav2.yaml"


def lined_up(follows, map_file="none", driver="sim", values=None):
    servers = nav2_nodes(SHIPPED, str(map_file), follows, driver, values or {})
    document = servers[0].parameters
    nodes = {name.removeprefix("/**/"): each["ros__parameters"] for name, each in document.items()}
    return [server.executable for server in servers], nodes


def test_when_omnidog_follows_it_is_managed_in_the_place_of_nav2s_server():
    started, nodes = lined_up(follows=True)
    assert "controller_server" not in started and "map_server" not in started
    assert nodes["lifecycle_manager"]["node_names"][0] == "controller_server"
    assert nodes["behavior_server"]["local_costmap_topic"].startswith("global_costmap/")


def test_nav2_gets_the_robots_frames_clock_size_and_map(tmp_path):
    (room := tmp_path / "room.yaml").touch()
    started, nodes = lined_up(False, room, "hardware", {"/**": {"frame_prefix": "rex/"}})
    assert started[:2] == ["map_server", "controller_server"]
    assert nodes["map_server"]["yaml_filename"] == str(room)
    local = nodes["local_costmap"]
    assert (local["global_frame"], local["robot_base_frame"]) == ("rex/odom", "rex/base_link")
    assert 0.16 < local["robot_radius"] < 0.2 and local["use_sim_time"] is False
    assert "GridBased" in nodes["planner_server"]


def test_a_missing_map_is_refused():
    with pytest.raises(InputError, match=r"room\.yaml: no such map"):
        lined_up(True, "room.yaml")
