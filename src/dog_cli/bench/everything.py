"""Every feature through every interface, each in a fresh process, with its peak memory."""

from contextlib import ExitStack
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from dog_cli.bench.commands import run_command, run_python
from dog_cli.bench.findings import Findings
from dog_cli.bench.tool_workloads import TOOL_FEATURES
from dog_cli.bench.workloads import CORE_FEATURES, Feature, Inputs, timed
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
                "command line": _command(FEATURES[feature], size),
                "ROS": _call("ROS", feature, size),
            }
        )
    return Findings({"Time, and the largest process's peak memory": rows})


def time_in_python(feature: str, folder: str, size: str) -> float | None:
    prepare = FEATURES[feature].python
    return timed(prepare(Inputs(Path(folder), size == "large"))) if prepare else None


def _command(feature: Feature, size: str) -> str:
    if feature.command is None:
        return "not offered"
    with TemporaryDirectory() as folder, ExitStack() as stack:
        words = feature.command(Inputs(Path(folder), size == "large"))
        if feature.running:
            from dog_cli.bench.nodes.workloads import running_robot

            words += ["--namespace", stack.enter_context(running_robot())]
        cost = run_command(*map(str, words))
    return _cell(cost.seconds, cost.megabytes)


def _call(interface: str, feature: str, size: str) -> str:
    program = f"import sys; from {_TIMERS[interface]} as timer; print(timer(*sys.argv[1:]) or '')"
    with TemporaryDirectory() as folder:
        cost = run_python("-c", program, feature, folder, size)
    return _cell(float(cost.output), cost.megabytes) if cost.output.strip() else "not offered"


def _cell(seconds: float, megabytes: float) -> str:
    return f"{seconds:.3g} s, {megabytes:.0f} MB"
