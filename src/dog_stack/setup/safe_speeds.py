"""Finds how fast a tuned gait may go. It runs in PyBullet, which the tuning has not seen."""

import math
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from statistics import fmean
from typing import NamedTuple

from dog_model.errors import RobotError
from dog_model.io.parallel import Progress, in_order, no_progress, run_jobs
from dog_model.shapes import CIRCLES
from dog_model.state import FALL_TILT
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from dog_stack.setup.stress import sprint, worst_tilt
from dog_stack.setup.trials import adapted_lap, as_if_adapted
from omni_gait.kit import Kit

_FASTER = (1.12, 1.25)
_SLOWER = (0.9, 0.75, 0.6, 0.4, 0.2)
"""Shares of the speed that a gait came with."""

_WORTHWHILE = 1.04
"""The least gain in pace for which a higher speed is taken. Stumbles can eat all of it."""

_SEEDS = range(200_000, 200_006)
_STRESS_TIME = 12.0
"""For each seed, s at size 1."""

_SAFE_TILT = 0.5 * FALL_TILT
_ACCURATE = 0.02
"""The mean distance RMSE, in hip-to-hip lengths."""


class Verdict(NamedTuple):
    """The better of two is the greater."""

    safe: bool
    """Random commands past its limits leave it well short of falling."""
    accurate: bool
    pace: float
    """Its mean speed round the circles, m/s."""
    kit: Kit


def safe_speeds(
    kits: dict[str, Kit], workers: int | None = None, progress: Progress = no_progress
) -> Kit:
    """The first of the named gaits unless another is clearly better, at a speed that suits it."""
    judges = [cache(partial(_judge, name, kit, workers, progress)) for name, kit in kits.items()]

    def merit(judge: Callable[[float], Verdict]) -> tuple[bool, bool, float]:
        safe, accurate, pace, _ = judge(1.0)
        return safe, accurate, pace * (_WORTHWHILE if judge is judges[0] else 1.0)

    best = settle(max(judges, key=merit))
    if not best.safe:
        raise RobotError(
            f"{best.kit.robot.name} falls even at {_SLOWER[-1]:.0%} of the tuned speed;"
            " check the URDF's masses, efforts and velocities"
        )
    return best.kit


def settle(judge: Callable[[float], Verdict]) -> Verdict:
    """Slows until it is safe; or speeds up while that pays, and is safe one step faster too."""
    best = candidate = judge(1.0)
    if not best.safe:
        return next((verdict for verdict in map(judge, _SLOWER) if verdict.safe), best)
    for faster in map(judge, _FASTER):
        if not faster.safe:
            break
        best, candidate = candidate, faster
        if not (faster.accurate and faster.pace > _WORTHWHILE * best.pace):
            break
    return best


def _judge(name: str, kit: Kit, workers: int | None, progress: Progress, share: float) -> Verdict:
    kit, label = kit.with_top_speed(share), f"the {name} gait at {share:.0%} of its speed"
    results = in_order(
        run_jobs(partial(_trial, kit), _SEEDS, workers), len(_SEEDS), label, progress
    )
    tilts, errors, paces = zip(*results, strict=True)
    accurate = fmean(errors) < _ACCURATE * kit.robot.hip_to_hip
    return Verdict(max(tilts) < _SAFE_TILT, accurate, fmean(paces), kit)


def _trial(kit: Kit, seed: int) -> tuple[float, float, float]:
    """The worst tilt, rad; then a circle's distance RMSE, m, and mean speed, m/s."""
    size, circle = kit.robot.size, list(CIRCLES)[seed % len(CIRCLES)]
    seconds = _STRESS_TIME * math.sqrt(size)
    tilt = worst_tilt(kit, kit.proportional_policy(), "pybullet", seed, seconds)
    with closing(Simulator(kit.robot, "pybullet", seed)) as plant:
        speed = sprint(Controller.of(kit, as_if_adapted(kit, seed)), plant, math.sqrt(size) * 10)
    if not speed > kit.cruising_speed / 2:  # Flat out, it fell or lost its stride.
        tilt = FALL_TILT
    lap = adapted_lap(kit, circle, "pybullet", seed)
    if math.isnan(lap.metrics.lap_time):
        return FALL_TILT if lap.trace.fallen else tilt, math.inf, 0.0
    return tilt, lap.metrics.distance_rmse, lap.path.length / lap.metrics.lap_time
