"""What the controller costs without ROS: one tick, a whole run, and the command's start."""

import json
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from dog_cli.bench.commands import run_command
from dog_cli.bench.findings import Findings
from dog_model.geometry.shapes import CIRCLES
from dog_model.path import PlanarPath
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from omni_gait.kit import Kit
from omni_gait.shipped import choose_policy


def laps(count: int) -> PlanarPath:
    """Of the circle on which the robot spins."""
    return CIRCLES["circle-spin"]().repeated(count)


def measure_headless(findings: Findings, kit: Kit) -> None:
    ticks = {count: tick_microseconds(kit, laps(count)) for count in (1, 100)}
    speeds = {count: _follow_speed(count) for count in (1, 20)}
    findings.tables["Controller tick: follower, gait, learner and gate"] = [
        {"laps in the path": count, "median (µs)": tick} for count, tick in ticks.items()
    ]
    findings.tables["omnidog follow, as a whole command"] = [
        {"laps in the path": count, "times real time": speed} for count, speed in speeds.items()
    ]
    help_time = median(run_command("--help").seconds for _ in range(5))
    findings.at_most("controller tick, median (µs)", max(ticks.values()), 100)
    findings.at_least("omnidog follow, 20 laps (times real time)", speeds[20], 20)
    findings.at_most("omnidog --help (s)", help_time, 0.3)


def tick_microseconds(kit: Kit, path: PlanarPath) -> float:
    """Timed in the loop, between steps of the simulator, over the first 10 s at most."""
    costs: list[float] = []
    controller = Controller.of(kit, choose_policy(kit))
    controller.follow(path)
    with closing(Simulator(kit.robot, "pybullet", 1)) as plant:
        while controller.busy and len(costs) < 1000:
            state, started = plant.read(), time.perf_counter()
            joints = controller.step(state)
            costs.append(time.perf_counter() - started)
            plant.write(joints)
    return 1e6 * median(costs)


def _follow_speed(count: int) -> float:
    with TemporaryDirectory() as folder:
        file = Path(folder) / "laps.csv"
        np.savetxt(file, laps(count).poses, delimiter=",", header="x,y,yaw_rad", comments="")
        costs = [run_command("follow", str(file), "--seed", "1", "--json") for _ in range(3)]
    return float(median(json.loads(cost.output)["robot_seconds"] / cost.seconds for cost in costs))
