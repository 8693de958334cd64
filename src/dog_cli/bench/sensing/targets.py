"""Each benchmark robot on the sensors that such a robot has, beside the same with mocap."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from dog_cli.bench.blind_levels import BLIND_GOALS
from dog_cli.bench.findings import Findings
from dog_cli.bench.robots import benchmark_robots
from dog_cli.bench.runner import first_seeds, run_cases
from dog_cli.bench.sensing.drift import drift, drift_paths
from dog_cli.bench.trot.controller_tick import tick_microseconds
from dog_cli.bench.trot.laps import Laps
from dog_cli.estimate import Estimate
from dog_model.errors import InputError, RobotError
from dog_model.geometry.shapes import CIRCLES
from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_stack.headless import follow
from dog_stack.learning import adapt
from dog_stack.runs.metrics import Metrics
from dog_stack.setup.blind import pass_blind
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy
from omni_gait.shipped import choose_basis, choose_policy

Case = TypeVar("Case")
Result = TypeVar("Result")


class _Goals(NamedTuple):
    sensors: str
    drift: float
    """%."""
    distance: float
    """Of laps with the localiser, cm at size 1."""
    lap: float | None = None
    """s. None: within `_SLOWER` of the lap with mocap."""


_GOALS = {
    "LittleDog": _Goals("onboard", 2, 1.5),
    "bus dog": _Goals("encoders", 4, 1.5),
    "PWM dog": _Goals("imu", 10, 2, 15),
    "Go1": _Goals("onboard", 2, 1.5),
}
_SLOWER = 1.15
_COVERED = (90, 99)
"""%."""
_TICK = 200
"""µs."""


def measure_sensing(
    go1: Path | None,
    only: list[str],
    parts: list[str],
    seeds: int,
    engine: str,
    workers: int | None,
) -> Findings:
    robots = benchmark_robots(go1)
    names = {name.lower().replace(" ", ""): name for name in robots}
    if set(only) - set(names):
        raise InputError(f"--only takes {', '.join(names)}; and go1 needs --go1 URDF")
    findings = Findings()
    for name in map(names.__getitem__, only or names):
        bench = _Bench(findings.about(name), name, robots[name], seeds, engine, workers)
        for part in parts:
            getattr(bench, part)()
    return findings


@dataclass(frozen=True)
class _Bench:
    findings: Findings
    name: str
    robot: Robot
    seeds: int
    engine: str
    workers: int | None

    @property
    def goals(self) -> _Goals:
        return _GOALS[self.name]

    def drift(self) -> None:
        kit, paths = self._kit(), drift_paths(self.robot.size)
        found = self._run("drift", {name: partial(drift, kit, paths[name]) for name in paths})
        drifts = {name: Estimate.of(100 * run.share for run in found[name]) for name in paths}
        runs = np.concatenate(list(found.values()))
        self._row("Drift at the cruising speed, % of the path", self.goals.sensors, drifts)
        self.findings.at_most("drift: falls or failures", np.isnan(runs[:, 0]).sum(), 0)
        worst = np.max([each.mean for each in drifts.values()])
        self.findings.at_most("drift, worst path (%)", worst, self.goals.drift)
        for part, covered in zip(("position", "attitude"), runs.T[1:], strict=True):
            name, share = f"{part} within 2 σ (%)", 100 * Estimate.of(covered).mean
            self.findings.at_least(name, share, _COVERED[0])
            self.findings.at_most(name, share, _COVERED[1])

    def laps(self) -> None:
        goals, kit = self.goals, self._kit(localiser=True)
        laps = self._circles(kit, f"{goals.sensors}, localiser")
        times = np.array([each.mean("lap (s)") for each in laps])
        self.findings.at_most("laps: falls or unfinished", sum(each.failures for each in laps), 0)
        if goals.lap:
            self.findings.at_most("slowest lap (s)", times.max(), goals.lap)
        else:
            times /= [each.mean("lap (s)") for each in self._circles(self._kit("mocap"), "mocap")]
            self.findings.at_most("lap over that with mocap, worst circle", times.max(), _SLOWER)
        worst = np.max([each.mean("distance (cm)") for each in laps])
        self.findings.at_most("distance, worst circle (cm)", worst, goals.distance * kit.robot.size)

    def blind(self) -> None:
        if not (goal := BLIND_GOALS.get(self.name)):
            return
        levels = {"mocap": goal.obstacles, "onboard": goal.obstacles, "encoders": goal.easier}
        for sensors, obstacles in levels.items():
            kit = self._kit(sensors)
            attempt = partial(pass_blind, kit, choose_policy(kit))
            trials = {each.kind: partial(attempt, each, goal.speed) for each in obstacles}
            found = self._run(f"blind, {sensors}", trials)
            passes = {kind: sum(run.passed for run in runs) for kind, runs in found.items()}
            falls = sum(run.fallen for runs in found.values() for run in runs)
            cells = {str(kind): f"{passes[kind]} at {level:g}" for kind, level in obstacles}
            self._row(f"{self.name}: blind ground, passes", sensors, {**cells, "falls": falls})
            if sensors != "mocap":
                least = self.seeds - self.seeds // 20
                self.findings.at_least(f"blind, {sensors}: passes", min(passes.values()), least)

    def adapt(self) -> None:
        kit, label = self._kit(localiser=True), f"{self.goals.sensors}, localiser, adapted"
        policies = self._run("adapting", {"": partial(_adapted, kit)})[""]
        self.findings.at_most("worlds in which adapt failed", policies.count(None), 0)
        laps = self._circles(kit, label, dict(enumerate(policies, start=1)))
        self.findings.at_most("adapted: falls or unfinished", sum(lap.failures for lap in laps), 0)

    def tick(self) -> None:
        path = CIRCLES["circle-spin"](0.5 * self.robot.size)
        alone = tick_microseconds(self._kit("mocap"), path)
        whole = tick_microseconds(self._kit(localiser=True), path)
        cells = {"with mocap": alone, "with the estimator and a localiser": whole}
        self._row("The controller's tick, median (µs)", self.goals.sensors, cells)
        self.findings.at_most("estimator and controller, median (µs)", whole, _TICK)

    def _kit(self, sensors: str | None = None, localiser: bool = False) -> Kit:
        return Kit.of(self.robot.with_sensors(sensors or self.goals.sensors, localiser))

    def _circles(
        self, kit: Kit, label: str, policies: Mapping[int, Policy | None] | None = None
    ) -> list[Laps]:
        radius = 0.5 * self.robot.size
        trials = {
            name: partial(_lap, kit, policies or {}, circle(radius))
            for name, circle in CIRCLES.items()
        }
        laps = {name: Laps(runs) for name, runs in self._run(label, trials).items()}
        for name, each in laps.items():
            self._row("Laps", label, each.row(path=name))
        return list(laps.values())

    def _run(
        self, label: str, trials: Mapping[Case, Callable[[str, int], Result]]
    ) -> dict[Case, list[Result]]:
        cases = {case: partial(trial, self.engine) for case, trial in trials.items()}
        return run_cases(cases, first_seeds(self.seeds), f"{self.name}, {label}", self.workers)

    def _row(self, title: str, sensors: str, cells: Mapping[str, object]) -> None:
        self.findings.add_row(title, {"robot": self.name, "sensors": sensors, **cells})


def _adapted(kit: Kit, engine: str, seed: int) -> Policy | None:
    try:
        return adapt(kit, choose_basis(kit), engine, seed)[0].policy()
    except RobotError:
        return None


def _lap(
    kit: Kit, policies: Mapping[int, Policy | None], path: PlanarPath, engine: str, seed: int
) -> Metrics:
    return follow(path, kit, policies.get(seed) or choose_policy(kit), engine, seed).metrics
