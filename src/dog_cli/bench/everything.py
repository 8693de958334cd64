"""Every feature through every interface, each in a fresh process, with its peak memory."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory

from dog_cli.bench.commands import Cost, run_command, run_python
from dog_cli.bench.findings import Findings
from dog_cli.bench.tool_workloads import TOOL_FEATURES
from dog_cli.bench.workloads import CORE_FEATURES, Inputs, timed
from dog_cli.output import progress
from dog_model.errors import InputError

FEATURES = CORE_FEATURES | TOOL_FEATURES
_TIMERS = {
    "Python": "dog_cli.bench.everything import time_in_python",
    "ROS": "dog_cli.bench.nodes.workloads import time_over_ros",
}


def measure_everything(features: list[str], sizes: list[str]) -> Findings:
    if unknown := set(features) - set(FEATURES):
        raise InputError(f"no feature is named {min(unknown)!r}; choose from {', '.join(FEATURES)}")
    cases, rows = list(product(features or FEATURES, sizes)), []
    cases = [(name, size) for name, size in cases if size == "small" or FEATURES[name].sizes[1:]]
    for feature, size in progress(cases, "features", len(cases)):
        rows.append(
            {
                "feature": feature,
                "input": FEATURES[feature].sizes[size == "large"],
                "Python": _call("Python", feature, size),
                "command line": _command(feature, size),
                "ROS": _call("ROS", feature, size),
            }
        )
    return Findings({"Time, and the largest process's peak memory": rows})


def time_in_python(feature: str, folder: str, size: str) -> float | None:
    prepare = FEATURES[feature].python
    return timed(prepare(Inputs(Path(folder), size == "large"))) if prepare else None


def command_words(feature: str, folder: str, size: str) -> str:
    """As JSON; empty if there is no such command. It also writes the input."""
    command = FEATURES[feature].command
    words = command and command(Inputs(Path(folder), size == "large"))
    return json.dumps(list(map(str, words))) if words else ""


def _command(feature: str, size: str) -> str:
    """This process must stay small, since a child's peak memory starts at its parent's."""
    with TemporaryDirectory() as folder, ExitStack() as stack:
        made = _run("dog_cli.bench.everything import command_words", feature, folder, size)
        if not made.output.strip():
            return "not offered"
        words = json.loads(made.output)
        if FEATURES[feature].running:
            words += ["--namespace", stack.enter_context(_running_robot())]
        cost = run_command(*words)
    return _cell(cost.seconds, cost.megabytes)


@contextmanager
def _running_robot() -> Iterator[str]:
    """The namespace of an `omnidog up`, at three times real time."""
    namespace = f"bench_{os.getpid()}"
    command = [sys.executable, "-m", "dog_cli", "up", "--namespace", namespace]
    command += ["--set", f"**.frame_prefix={namespace}/", "--set", "sim_driver.real_time_factor=3"]
    command += ["--set", "sim_driver.publish_clock=false"]
    with Popen(command, stdout=PIPE, stderr=DEVNULL) as robot:
        try:
            assert robot.stdout
            robot.stdout.readline()  # It says that it is ready.
            yield namespace
        finally:
            robot.terminate()


def _run(function: str, *arguments: str) -> Cost:
    program = f"import sys; from {function} as function; print(function(*sys.argv[1:]) or '')"
    return run_python("-c", program, *arguments)


def _call(interface: str, feature: str, size: str) -> str:
    with TemporaryDirectory() as folder:
        cost = _run(_TIMERS[interface], feature, folder, size)
    return _cell(float(cost.output), cost.megabytes) if cost.output.strip() else "not offered"


def _cell(seconds: float, megabytes: float) -> str:
    return f"{seconds:.3g} s, {megabytes:.0f} MB"
