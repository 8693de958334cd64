"""What the launch files share: their arguments, and one process for each node."""

import json
from collections.abc import Mapping
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from ament_index_python import get_package_share_path
from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.logging import launch_config
from launch_ros.actions import Node

from dog_stack.catalog import gather
from dog_stack.lineup import lineup

_SETTINGS = {
    "robot": ("**.robot", "A URDF or xacro file; LittleDog by default."),
    "gait": ("**.gait", "default or paper."),
    "basis": ("**.basis", "A basis file, from omnidog train or omnidog setup."),
    "frame_prefix": ("**.frame_prefix", "Goes before every frame but map."),
    "policy": ("policy_server.policy", "A policy file, or none."),
    "path": ("path_follower.start.path", "A path file or built-in name, to follow at once."),
    "terrain": ("{driver}_driver.terrain", "A height map file; in a simulator, also KIND:SEED."),
}
"""Each argument that stands for a setting. Left empty, it yields to the parameter file."""
_SIM_SETTINGS = {
    "seed": ("sim_driver.seed", "The world: 0 is the perfect robot, others have errors."),
    "engine": ("sim_driver.engine", "pybullet or mujoco."),
    "x": ("sim_driver.start_x", "Where the robot starts, m."),
    "y": ("sim_driver.start_y", "Where the robot starts, m."),
    "yaw": ("sim_driver.start_yaw", "Which way it faces at first, rad."),
    "clock": ("sim_driver.publish_clock", "false for all simulators but one."),
}


def describe(driver: str, required: str = "") -> LaunchDescription:
    """For the `driver` sim or hardware. The argument named `required` has no default."""
    settings = _SETTINGS | (_SIM_SETTINGS if driver == "sim" else {})
    arguments = {name: ("", description) for name, (_, description) in settings.items()} | {
        "params_file": ("", "A parameter file, such as a copy of config/omnidog.yaml."),
        "namespace": ("", "For every node and topic."),
        "rviz": ("false", "true starts rviz2."),
    }
    declarations = [
        DeclareLaunchArgument(
            name, default_value=None if name == required else default, description=description
        )
        for name, (default, description) in arguments.items()
    ]
    return LaunchDescription(
        [*declarations, OpaqueFunction(function=_nodes, args=[driver, settings])]
    )


def _nodes(
    context: LaunchContext, driver: str, settings: Mapping[str, tuple[str, str]]
) -> list[Any]:
    """Bad settings end the launch here, before any process has started."""
    given = context.launch_configurations
    items = [
        f"{setting.format(driver=driver)}={given[name]}"
        for name, (setting, _) in settings.items()
        if given[name]
    ]
    values = gather(Path(given["params_file"]) if given["params_file"] else None, items)
    members = lineup(driver, values)
    nodes = [
        Node(
            package="omnidog",
            executable=name,
            namespace=given["namespace"],
            parameters=[_parameter_file(name, parameters)] if parameters else [],
            output="screen",
            on_exit=_end_on_bad_input,
        )
        for name, _, parameters in members
    ]
    if given["rviz"].lower() in ("true", "1"):
        layout = get_package_share_path("omnidog") / "config" / "omnidog.rviz"
        nodes.append(
            Node(
                package="rviz2",
                executable="rviz2",
                namespace=given["namespace"],
                arguments=["-d", str(layout)],
                parameters=[{"use_sim_time": driver == "sim"}],
            )
        )
    return nodes


def _parameter_file(node: str, parameters: Mapping[str, Any]) -> str:
    """Beside the launch's log. Given a dictionary, launch would read a name such as "1" as YAML."""
    with NamedTemporaryFile(
        "w", encoding="utf-8", prefix=node, suffix=".yaml", dir=launch_config.log_dir, delete=False
    ) as file:
        json.dump({"/**": {"ros__parameters": parameters}}, file, ensure_ascii=False)
    return file.name


def _end_on_bad_input(event: Any, _: LaunchContext) -> Any:
    return Shutdown(reason="a node refused its input") if event.returncode == 2 else None
