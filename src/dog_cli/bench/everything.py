"""Every feature through every interface, each in a fresh process, with its peak memory."""

from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from dog_cli.bench.commands import run_command, run_python
from dog_cli.bench.findings import Findings
from dog_cli.bench.workloads import FEATURES, Inputs
from dog_cli.output import progress
from dog_model.errors import InputError

_TIMERS = {
    "Python": "dog_cli.bench.workloads import time_in_python",
    "ROS": "dog_cli.bench.nodes.workloads import time_over_ros",
}


def measure_everything(features: list[str], sizes: list[str]) -> Findings:
    if unknown := set(features) - set(FEATURES):
        raise InputError(f"no feature is named {min(unknown)!r}; choose from {', '.join(FEATURES)}")
    cases, rows = list(product(features or FEATURES, sizes)), []
    for feature, size in progress(cases, "features", len(cases)):
        with TemporaryDirectory() as folder:
            cost = run_command(
                *map(str, FEATURES[feature].command(Inputs(Path(folder), size == "large")))
            )
        rows.append(
            {
                "feature": feature,
                "input": FEATURES[feature].sizes[size == "large"],
                "Python": _call("Python", feature, size),
                "command line": _cell(cost.seconds, cost.megabytes),
                "ROS": _call("ROS", feature, size),
            }
        )
    return Findings({"Time, and the largest process's peak memory": rows})


def _call(interface: str, feature: str, size: str) -> str:
    program = f"import sys; from {_TIMERS[interface]} as timer; print(timer(*sys.argv[1:]) or '')"
    with TemporaryDirectory() as folder:
        cost = run_python("-c", program, feature, folder, size)
    return _cell(float(cost.output), cost.megabytes) if cost.output.strip() else "not offered"


def _cell(seconds: float, megabytes: float) -> str:
    return f"{seconds:.3g} s, {megabytes:.0f} MB"
