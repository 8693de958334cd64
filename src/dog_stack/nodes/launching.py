"""What the launch files share: their arguments, and one process for each node."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from ament_index_python import PackageNotFoundError, get_package_prefix, get_package_share_path
from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.logging import launch_config
from launch_ros.actions import Node

from dog_model.errors import InputError
from dog_model.settings import Values
from dog_model.shared_settings import robot_of
from dog_stack.configuration.catalog import gather, node_parameters
from dog_stack.configuration.nav2_node_list import nav2_nodes
from dog_stack.configuration.node_list import robot_nodes

_SETTINGS = {
    "robot": ("**.robot", "A URDF or xacro file; LittleDog by default."),
    "actuator": ("**.actuator", "The servos: littledog, unitree, sts3215 or pwm."),
    "sensors": ("**.sensors", "What the robot senses: mocap, onboard, encoders, imu or none."),
    "localiser": ("**.localiser", "true if it also has a slow, late pose from a localiser."),
    "gait": ("**.gait", "default or paper."),
    "basis": ("**.basis", "A basis file, from omnidog train or omnidog setup."),
    "frame_prefix": ("**.frame_prefix", "Goes before every frame but map."),
    "policy": ("policy_server.policy", "A policy file, or none."),
    "path": ("path_follower.start.path", "A path file or built-in name, to follow at once."),
    "terrain": ("{driver}_driver.terrain", "A height map file; in a simulator, also KIND:SEED."),
    "map_source": ("{driver}_driver.map_source", "The robot's map: file, camera or topic."),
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
_NAV2_ARGUMENTS = {
    "map": ("", "The .yaml file of an occupancy map; none if SLAM publishes the map."),
    "controller": ("omnidog", "Who follows the plan: omnidog, or nav2 over cmd_vel."),
    "driver": ("sim", "sim or hardware."),
    "nav2_params_file": ("", "For Nav2's nodes, such as a copy of config/nav2.yaml."),
}


def describe(driver: str, required: str = "") -> LaunchDescription:
    """For the `driver` sim or hardware. The argument named `required` has no default."""
    return _description(_arguments(driver), partial(_nodes, driver=driver), required)


def describe_nav2() -> LaunchDescription:
    return _description(_arguments("sim") | _NAV2_ARGUMENTS, _under_nav2, "map")


def describe_joystick() -> LaunchDescription:
    arguments = {name: _arguments("sim")[name] for name in ("robot", "params_file", "namespace")}
    return _description(arguments | {"device": ("0", "Which gamepad.")}, _joystick)


def _settings(driver: str) -> dict[str, tuple[str, str]]:
    return _SETTINGS | (_SIM_SETTINGS if driver == "sim" else {})


def _arguments(driver: str) -> dict[str, tuple[str, str]]:
    """Each one's default and description."""
    return {name: ("", description) for name, (_, description) in _settings(driver).items()} | {
        "params_file": ("", "A parameter file, such as a copy of config/omnidog.yaml."),
        "namespace": ("", "For every node and topic."),
        "rviz": ("false", "true starts rviz2."),
    }


def _description(
    arguments: Mapping[str, tuple[str, str]],
    nodes: Callable[[Mapping[str, str]], list[Any]],
    required: str = "",
) -> LaunchDescription:
    declarations = [
        DeclareLaunchArgument(
            name, default_value=None if name == required else default, description=description
        )
        for name, (default, description) in arguments.items()
    ]
    start = OpaqueFunction(function=lambda context: nodes(context.launch_configurations))
    return LaunchDescription([*declarations, start])


def _values(given: Mapping[str, str], driver: str) -> Values:
    """Bad settings end the launch here, before any process has started."""
    items = [
        f"{setting.format(driver=driver)}={given[name]}"
        for name, (setting, _) in _settings(driver).items()
        if given.get(name)
    ]
    values = gather(Path(given["params_file"]) if given["params_file"] else None, items)
    robot_of(values)
    return values


def _installed(package: str) -> str:
    """Launch would miss it only after starting the other nodes, and then leave those running."""
    try:
        get_package_prefix(package)
    except PackageNotFoundError:
        raise InputError(f"the ROS package {package} is not installed, or not sourced") from None
    return package


def _node(
    name: str, parameters: Mapping[str, Any], namespace: str, package: str = "omnidog"
) -> Any:
    return Node(
        package=_installed(package),
        executable=name,
        namespace=namespace,
        parameters=[_parameter_file(name, parameters)] if parameters else [],
        output="screen",
        on_exit=_end_on_bad_input,
    )


def _nodes(given: Mapping[str, str], driver: str, values: Values | None = None) -> list[Any]:
    own_map = values is not None or driver == "sim"
    values = values or _values(given, driver)
    members = robot_nodes(driver, values)
    nodes = [_node(name, parameters, given["namespace"]) for name, _, parameters in members]
    if given["rviz"].lower() in ("true", "1"):
        # A physical robot has no map frame until a localiser gives it one.
        own_map |= values.get("hardware_driver", {}).get("publish_map_tf", False)
        frame = "map" if own_map else values.get("/**", {}).get("frame_prefix", "") + "odom"
        nodes.append(
            Node(
                package=_installed("rviz2"),
                executable="rviz2",
                namespace=given["namespace"],
                arguments=["-d", str(_config("omnidog.rviz")), "-f", frame],
                parameters=[{"use_sim_time": driver == "sim"}],
            )
        )
    return nodes


def _under_nav2(given: Mapping[str, str]) -> list[Any]:
    for name, choices in (("driver", ("sim", "hardware")), ("controller", ("omnidog", "nav2"))):
        if given[name] not in choices:
            raise InputError(f"{name} is {' or '.join(choices)}, not {given[name]!r}")
    driver, follows, namespace = (
        given["driver"],
        given["controller"] == "omnidog",
        given["namespace"],
    )
    values = _values(given, driver)
    values["path_follower.nav2"] = {"server": "managed" if follows else "none"}
    servers = nav2_nodes(
        Path(given["nav2_params_file"] or _config("nav2.yaml")),
        given["map"],
        follows,
        driver,
        values,
    )
    return _nodes(given, driver, values) + [
        Node(
            package=_installed(package),
            executable=name,
            namespace=namespace,
            parameters=[_yaml_file(name, parameters)],
            output="screen",
        )
        for package, name, parameters in servers
    ]


def _joystick(given: Mapping[str, str]) -> list[Any]:
    pad = {"device_id": int(given["device"]), "autorepeat_rate": 20.0}
    return [
        _node("game_controller_node", pad, given["namespace"], package="joy"),
        _node("joystick", node_parameters("joystick", _values(given, "sim")), given["namespace"]),
    ]


def _config(name: str) -> Path:
    return Path(get_package_share_path("omnidog"), "config", name)


def _parameter_file(node: str, parameters: Mapping[str, Any]) -> str:
    return _yaml_file(node, {"/**": {"ros__parameters": parameters}})


def _yaml_file(node: str, document: Mapping[str, Any]) -> str:
    """Beside the launch's log. Given a dictionary, launch would read a name such as "1" as YAML."""
    with NamedTemporaryFile(
        "w", encoding="utf-8", prefix=node, suffix=".yaml", dir=launch_config.log_dir, delete=False
    ) as file:
        json.dump(document, file, ensure_ascii=False)
    return file.name


def _end_on_bad_input(event: Any, _: LaunchContext) -> Any:
    return Shutdown(reason="a node refused its input") if event.returncode == 2 else None
