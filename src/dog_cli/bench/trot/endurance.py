"""The long runs of `omnidog bench faults`. They chain the drivers' stages without ROS."""

import itertools
import math
import os
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace

from dog_cli.bench.commands import peak_megabytes, run_python
from dog_cli.bench.findings import Findings, Target
from dog_model.path import PlanarPath
from dog_model.robot import Robot, load_robot
from dog_model.shapes import SHAPES
from dog_model.state import FALL_TILT, TICK
from dog_sim_bridge.driver_settings import HardwareSettings
from dog_sim_bridge.estimation import VelocityFilter
from dog_sim_bridge.hardware.odometry import LegOdometry
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from dog_stack.setup.stress import worst_tilt
from omni_gait.kit import Kit
from omni_gait.shipped import choose_policy

_STANDING_TICKS = 200
"""Before a walk, as after arming. The odometry learns the gyro's bias meanwhile."""


def measure_soak(seed: int, minutes: float = 30.0) -> list[Target]:
    """In a process of its own, whose memory is the controller's and the simulator's alone."""
    code = f"from {__name__} import soak; print(*soak({seed}, {minutes}))"
    falls, growth, creep = map(float, run_python("-c", code).output.split())
    name = f"{minutes:g} min of random commands"
    return [
        Target(f"{name}: falls", falls, "<=", 0),
        Target(f"{name}: growth of peak memory (MB)", growth, "<=", 1),
        Target("60 s at zero command: drift (mm)", 1000 * creep, "<=", 5),
    ]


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


def kit_on_legs(robot: Robot) -> Kit:
    return Kit.of(robot).within(HardwareSettings(pose_source="legs").allowance(robot))


def measure_drift(findings: Findings, robot: Robot, seeds: Iterable[int]) -> None:
    kit = kit_on_legs(robot)
    paths = {name: shape() for name, shape in SHAPES.items()} | {
        "3 m forward": PlanarPath.through([(0, 0), (3, 0)]),
        "3 m sideways": PlanarPath.through([(0, 0), (0, 3)], [0, 0]),
    }
    drifts = {
        name: [100 * drift(kit, path, seed) for seed in seeds] for name, path in paths.items()
    }
    means = {name: sum(values) / len(values) for name, values in drifts.items()}
    findings.tables["Drift without motion capture, % of the distance walked"] = [
        {"path": name, "mean": means[name], "worst": max(values)} for name, values in drifts.items()
    ]
    findings.targets.append(Target("drift, worst path's mean (%)", max(means.values()), "<=", 3))


def drift(kit: Kit, path: PlanarPath, seed: int, engine: str = "pybullet") -> float:
    """Follows the path on leg odometry alone: its error at the end, over the path's length."""
    with closing(Simulator(kit.robot, engine, seed, path.start)) as plant:
        controller = Controller.of(kit, choose_policy(kit))
        odometry, velocity, start = LegOdometry(kit.robot), VelocityFilter(), plant.truth().pose
        for tick in itertools.count():
            s = plant.read()
            loads = [
                force * touching for force, touching in zip(s.foot_forces, s.contacts, strict=True)
            ]
            position, rpy = odometry.update(s.time, s.joints, s.gyro, s.acceleration, loads)
            seen = replace(
                s, position=position, rpy=rpy, velocity=velocity.update(s.time, position)
            )
            if tick == _STANDING_TICKS:
                controller.follow(path)
            if plant.truth().fallen or controller.failure:
                return math.inf
            if tick > _STANDING_TICKS and not controller.busy:
                break
            plant.write(controller.step(seen))
        believed = PlanarPath.through([position[:2]]).placed(start).start
        return math.dist(believed[:2], plant.truth().position[:2]) / path.length
