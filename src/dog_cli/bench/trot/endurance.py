"""The long runs of `omnidog bench faults`. They chain the drivers' stages without ROS."""

import math
import os
from contextlib import closing

from dog_cli.bench.commands import peak_megabytes, run_python
from dog_cli.bench.findings import Findings, Target
from dog_model.robot import load_robot
from dog_model.state import FALL_TILT, TICK
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from dog_stack.setup.stress import worst_tilt
from omni_gait.kit import Kit
from omni_gait.shipped import choose_policy


def measure_soak(seed: int, minutes: float = 30.0) -> list[Target]:
    """In a process of its own, whose memory is the controller's and the simulator's alone."""
    code = f"from {__name__} import soak; print(*soak({seed}, {minutes}))"
    falls, growth, creep = map(float, run_python("-c", code).output.split())
    name = f"{minutes:g} min of random commands"
    findings = Findings()
    findings.at_most(f"{name}: falls", falls, 0)
    findings.at_most(f"{name}: growth of peak memory (MB)", growth, 1)
    findings.at_most("60 s at zero command: drift (mm)", 1000 * creep, 5)
    return findings.targets


def soak(seed: int, minutes: float) -> tuple[int, float, float]:
    """Falls and memory growth, MB, under random commands; and how far it creeps under none, m."""
    os.nice(10)
    kit = Kit.of(load_robot())
    policy = choose_policy(kit)
    with closing(Simulator(kit.robot, "pybullet", seed)) as plant:
        controller, start = Controller.of(kit, policy), plant.truth().position
        for _ in range(round(60 / TICK)):
            plant.write(controller.step(plant.read()))
        creep = math.dist(start[:2], plant.truth().position[:2])
    worst_tilt(kit, policy, "pybullet", seed, 10.0)  # What is loaded once is not growth.
    before = peak_megabytes()
    fell = worst_tilt(kit, policy, "pybullet", seed, 60 * minutes) >= FALL_TILT
    return int(fell), peak_megabytes() - before, creep
