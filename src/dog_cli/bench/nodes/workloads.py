"""The features of `dog_cli.bench.workloads`, through ROS."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from omnidog.action import Adapt, FollowPath, WalkFootsteps

from dog_cli.bench.nodes.children import NAMESPACE
from dog_cli.bench.nodes.service_timing import service_seconds
from dog_cli.bench.workloads import Inputs, timed
from dog_cli.nodes.laps import finish
from dog_model.path_files import load_path
from dog_model.settings import Values
from dog_ros.client import Client
from dog_ros.messages import path_message, pose_message
from dog_ros.node import MAP
from dog_ros.process import Process
from dog_stack.nodes.stack import bring_up

_PATIENCE = 600.0
"""s."""


def _act(given: Inputs, action: Any, name: str, sim: dict[str, Any], **goal: Any) -> float:
    """From sending the goal until the robot stands, with the simulator as fast as it goes."""
    values: Values = {
        "/**": {"frame_prefix": f"{NAMESPACE}/"},
        "sim_driver": {"real_time_factor": 100.0, "publish_clock": False, **sim},
        "policy_server": {"folder": str(given.folder)},
        "footstep_server.library": {"folder": str(given.folder), "learn": False},
    }
    with Process(["--ros-args", "--log-level", "warn"]) as process:
        bring_up(process, "sim", values, NAMESPACE)
        client = Client(process, NAMESPACE)
        client.wait_for_mode("idle")
        return timed(lambda: finish(client, client.send(action, name, **goal), _PATIENCE))


def _follow(file: Path, given: Inputs) -> float:
    return _act(given, FollowPath, "follow_path", {}, path=path_message(load_path(file).poses, MAP))


def _cross(given: Inputs) -> float:
    from gait_library.planner import warm_up

    warm_up(given.kit.robot)
    start = dict(zip(("start_x", "start_y", "start_yaw"), given.course.start, strict=True))
    sim, goal = {"terrain": str(given.terrain_file), **start}, pose_message(given.course.goal, MAP)
    return _act(given, WalkFootsteps, "walk_footsteps", sim, goal=goal)


def _plan(method: str, given: Inputs) -> float:
    return service_seconds([given.course], method)[0]


OVER_ROS: dict[str, Callable[[Inputs], float]] = {
    "follow": lambda given: _follow(given.path_file, given),
    "dense path": lambda given: _follow(given.dense_path_file, given),
    "adapt": lambda given: _act(given, Adapt, "adapt", {}, duration=float(given.pick(10, 600))),
    "plan by library": partial(_plan, "library"),
    "plan by search": partial(_plan, "search"),
    "cross": _cross,
}


def time_over_ros(feature: str, folder: str, size: str) -> float | None:
    """None if ROS doesn't offer the feature."""
    return OVER_ROS[feature](Inputs(Path(folder), size == "large")) if feature in OVER_ROS else None
