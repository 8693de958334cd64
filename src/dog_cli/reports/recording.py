"""The runs in a bag, their figures and their drawing."""

import math
from dataclasses import asdict
from pathlib import Path
from typing import Any

from dog_cli.reports import write_path_report, write_terrain_report
from dog_model.errors import InputError, naming
from dog_model.io.rosbag.reader import ODOMETRY, read_bag
from dog_model.path import PlanarPath
from dog_stack.runs.recorded import RecordedRun, RunLog

_STATE = "omnidog/msg/RobotState"
_MOST_DRAWN = 12


def read_runs(bag: Path, path: PlanarPath | None, namespace: str | None) -> RunLog:
    """Of omnidog's own state; or else of the odometry, which needs a `path`."""
    log = RunLog(path)
    with naming(bag):
        state, kind = _state_topic(bag, namespace)
        prefix = state.rpartition("/")[0]
        listeners = {
            name if name.startswith("/") else f"{prefix}/{name}": log.listener(name)
            for name in log.TOPICS
            if kind == _STATE and name != "odom"
        }
        listeners[state] = log.listener("robot_state" if kind == _STATE else "odom")
        for entry in read_bag(bag):
            if entry.topic in listeners:
                try:
                    listeners[entry.topic](entry.decode())
                except AttributeError:
                    raise InputError(
                        f"{entry.topic} has the unexpected type {entry.type}"
                    ) from None
        if not log.runs():
            remedy = "the robot never moves" if path else "give one as --path, to measure against"
            raise InputError(f"no path is followed in it; {remedy}")
    return log


def run_result(run: RecordedRun) -> dict[str, Any]:
    seconds = float(run.trace["t"][-1])
    if run.path is None:
        start, *_, end = run.trace["x", "y"]
        speed = math.dist(start, end) / seconds if seconds > 0 else math.nan
        return {"robot_seconds": seconds, "speed": speed, "fallen": run.trace.fallen}
    followed = run.along_path
    return {"success": not followed.failure, **asdict(followed.metrics), "robot_seconds": seconds}


def write_recording_report(file: Path, title: str, log: RunLog) -> None:
    """The last runs along paths; or, if the recording ends with a crossing, that."""
    runs = {f"{title}, run {number}": run for number, run in enumerate(log.runs(), 1)}
    name, last = list(runs.items())[-1]
    if last.path is None and log.terrain:
        write_terrain_report(file, name, log.terrain, [], last.trace)
    elif followed := [(name, run.along_path) for name, run in runs.items() if run.path]:
        write_path_report(file, dict(followed[-_MOST_DRAWN:]))
    else:
        raise InputError(f"{title}: a crossing can't be drawn without the topic terrain")


def _state_topic(bag: Path, namespace: str | None) -> tuple[str, str]:
    prefix = None if namespace is None else f"/{namespace.strip('/')}".rstrip("/")
    found = {(e.topic, e.type) for e in read_bag(bag) if e.type in (_STATE, ODOMETRY)}
    found = {each for each in found if prefix in (None, each[0].rpartition("/")[0])}
    choices = sorted({each for each in found if each[1] == _STATE} or found)
    if not choices:
        raise InputError("it has neither omnidog's robot_state nor any odometry there")
    if len(choices) > 1:
        topics = ", ".join(topic for topic, _ in choices)
        raise InputError(f"it has {topics}; choose one with --namespace")
    return choices[0]
