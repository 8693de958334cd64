"""The benchmark robots, each on its own servos."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np

from dog_cli.bench.blind_levels import BLIND_GOALS, BlindGoal
from dog_cli.bench.commands import run_command
from dog_cli.bench.findings import Findings
from dog_cli.bench.runner import over_seeds
from dog_cli.bench.trot.laps import Laps
from dog_cli.bench.trot.servo_runs import ServoRun, adapted, misinformed, unadapted
from dog_cli.choices import Choices
from dog_model.errors import InputError
from dog_model.geometry.shapes import CIRCLES
from dog_stack.setup.blind import Obstacle, pass_blind, with_total_latency
from dog_stack.setup.stress import FLAT_OUT, sprint

Result = TypeVar("Result")


@dataclass(frozen=True)
class _Goals:
    laps: tuple[float, float, float]
    """Spin, tangent and fixed, s."""
    distances: tuple[float, float, float]
    """cm."""
    blind: BlindGoal
    learning_gain: float | None = None
    """The adapted distance RMSE over the unadapted."""


_GOALS = {
    "littledog": _Goals((7, 7, 7), (0.3, 0.3, 0.3), BLIND_GOALS["LittleDog"]),
    "busdog": _Goals((10.5, 10.5, 10.5), (0.6, 0.6, 0.6), BLIND_GOALS["bus dog"], 0.6),
    "go1": _Goals((7, 5.3, 7), (2, 1.1, 2), BLIND_GOALS["Go1"], 0.6),
}
_LATERAL_DRIFTS = {Obstacle("flat"): 2.0, Obstacle("across", 10): 5.0}
"""%."""


def measure_servos(
    go1: Path | None,
    params: Path | None,
    only: list[str],
    seeds: int,
    engines: list[str],
    workers: int | None,
) -> Findings:
    names = only or [name for name in _GOALS if go1 or name != "go1"]
    if set(names) - set(_GOALS) or ("go1" in names and not go1):
        raise InputError(f"--only takes {', '.join(_GOALS)}; and go1 needs --go1 URDF")
    findings = Findings()
    with TemporaryDirectory() as folder:
        if "go1" in names and not params:
            cost = run_command("setup", str(go1), "--actuator", "unitree", "--out", folder)
            findings.at_most("go1: setup (min)", cost.seconds / 60, 10)
            params = Path(folder, "params.yaml")
        for name in names:
            for engine in engines:
                bench = _Bench(findings, f"{name}, {engine}", engine, seeds, workers)
                if name == "go1":
                    bench.from_the_urdf(Choices.of(str(go1), actuator="unitree"))
                    chosen = Choices.of(params=params)
                else:
                    chosen = Choices.of(actuator="sts3215" if name == "busdog" else name)
                bench.laps(chosen, _GOALS[name], top_speed=3.0 if name == "go1" else None)
                bench.blind(chosen, _GOALS[name])
                if name == "littledog":
                    bench.untold_latency(chosen)
    return findings


@dataclass(frozen=True)
class _Bench:
    findings: Findings
    name: str
    engine: str
    seeds: int
    workers: int | None

    def from_the_urdf(self, chosen: Choices) -> None:
        for label, work in (
            ("from the URDF", partial(unadapted, chosen.kit, chosen.policy(), 1.0)),
            ("misinformed, adapted", partial(misinformed, chosen.kit.robot, 1.0)),
        ):
            runs = self._run(label, work)
            worst = max(laps.mean("distance (cm)") for laps in self._circles(label, runs))
            miss = 100 * float(np.max([abs(run.speed - 1.0) for run in runs]))
            self._target(f"{label}: worst miss of 1 m/s (%)", miss, 10)
            self._target(f"{label}: worst circle (cm)", worst, 3)

    def laps(self, chosen: Choices, goals: _Goals, top_speed: float | None) -> None:
        runs = self._run("unadapted", partial(unadapted, chosen.kit, chosen.policy(), FLAT_OUT))
        before = self._circles("unadapted", runs)
        runs = self._run("adapted", partial(adapted, chosen.kit, chosen.basis_file, FLAT_OUT))
        after = self._circles("adapted", runs)
        for path, laps, lap, distance in zip(
            CIRCLES, after, goals.laps, goals.distances, strict=True
        ):
            self._target(f"adapted, {path}: lap (s)", laps.mean("lap (s)"), lap)
            self._target(f"adapted, {path}: distance (cm)", laps.mean("distance (cm)"), distance)
        if top_speed:
            self.findings.at_least(
                f"{self.name}, adapted: top speed (m/s)", _reached(runs), top_speed
            )
        for figure, most in (("distance (cm)", goals.learning_gain), ("lap (s)", 1.0)):
            if goals.learning_gain and most:
                new, old = (sum(laps.mean(figure) for laps in each) for each in (after, before))
                self._target(f"adapted over unadapted {figure.split()[0]}", new / old, most)

    def blind(self, chosen: Choices, goals: _Goals) -> None:
        attempt, rows = partial(pass_blind, chosen.kit, chosen.policy()), []
        for obstacle in goals.blind.obstacles:
            label = f"{obstacle.kind} {obstacle.level:g}"
            runs = self._run(label, partial(attempt, obstacle, goals.blind.speed))
            passed, falls = sum(run.passed for run in runs), sum(run.fallen for run in runs)
            rows.append({"ground": label, "passed": passed, "falls": falls})
            self._target(f"blind, {label}: failures", self.seeds - passed, self.seeds // 20)
        self.findings.tables[f"{self.name}: blind ground, unadapted"] = rows
        for obstacle, most in _LATERAL_DRIFTS.items():
            label = f"lateral drift under cmd_vel, {obstacle.kind} (%)"
            runs = self._run(label, partial(attempt, obstacle, goals.blind.speed, follower=False))
            self._target(label, 100 * float(np.mean([run.lateral_drift for run in runs])), most)

    def untold_latency(self, chosen: Choices) -> None:
        speeds = self._run("30 ms", partial(_late_speed, chosen))
        name = f"{self.name}, 30 ms of latency: least share of 0.3 m/s"
        self.findings.at_least(name, np.min(speeds) / 0.3, 0.9)

    def _run(self, label: str, work: Callable[[str, int], Result]) -> list[Result]:
        seeds = range(1, self.seeds + 1)
        return over_seeds(partial(work, self.engine), seeds, f"{self.name}, {label}", self.workers)

    def _circles(self, label: str, runs: list[ServoRun]) -> list[Laps]:
        circles = [Laps([run.circles[path] for run in runs]) for path in CIRCLES]
        speed = f"{_reached(runs):.2f} m/s straight ahead in 19 of 20 worlds"
        self.findings.tables[f"{self.name}, {label}: {speed}"] = [
            laps.row(path=path) for path, laps in zip(CIRCLES, circles, strict=True)
        ]
        failures = sum(max(laps.falls, laps.unfinished) for laps in circles)
        self._target(f"{label}: circles fallen or unfinished", failures, 0)
        if any(run.adapting for run in runs):
            failures = sum(math.isinf(run.adapting) for run in runs)
            self._target(f"{label}: worlds in which adapt failed", failures, 0)
            seconds = [run.adapting for run in runs if math.isfinite(run.adapting)]
            self._target(f"{label}: robot time (s)", max(seconds, default=math.nan), 60)
        return circles

    def _target(self, name: str, measured: float, most: float) -> None:
        self.findings.at_most(f"{self.name}, {name}", measured, most)


def _reached(runs: list[ServoRun]) -> float:
    """The speed that 19 of 20 worlds reach without a fall, m/s."""
    return float(np.sort(np.nan_to_num([run.speed for run in runs]))[len(runs) // 20])


def _late_speed(chosen: Choices, engine: str, seed: int) -> float:
    actual = with_total_latency(chosen.kit.robot, 0.03, seed)
    return sprint(chosen.kit, chosen.policy(), 0.3, engine, seed, actual)
