"""`omnidog up`."""

import sys
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from dog_cli.nodes.watch import no_robot as no_robot
from dog_cli.view import live_view
from dog_model.settings import Values
from dog_ros.node import DogNode
from dog_ros.process import Process
from dog_stack.configuration.catalog import node_parameters
from dog_stack.nodes.stack import bring_up

_FRAME_PERIOD = 0.04
"""s."""
_FIRST_STATE_TIMEOUT = 3.0
"""s."""


def run_until_interrupted(
    driver: str, values: Values, namespace: str, view: bool, bag: Path | None = None
) -> None:
    with suppress(KeyboardInterrupt), Process() as process, ExitStack() as stack:
        if bag:  # First, so that it misses nothing.
            from dog_cli.nodes.recorder import Recorder

            host = process.add(partial(DogNode, "recording"), {}, namespace)
            stack.enter_context(closing(Recorder(host, bag)))
        nodes = bring_up(process, driver, values, namespace)
        node = nodes[f"{driver}_driver"]
        shown = live_view(view, node.robot, None, node.terrain, while_waiting=process.heed_signals)
        if window := stack.enter_context(shown):
            from dog_cli.nodes.page_controls import PageControls

            window.go_live()
            stamped = nodes["trot_gait"].get_parameter("cmd_vel.stamped").value
            controls = partial(PageControls, window, stamped)
            page = process.add(controls, node_parameters("view", values), namespace)
            if node.get_parameter("map_source").value != "file":
                page.show_maps()
            node.every(_FRAME_PERIOD, _painter(window, page, nodes))
        print("omnidog is ready; Ctrl-C ends it.", flush=True)
        if not process.spin_until(lambda: node.state, _FIRST_STATE_TIMEOUT):
            print(f"omnidog: {no_robot()}", file=sys.stderr)
        process.spin()


def _painter(window: Any, page: Any, nodes: dict[str, Any]) -> Callable[[], None]:
    shown, crawl = None, nodes.get("crawl_gait")

    def paint() -> None:
        nonlocal shown
        if (job := nodes["path_follower"].action.job) and job.path is not shown:
            # The user has the camera, once there has been a first look.
            window.scene.show_path(job.path, look=shown is None and len(job.path.poses) > 1)
            shown = job.path
        if crawl and crawl.action.job and (plan := crawl.navigator.plan) and plan is not shown:
            page.draw(partial(window.show_plan, shown := plan))

    return paint
