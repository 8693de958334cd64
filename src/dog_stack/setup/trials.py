"""The trials by which tuning judges a gait. Each gives a cost; less is better."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from dog_model.geometry.shapes import CIRCLES
from dog_model.path import PlanarPath
from dog_model.servos.actuator import ServoFit
from dog_model.state import FALL_TILT, TICK
from dog_sim_bridge.simulation.world import Servos
from dog_stack.headless import follow
from dog_stack.setup.blind import Obstacle, Passage, pass_blind
from dog_stack.setup.centering import LAP_FAILURE, centered_policy, lap_cost
from dog_stack.setup.stress import FLAT_OUT, sprint, worst_tilt
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy

DISTANCE = 0.025
"""The usual distance RMSE to aim for, in leg lengths."""

_FAILURE = 4.0
"""The cost of a fall on flat ground: more than that of any run that is finished."""
_BLIND_FAILURE = 1.6
_OBSTACLES = (
    *(Obstacle("up", 20), Obstacle("step", 0.2), Obstacle("late", 0.05), Obstacle("down", 20)),
    *(Obstacle("bumps", 0.3), Obstacle("across", 20), Obstacle("slippery", 0.3)),
)


@dataclass(frozen=True)
class Aims:
    distance: float
    """The distance RMSE up to which a circle's error is cheap, m."""
    speed: float
    """The mean speed that costs nothing, m/s."""
    roughness: float = 1.0
    """The share of the usual obstacles' heights and slopes."""


Trial = Callable[[Kit, str, int], float]
"""Of a gait, in the engine of that name and the world of that seed."""


def trials(kit: Kit, aims: Aims, generation: int) -> list[Trial]:
    """Each generation takes its turn of the circles and the obstacles, which keeps it short."""
    if not kit.takes_velocity:
        laps = partial(centered_laps_cost, "circle-fixed" if generation % 2 else "circle-tangent")
        return [laps, *([] if generation % 3 else [_stress_cost])]
    circles = [partial(_lap_cost, name, aims) for name in CIRCLES]
    del circles[generation % len(circles)]
    obstacles = [_OBSTACLES[(2 * generation + each) % len(_OBSTACLES)] for each in range(2)]
    blind = [partial(_blind_cost, each, aims.roughness) for each in obstacles]
    return [*circles, *blind, partial(_sprint_cost, aims) if generation % 2 else _stress_cost]


def as_if_adapted(kit: Kit, seed: int) -> Policy:
    """The rule of thumb, with the servos of a training world as `adapt` would find them."""
    servos = Servos.draw(kit.robot.actuator, seed)
    figures = (servos.stiffness, servos.damping, servos.armature)
    frictions = (servos.dry_friction[0::3], servos.dry_friction[2::3])
    means = (float(np.mean(each)) for each in (*figures, *frictions))
    fit = ServoFit._make([*means, (1 + servos.command_delay) * TICK])
    return replace(kit.proportional_policy(), servo=fit)


def _half_lap(kit: Kit, name: str) -> PlanarPath:
    """It shows nearly all that a whole one would."""
    poses = CIRCLES[name](0.5 * kit.robot.size).poses
    return PlanarPath(poses[: len(poses) // 2 + 1])


def centered_laps_cost(easier: str, kit: Kit, engine: str, seed: int) -> float:
    """As Table I is measured: the gait learns its centering, and then laps without learning.

    The spinning circle counts twice, since that is where this gait fails.
    """
    policy, weights = centered_policy(kit, engine, seed), {"circle-spin": 2, easier: 1}
    if policy is None:
        return sum(weights.values()) * LAP_FAILURE
    return sum(
        weight * lap_cost(follow(_half_lap(kit, name), kit, policy, engine, seed, frozen=True))
        for name, weight in weights.items()
    )


def _lap_cost(name: str, aims: Aims, kit: Kit, engine: str, seed: int) -> float:
    run = follow(_half_lap(kit, name), kit, as_if_adapted(kit, seed), engine, seed)
    if run.failure or math.isnan(run.metrics.lap_time):
        return _FAILURE
    mark = aims.distance * (0.6 if name == "circle-tangent" else 1.0)
    errors = (run.metrics.distance_rmse / mark, run.metrics.angle_rmse / 0.06)
    slowness = 4 * math.log(run.metrics.lap_time * aims.speed / run.path.length)
    return min(slowness + sum(0.5 * math.log1p(error**3) for error in errors), _FAILURE - 0.5)


def _stress_cost(kit: Kit, engine: str, seed: int) -> float:
    tilt = worst_tilt(kit, kit.proportional_policy(), engine, seed, 6 * math.sqrt(kit.robot.size))
    return _FAILURE if tilt >= FALL_TILT else min((tilt / 0.3) ** 2, _FAILURE / 2)


def _sprint_cost(aims: Aims, kit: Kit, engine: str, seed: int) -> float:
    speed = sprint(kit, as_if_adapted(kit, seed), FLAT_OUT, engine, seed)
    if not speed > 0:
        return _FAILURE / 2
    return min(2 * math.log(aims.speed / speed), _FAILURE / 2)


def try_obstacle(obstacle: Obstacle, kit: Kit, engine: str, seed: int) -> Passage:
    """Unadapted, at an easy pace. Every third world has no follower."""
    speed = min(0.6 * kit.cruising_speed, 0.4 * math.sqrt(kit.robot.size))
    return pass_blind(kit, kit.proportional_policy(), obstacle, speed, engine, seed, seed % 3 > 0)


def _blind_cost(obstacle: Obstacle, share: float, kit: Kit, engine: str, seed: int) -> float:
    if obstacle.kind not in ("late", "slippery"):
        obstacle = obstacle._replace(level=share * obstacle.level)
    run = try_obstacle(obstacle, kit, engine, seed)
    if not run.passed:
        return _BLIND_FAILURE * (1.5 - 0.5 * run.covered)
    return min(run.tilt + max(0.0, 0.9 - run.speed) + 2 * run.lateral_drift, _BLIND_FAILURE)
