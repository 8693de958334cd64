"""Ground that a robot must pass without a map, on a straight line."""

import math
from contextlib import closing
from typing import Literal, NamedTuple

import numpy as np

from dog_model.height_map import HeightMap
from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.state import TICK, BodyVelocity
from dog_sim_bridge.simulation.simulator import Simulator
from dog_sim_bridge.simulation.world import FRICTION, Servos
from dog_stack.controller import Controller
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy

_START, _PLATFORM, _LENGTH, _GRAIN = 1.5, 3.0, 7.0, 0.2
"""In leg lengths: to the obstacle; the step's length; the way to go; the bumps' filter."""
_CELLS = {
    "up": (0.5, 0.5),
    "down": (0.5, 0.5),
    "across": (0.1, 0.5),
    "step": (0.025, 0.5),
    "bumps": (0.05, 0.05),
}
"""Of each height map, along x and y, in leg lengths."""


class Obstacle(NamedTuple):
    kind: Literal["flat", "up", "down", "across", "step", "bumps", "slippery", "late"]
    level: float = 0.0
    """Degrees for a slope; leg lengths for a step or bumps; the friction; the latency, s."""


class Passage(NamedTuple):
    passed: bool
    fallen: bool
    covered: float
    """The share of the way."""
    speed: float
    """The mean, as a share of that asked for."""
    tilt: float
    """The largest roll or pitch, rad."""
    lateral_drift: float
    """How far off the line it ended, as a share of the way that it went."""


def pass_blind(
    kit: Kit,
    policy: Policy | None,
    obstacle: Obstacle,
    speed: float,
    engine: str,
    seed: int,
    follower: bool = True,
) -> Passage:
    """Seven leg lengths at `speed`, m/s: along a path, or else under a velocity command."""
    robot, way = kit.robot, _LENGTH * kit.robot.leg_length
    controller = Controller.of(kit.changed({"path_follower": {"speed": speed}}), policy)
    if follower:
        controller.follow(PlanarPath.through([(0.0, 0.0), (1.3 * way, 0.0)]))
    else:
        controller.drive(BodyVelocity(speed))
    actual = with_total_latency(robot, obstacle.level, seed) if obstacle.kind == "late" else robot
    friction = obstacle.level if obstacle.kind == "slippery" else FRICTION
    terrain, tilt = ground(obstacle, robot.leg_length, seed), 0.0
    with closing(Simulator(actual, engine, seed, terrain=terrain, friction=friction)) as plant:
        began = plant.truth().time
        for _ in range(round((2 * way / speed + 2.0) / TICK)):
            plant.write(controller.step(plant.read()))
            truth = plant.truth()
            tilt, (x, y, _) = max(tilt, abs(truth.rpy[0]), abs(truth.rpy[1])), truth.position
            if truth.fallen or x >= way or not controller.busy:
                break
    pace, lateral_drift = x / (truth.time - began) / speed, abs(y) / max(x, 1e-9)
    return Passage(x >= way and not truth.fallen, truth.fallen, x / way, pace, tilt, lateral_drift)


def with_total_latency(robot: Robot, latency: float, seed: int) -> Robot:
    """The robot whose world of `seed`, which may add some of its own, has `latency`, s, in all."""
    drawn = (1 + Servos.draw(robot.actuator, seed).command_delay) * TICK
    return robot.with_actuator(
        None, {"latency": round(robot.actuator.latency + latency - drawn, 6)}
    )


def ground(obstacle: Obstacle, leg_length: float, seed: int) -> HeightMap | None:
    """None for a flat floor."""
    kind, level = obstacle
    if kind not in _CELLS:
        return None
    cell_x, cell_y = _CELLS[kind]
    x, y = np.meshgrid(np.arange(-2.0, 11.0, cell_x), np.arange(-4.0, 4.01, cell_y))
    beyond, rise = x - _START, math.tan(math.radians(level))
    if kind == "bumps":
        from scipy.ndimage import gaussian_filter

        noise = np.random.default_rng([seed, 4]).standard_normal(x.shape)
        noise = gaussian_filter(noise, _GRAIN / cell_x)
        heights = level / 4 * np.clip(noise / noise.std(), -2, 2)
    else:
        shapes = {"up": rise * beyond, "down": -rise * beyond, "across": rise * y}
        heights = shapes.get(kind, level * (beyond < _PLATFORM))
    return HeightMap(
        leg_length * heights * (beyond > 1e-9),
        (leg_length * x[0, 0], leg_length * y[0, 0]),
        (leg_length * cell_x, leg_length * cell_y),
    )
