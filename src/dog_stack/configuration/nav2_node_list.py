"""Which of Nav2's nodes run beside the robot's, and with what parameters."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from dog_model.errors import InputError, naming
from dog_model.io.settings_file import MAX_BYTES
from dog_model.io.text_files import read_text
from dog_model.settings import Values
from dog_model.shared_settings import robot_of

_SERVERS = {
    "map_server": "nav2_map_server",
    "controller_server": "nav2_controller",
    "planner_server": "nav2_planner",
    "behavior_server": "nav2_behaviors",
    "bt_navigator": "nav2_bt_navigator",
}
"""Each one's package, in the order in which they must become active."""
_GLOBAL_COSTMAP_ONLY = {
    "local_costmap_topic": "global_costmap/costmap_raw",
    "local_footprint_topic": "global_costmap/published_footprint",
    "local_frame": "map",
}
"""For the recovery behaviours. The local costmap is part of Nav2's own controller server."""


class Server(NamedTuple):
    package: str
    executable: str
    parameters: dict[str, Any]
    """A whole parameter file, since a costmap is a node of its own within its server."""


def nav2_nodes(
    file: Path, map_file: str, follows: bool, driver: str, values: Values
) -> list[Server]:
    """If omnidog `follows`, it is the controller server. Frames and clock are the robot's."""
    names = [name for name in _SERVERS if name != "map_server" or map_file != "none"]
    occupancy = Path(map_file).expanduser().absolute()
    if "map_server" in names and not occupancy.is_file():
        raise InputError(f"{map_file}: no such map; give its .yaml file, or none")
    nodes = _read_nodes(file)
    robot, prefix = robot_of(values), values.get("/**", {}).get("frame_prefix", "")
    body = robot.body.name if "base_link" in robot.urdf.links else "base_link"
    (low_x, low_y, _), (high_x, high_y, _) = robot.body_box
    corner = math.hypot(max(-low_x, high_x), max(-low_y, high_y))
    radius = max(corner, robot.stance_radius + 0.3 * robot.leg_length)
    for name, parameters in nodes.items():
        parameters["use_sim_time"] = driver == "sim"
        for key, value in parameters.items():
            if key.endswith("frame") and value in ("base_link", "odom"):
                parameters[key] = prefix + (body if value == "base_link" else value)
        if name.endswith("_costmap") and "footprint" not in parameters:
            parameters.setdefault("robot_radius", round(radius, 3))
    nodes["map_server"]["yaml_filename"] = str(occupancy)
    if follows:
        nodes["behavior_server"] |= _GLOBAL_COSTMAP_ONLY
    nodes["lifecycle_manager"] = {"autostart": True, "node_names": names}
    document = {f"/**/{name}": {"ros__parameters": each} for name, each in nodes.items()}
    started = [name for name in names if not (follows and name == "controller_server")]
    packages = {name: _SERVERS[name] for name in started}
    packages["lifecycle_manager"] = "nav2_lifecycle_manager"
    return [Server(package, name, document) for name, package in packages.items()]


def _read_nodes(file: Path) -> dict[str, dict[str, Any]]:
    """Each node's parameters by its bare name. Plugins' names keep their letter case."""
    nodes: dict[str, dict[str, Any]] = {name: {} for name in _SERVERS}
    with naming(file):
        try:
            for name, section in yaml.safe_load(read_text(file, MAX_BYTES)).items():
                bare = name.rpartition("/")[2]
                nodes[bare] = dict(section.get(bare, section)["ros__parameters"])
        except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
            raise InputError(f"not a ROS parameter file ({error})") from None
    return nodes
