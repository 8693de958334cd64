"""Times `plan_footsteps` as another process sees it."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from omnidog import msg
from omnidog.srv import PlanFootsteps

from dog_cli.bench.nodes.children import NAMESPACE, Child
from dog_ros.client import Client
from dog_ros.messages import pose_message, terrain_message
from dog_ros.process import Process
from dog_ros.qos import LATCHED
from gait_library.courses import Course

_SERVER = "gait_library.nodes.footstep_server:FootstepServer"
_REPEATS = 5
_ANSWER_TIMEOUT = 300.0
"""s. The first answer may have to wait for the planners to compile."""


def service_seconds(
    courses: Sequence[Course], planner: str = "library", library: Path | None = None
) -> list[float]:
    """The median time from request to answer, for each course that has a plan."""
    seconds = []
    with _server(library), Process() as process:
        client = Client(process, NAMESPACE)
        maps = client.node.create_publisher(msg.HeightMap, "terrain", LATCHED)
        service = client.node.create_client(PlanFootsteps, "plan_footsteps")
        client.wait(service.service_is_ready, "footstep_server", _ANSWER_TIMEOUT)
        for number, course in enumerate(courses):
            frame = f"course{number}"  # The server knows this frame only once it has this map.
            maps.publish(terrain_message(course.height_map, frame))
            start, goal = pose_message(course.start, frame), pose_message(course.goal, frame)
            request = PlanFootsteps.Request(start=start, goal=goal, planner=planner)
            client.wait(partial(_has_map, client, service, request), "the map", _ANSWER_TIMEOUT)
            calls = [_call(client, service, request) for _ in range(_REPEATS)]
            if all(answer.success for answer, _ in calls):
                seconds.append(median(took for _, took in calls))
    return seconds


def _has_map(client: Client, service: Any, request: Any) -> bool:
    return "no transform" not in _call(client, service, request)[0].message


def _call(client: Client, service: Any, request: Any) -> tuple[Any, float]:
    began, ended = time.perf_counter(), list[float]()
    call = service.call_async(request)
    call.add_done_callback(lambda _: ended.append(time.perf_counter()))
    client.wait(lambda: ended, "plan_footsteps", _ANSWER_TIMEOUT)
    return call.result(), ended[0] - began


@contextmanager
def _server(library: Path | None) -> Iterator[None]:
    """With an empty folder for new steps, and adding none."""
    with TemporaryDirectory() as folder:
        values = {"library.file": str(library or ""), "library.folder": folder}
        with closing(Child.node(_SERVER, values | {"library.learn": False}, NAMESPACE)):
            yield
