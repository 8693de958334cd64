"""Laps over ROS, recorded from the simulator's true state."""

from collections.abc import Mapping
from typing import Any

from omnidog.action import FollowPath

from dog_model.errors import RobotError
from dog_model.path import PlanarPath
from dog_model.plant import TrueState
from dog_ros.client import Client
from dog_ros.messages import path_message
from dog_ros.node import MAP
from dog_stack.headless import PathRun
from dog_stack.runs.metrics import GAIT_COLUMNS, gait_columns
from dog_stack.runs.trace import Trace


def record_lap(client: Client, nodes: Mapping[str, Any], path: PlanarPath) -> PathRun:
    """From the goal's acceptance until the robot stands again."""
    trace, watchers = Trace(GAIT_COLUMNS), nodes["sim_driver"].watchers

    def watch(truth: TrueState) -> None:
        if len(trace) or nodes["path_follower"].action.claim.held:
            trace.append(truth, *gait_columns(nodes["trot_gait"].gait.status))

    goal = path_message(path.poses, MAP)
    watchers.append(watch)
    try:
        finish(client, client.send(FollowPath, "follow_path", path=goal))
    finally:
        watchers.remove(watch)
    return PathRun(path, trace, None, nodes["sim_driver"].robot.size)


def finish(client: Client, handle: Any, timeout: float = 600.0) -> Any:
    """A goal's result, once the robot stands. A failure is raised."""
    result = client.outcome(handle, timeout).result
    if result.error_msg:
        raise RobotError(result.error_msg)
    client.wait_for_mode("idle")
    return result
