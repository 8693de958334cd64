"""Runs laps over many worlds, and summarises them as the benchmarks ask."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
from scipy import stats

from dog_cli.bench.findings import Target
from dog_cli.output import progress, with_margin
from dog_model.io.parallel import in_order, run_jobs
from dog_model.path import PlanarPath
from dog_stack.headless import follow
from dog_stack.learning import adapt
from dog_stack.metrics import Metrics
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy
from omni_gait.shipped import choose_basis

Result = TypeVar("Result")

FIGURES = {
    "lap (s)": ("lap_time", 1.0, 2),
    "distance (cm)": ("distance_rmse", 100.0, 2),
    "angle (rad)": ("angle_rmse", 1.0, 4),
    "foot hit (s)": ("foot_hit_rmse", 1.0, 4),
}
"""Each column's field of `Metrics`, its factor from SI, and its decimals."""


@dataclass(frozen=True)
class Laps:
    """One path under one condition, in several worlds."""

    runs: Sequence[Metrics]

    @property
    def falls(self) -> int:
        return sum(run.fallen for run in self.runs)

    @property
    def unfinished(self) -> int:
        return sum(math.isnan(run.lap_time) for run in self.runs)

    def values(self, figure: str) -> list[float]:
        """Of the laps that were finished."""
        field, factor, _ = FIGURES[figure]
        return [factor * getattr(run, field) for run in self.runs if not math.isnan(run.lap_time)]

    def mean(self, figure: str) -> float:
        return float(np.mean(self.values(figure) or math.nan))

    def margin(self, figure: str) -> float:
        """Half the width of the mean's 95 % confidence interval."""
        values = self.values(figure)
        if len(values) < 2:
            return math.nan
        return float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))

    def row(self, **labels: str) -> dict[str, Any]:
        figures = {
            figure: with_margin(self.mean(figure), self.margin(figure), decimals)
            for figure, (_, _, decimals) in FIGURES.items()
        }
        return {**labels, **figures, "falls": self.falls, "unfinished": self.unfinished}

    def targets(self, name: str, bounds: Mapping[str, float]) -> list[Target]:
        return [
            Target(f"{name}: falls or unfinished", max(self.falls, self.unfinished), "<=", 0),
            *(Target(f"{name}: {key}", self.mean(key), "<=", most) for key, most in bounds.items()),
        ]


def over_seeds(
    work: Callable[[int], Result], seeds: Iterable[int], label: str, workers: int | None
) -> list[Result]:
    jobs = list(seeds)
    return in_order(run_jobs(work, jobs, workers), len(jobs), label, progress)


def adapted_policies(kit: Kit, seeds: int, workers: int | None) -> tuple[list[Policy], list[float]]:
    """For the worlds from 1 on, in PyBullet; and the robot time that each took, s."""
    results = over_seeds(partial(_adapt, kit), range(1, seeds + 1), "adapting", workers)
    return [policy for policy, _ in results], [seconds for _, seconds in results]


def run_laps(
    kit: Kit,
    paths: Mapping[str, PlanarPath],
    policies: Sequence[Policy | None],
    frozen: bool,
    label: str,
    workers: int | None,
) -> dict[str, Laps]:
    """Each path in PyBullet. The world of seed 1 gets the first policy, and so on."""
    work = partial(_laps, kit, list(paths.values()), policies, frozen)
    worlds = over_seeds(work, range(1, len(policies) + 1), label, workers)
    return {name: Laps(runs) for name, runs in zip(paths, zip(*worlds, strict=True), strict=True)}


def _adapt(kit: Kit, seed: int) -> tuple[Policy, float]:
    adaptation, _ = adapt(kit, choose_basis(kit), "pybullet", seed)
    return adaptation.policy(), adaptation.elapsed


def _laps(
    kit: Kit, paths: list[PlanarPath], policies: Sequence[Policy | None], frozen: bool, seed: int
) -> list[Metrics]:
    return [
        follow(path, kit, policies[seed - 1], "pybullet", seed, frozen).metrics for path in paths
    ]
