"""Which nodes make up a robot, and with what parameters: for `omnidog up` and the launch files."""

from typing import Any, NamedTuple

from dog_model.height_map_files import write_height_map
from dog_model.io.ros_home import robot_folder
from dog_model.path_files import load_path
from dog_model.settings import Values
from dog_model.shared_settings import robot_of
from dog_model.state import wrap_angle
from dog_stack.configuration.catalog import node_parameters
from gait_library.courses import Course

_CONTROL = {
    "supervisor": "dog_stack.nodes.supervisor:Supervisor",
    "policy_server": "omni_gait.nodes.policy_server:PolicyServer",
    "trot_gait": "omni_gait.nodes.trot_gait:TrotGait",
    "path_follower": "omni_gait.nodes.path_follower:PathFollowerNode",
    "balance_learner": "omni_gait.nodes.balance_learner:BalanceLearnerNode",
}
_TERRAIN = {
    "footstep_server": "gait_library.nodes.footstep_server:FootstepServer",
    "crawl_gait": "gait_library.nodes.crawl_gait:CrawlGait",
}
_MAPPER = {"elevation_mapper": "dog_sense.nodes.elevation_mapper:ElevationMapper"}
_DRIVERS = {
    "sim_driver": "dog_sim_bridge.nodes.sim_driver:SimDriver",
    "hardware_driver": "dog_sim_bridge.nodes.hardware_driver:HardwareDriver",
}


class NodeSpec(NamedTuple):
    name: str
    """Of the node, and of its executable."""
    node_type: str
    """`module:class`."""
    parameters: dict[str, Any]


def robot_nodes(driver: str, values: Values) -> list[NodeSpec]:
    """The nodes for the `driver` sim or hardware. The driver comes last, so all is ready for it."""
    name = f"{driver}_driver"
    values = _with_sim_defaults(values) if driver == "sim" else values
    source = values.get(name, {}).get("map_source", "file")
    terrain = _TERRAIN if values.get(name, {}).get("terrain") or source != "file" else {}
    mapper = _MAPPER if source == "camera" else {}
    types = {**_CONTROL, **terrain, **mapper, name: _DRIVERS[name]}
    return [NodeSpec(node, kind, node_parameters(node, values)) for node, kind in types.items()]


def _with_sim_defaults(values: Values) -> Values:
    """The robot starts on its path or course."""
    sim, start = values.get("sim_driver", {}), None
    if sim.get("terrain") and (
        course := Course.named(sim["terrain"], (robot := robot_of(values)).size)
    ):
        name = f"{sim['terrain'].replace(':', '-')}-{robot.fingerprint}.npz"
        write_height_map(file := robot_folder("", "") / "terrain" / name, course.height_map)
        sim, start = sim | {"terrain": str(file)}, course.start
    if path := values.get("path_follower.start", {}).get("path"):
        start = load_path(path).start
    if start is not None:
        sim = {"start_x": start.x, "start_y": start.y, "start_yaw": wrap_angle(start.yaw)} | sim
    return {**values, "sim_driver": sim}
