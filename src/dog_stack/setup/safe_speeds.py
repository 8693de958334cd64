"""Finds how fast a tuned gait may go. It runs in PyBullet, which the tuning has not seen."""

import math
from collections.abc import Callable
from functools import cache, partial
from statistics import fmean
from typing import NamedTuple

from dog_model.errors import RobotError
from dog_model.geometry.shapes import CIRCLES
from dog_model.io.parallel import Progress, in_order, no_progress, run_jobs
from dog_model.state import FALL_TILT
from dog_stack.headless import follow
from dog_stack.learning import adapt
from dog_stack.setup.blind import Obstacle
from dog_stack.setup.stress import FLAT_OUT, sprint, worst_tilt
from dog_stack.setup.trials import try_obstacle
from omni_gait.kit import Kit
from omni_gait.shipped import guessed_basis

_FASTER = (1.12, 1.25)
_SLOWER = (0.9, 0.75, 0.6, 0.4, 0.2)
"""Shares of the speed that a gait came with."""

_WORTHWHILE = 1.04
"""The least gain in pace for which a higher speed is taken. Stumbles can eat all of it."""
_FINER = 0.7
"""The share of an error that counts as clearly less."""

_SEEDS = range(200_000, 200_006)
_STRESS_TIME = 12.0
"""For each seed, s at size 1."""
_OBSTACLES = (Obstacle("up", 20), Obstacle("step", 0.2))
_ADAPTING_TIME = 30.0
"""s."""

_SAFE_TILT = 0.5 * FALL_TILT
_ACCURATE = 0.02
"""The mean distance RMSE, in hip-to-hip lengths."""


class SpeedVerdict(NamedTuple):
    """Of a gait that has adapted to each of a few worlds."""

    kit: Kit
    safe: bool
    """Random commands past its limits leave it well short of falling."""
    error: float
    """Its mean distance RMSE round the circles, in hip-to-hip lengths."""
    pace: float
    """Its mean speed round them, m/s."""
    top_speed: float = 0.0
    """In the worst world, m/s."""
    passages: int = 0
    """How many obstacles it has passed blind."""

    @property
    def accurate(self) -> bool:
        return self.error < _ACCURATE

    def beats(self, other: "SpeedVerdict") -> bool:
        """Clearly, since a few worlds are a noisy judge."""
        if self.safe != other.safe:
            return self.safe
        if self.top_speed < other.top_speed / _WORTHWHILE or self.passages < other.passages:
            return False
        faster = self.pace > _WORTHWHILE * other.pace and self.error < max(other.error, _ACCURATE)
        return faster or (
            self.pace > other.pace / _WORTHWHILE and self.error < _FINER * other.error
        )


def safe_speeds(
    derived: Kit, tuned: Kit, workers: int | None = None, progress: Progress = no_progress
) -> Kit:
    """The derived gait, unless the tuned one is clearly better, at a speed that suits it."""
    judge_derived = cache(partial(_judge, "derived", derived, workers, progress))
    judge_tuned = cache(partial(_judge, "tuned", tuned, workers, progress))
    best = settle(judge_tuned if judge_tuned(1.0).beats(judge_derived(1.0)) else judge_derived)
    if not best.safe:
        raise RobotError(
            f"{best.kit.robot.name} falls even at {_SLOWER[-1]:.0%} of the tuned speed;"
            " check the URDF's masses, efforts and velocities"
        )
    return best.kit


def settle(judge: Callable[[float], SpeedVerdict]) -> SpeedVerdict:
    """Slows until it is safe; or speeds up while that pays, to a step below an unsafe speed."""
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


def _judge(
    name: str, kit: Kit, workers: int | None, progress: Progress, share: float
) -> SpeedVerdict:
    kit, label = kit.with_top_speed(share), f"the {name} gait at {share:.0%} of its speed"
    runs = in_order(run_jobs(partial(_trial, kit), _SEEDS, workers), len(_SEEDS), label, progress)
    return SpeedVerdict(
        kit,
        safe=all(run.safe for run in runs),
        error=fmean(run.error for run in runs),
        pace=fmean(run.pace for run in runs),
        top_speed=min(run.top_speed for run in runs),
        passages=sum(run.passages for run in runs),
    )


def _trial(kit: Kit, seed: int) -> SpeedVerdict:
    """In one world, as a user would try it: abrupt commands, obstacles, `adapt`, a circle.

    It sprints before `adapt`, and after it.
    """
    size, circle = kit.robot.size, list(CIRCLES.values())[seed % len(CIRCLES)]
    seconds = _STRESS_TIME * math.sqrt(size)
    tilt = worst_tilt(kit, kit.proportional_policy(), "pybullet", seed, seconds)
    if math.isnan(sprint(kit, kit.proportional_policy(), FLAT_OUT, "pybullet", seed)):
        tilt = FALL_TILT
    passages = sum(try_obstacle(each, kit, "pybullet", seed).passed for each in _OBSTACLES)
    try:
        policy = adapt(kit, guessed_basis(kit), "pybullet", seed, _ADAPTING_TIME)[0].policy()
    except RobotError:
        return SpeedVerdict(kit, safe=False, error=math.inf, pace=0.0)
    speed = sprint(kit, policy, FLAT_OUT, "pybullet", seed)
    lap = follow(circle(0.5 * size), kit, policy, "pybullet", seed)
    safe = tilt < _SAFE_TILT and speed > kit.cruising_speed / 2 and not lap.trace.fallen
    if math.isnan(lap.metrics.lap_time):
        return SpeedVerdict(kit, safe, error=math.inf, pace=0.0)
    error = lap.metrics.distance_rmse / kit.robot.hip_to_hip
    pace = lap.path.length / lap.metrics.lap_time
    return SpeedVerdict(kit, safe, error, pace, speed if safe else 0.0, passages)
