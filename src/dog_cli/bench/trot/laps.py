"""Runs laps over many worlds, and summarises them as the benchmarks ask."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from dog_cli.bench.findings import Findings, Row
from dog_cli.bench.runner import first_seeds, over_seeds
from dog_cli.estimate import Estimate
from dog_model.path import PlanarPath
from dog_stack.headless import follow
from dog_stack.learning import adapt
from dog_stack.runs.metrics import Metrics
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy
from omni_gait.shipped import choose_basis

FIGURES = {
    "lap (s)": ("lap_time", 1.0),
    "distance (cm)": ("distance_rmse", 100.0),
    "angle (rad)": ("angle_rmse", 1.0),
    "foot hit (s)": ("foot_hit_rmse", 1.0),
}
"""Each column's field of `Metrics`, and its factor from SI."""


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

    @property
    def failures(self) -> int:
        return sum(run.fallen or math.isnan(run.lap_time) for run in self.runs)

    def estimate(self, figure: str) -> Estimate:
        """Over the laps that were finished."""
        field, factor = FIGURES[figure]
        finished = [run for run in self.runs if not math.isnan(run.lap_time)]
        return Estimate.of(factor * getattr(run, field) for run in finished)

    def mean(self, figure: str) -> float:
        return self.estimate(figure).mean

    def row(self, **labels: str) -> Row:
        figures = {figure: self.estimate(figure) for figure in FIGURES}
        return {**labels, **figures, "falls": self.falls, "unfinished": self.unfinished}

    def check(self, findings: Findings, bounds: Mapping[str, float]) -> None:
        """No lap may fail, and each figure's mean must keep its bound."""
        findings.at_most("falls or unfinished", self.failures, 0)
        for figure, most in bounds.items():
            findings.at_most(figure, self.mean(figure), most)


def adapted_policies(kit: Kit, seeds: int, workers: int | None) -> tuple[list[Policy], list[float]]:
    """For the worlds from 1 on, in PyBullet; and the robot time that each took, s."""
    results = over_seeds(partial(_adapt, kit), first_seeds(seeds), "adapting", workers)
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
    worlds = over_seeds(work, first_seeds(len(policies)), label, workers)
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
