"""`omnidog up`."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from dog_cli.view import live_view
from dog_model.settings import Values
from dog_ros.process import Process
from dog_stack.nodes.stack import bring_up

_FRAME_PERIOD = 0.04
"""s."""
_ROBOT_PATIENCE = 3.0
"""s."""


def run_until_interrupted(driver: str, values: Values, namespace: str, view: bool) -> None:
    with suppress(KeyboardInterrupt), Process() as process:
        nodes = bring_up(process, driver, values, namespace)
        node = nodes[f"{driver}_driver"]
        with live_view(view, node.robot, terrain=node.terrain) as window:
            if window:
                node.every(_FRAME_PERIOD, _painter(window, node, nodes))
            print("omnidog is ready; Ctrl-C ends it.", flush=True)
            if not process.spin_until(lambda: node.state, _ROBOT_PATIENCE):
                print(f"omnidog: {no_robot()}", file=sys.stderr)
            process.spin()


def no_robot() -> str:
    advice = f"check ROS_DOMAIN_ID (here {os.environ.get('ROS_DOMAIN_ID') or 0}) and the topics"
    if os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") == "LOCALHOST":
        advice += "; if it has its own computer, set ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET"
    return f"no robot was found: {advice}"


def _painter(window: Any, driver: Any, nodes: dict[str, Any]) -> Callable[[], None]:
    shown, crawl = None, nodes.get("crawl_gait")

    def paint() -> None:
        nonlocal shown
        if state := driver.state:
            window.scene.move_robot(state.position, state.rpy, state.joints)
        if (job := nodes["path_follower"].action.job) and job.path is not shown:
            window.show_path(shown := job.path)
        if crawl and (job := crawl.action.job) and job.plan and job.plan is not shown:
            window.show_plan(shown := job.plan)

    return paint
