"""`omnidog bench crossing`."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from dog_cli.bench.findings import Findings
from dog_cli.bench.robots import benchmark_robots
from dog_cli.bench.terrain.boards import (
    Board,
    Condition,
    CrossingResult,
    cross_boards,
    load_boards,
    success,
    summary,
)
from dog_cli.bench.terrain.scaling import time_search
from dog_cli.estimate import Estimate
from dog_cli.output import progress
from dog_model.errors import InputError
from dog_model.robot import Robot
from dog_stack.setup.robot_setup import own_library
from omni_gait.kit import Kit

_ROBOTS = {"littledog": "LittleDog", "busdog": "bus dog", "go1": "Go1"}
_PARTS = (*(condition.value for condition in Condition), "scaling")
_WITH_THE_MAP: dict[str, dict[str, tuple[int, int | None]]] = {
    "LittleDog": {"moderate": (95, 22), "hard": (95, 15)},
    "bus dog": {"moderate": (95, 12), "hard": (80, None)},
    "Go1": {"moderate": (95, 45), "hard": (70, None)},
}
"""Success, %, and speed, cm/s."""
_WITH_THE_CAMERA = {"moderate": 90, "hard": 70}
_LIBRARY_RUNS = 150
"""A robot that the shipped library doesn't fit gets the one that `setup` would build."""

Graded = dict[str, list[CrossingResult]]


def measure_crossing(
    folder: Path | None,
    go1: Path | None,
    only: Sequence[str],
    trials: int,
    planners: Sequence[str],
    workers: int | None,
) -> Findings:
    """`only` names robots and parts; with none of either kind, all of that kind are measured."""
    if unknown := set(only) - {*_ROBOTS, *_PARTS}:
        raise InputError(f"--only {min(unknown)}: choose from {', '.join([*_ROBOTS, *_PARTS])}")
    if "go1" in only and go1 is None:
        raise InputError("--only go1 needs --go1, Unitree's URDF")
    names = [name for key, name in _ROBOTS.items() if key in only] or list(_ROBOTS.values())
    parts = [part for part in _PARTS if part in only] or _PARTS
    robots = {name: robot for name, robot in benchmark_robots(go1).items() if name in names}
    boards, findings = load_boards(folder), Findings()
    for name, robot in robots.items():
        with TemporaryDirectory() as work:
            library = own_library(
                robot, Path(work, "library.npz"), _LIBRARY_RUNS, workers, progress
            )
            cross = partial(
                cross_boards, boards, trials, library=library, workers=workers, robot=robot
            )
            _measure_robot(name, robot, cross, boards, parts, planners, findings)
    if "scaling" in parts:
        time_search(boards, findings)
    return findings


def _measure_robot(
    name: str,
    robot: Robot,
    cross: Callable[..., list[list[CrossingResult]]],
    boards: Sequence[Board],
    parts: Sequence[str],
    planners: Sequence[str],
    findings: Findings,
) -> None:
    rates = {}
    for planner in planners:
        label = f"{name}, {planner}" if len(planners) > 1 else name
        bench = _RobotBench(name, robot, findings.about(label), label)
        for condition in Condition:
            if condition.value in parts and (
                condition is not Condition.CAMERA or name != "bus dog"
            ):
                found = cross(planner, condition=condition)
                bench.add(condition, dict(zip(boards, found, strict=True)))
        rates[planner] = success(_pooled(bench.with_the_map))
    if len(rates) == 2:
        behind = rates["search"] - rates["library"]
        findings.about(name).at_most("library behind search (points)", behind, 5)


class _RobotBench:
    def __init__(self, name: str, robot: Robot, findings: Findings, label: str) -> None:
        self._name, self._robot, self._findings, self._label = name, robot, findings, label
        self.with_the_map: Graded = {}

    def add(self, condition: Condition, results: dict[Board, list[CrossingResult]]) -> None:
        graded: Graded = {}
        findings, head = (
            self._findings.about(condition.value),
            {"robot": self._label, "given": condition.value},
        )
        for board, found in results.items():
            graded.setdefault(board.grade, []).extend(found)
            findings.add_row("Each board", head | {"board": board.name, **summary(found)})
            for seed, result in enumerate(found, 1):
                if result.failure:
                    row = {"board": board.name, "seed": seed, "cause": result.failure}
                    findings.add_row("Failures", head | row)
        for grade, found in graded.items():
            findings.add_row("Crossings", head | {"boards": grade, **summary(found)})
        if condition is Condition.MAP:
            self._check_map(graded, findings)
        elif condition is Condition.CAMERA:
            self._check_camera(graded, findings)
        elif condition is Condition.ROOM:
            floors = Estimate.of(each.floor_speed for each in _pooled(graded)).mean
            share = 100 * floors / Kit.of(self._robot).cruising_speed
            findings.at_least("floors, of the trot's cruising speed (%)", share, 80)
        else:
            findings.at_least("crossed (%)", success(_pooled(graded)), 90)

    def _check_map(self, graded: Graded, findings: Findings) -> None:
        self.with_the_map = graded
        for grade, found in graded.items():
            least_success, least_speed = _WITH_THE_MAP[self._name][grade]
            findings.at_least(f"{grade}, crossed (%)", success(found), least_success)
            if least_speed:
                findings.at_least(f"{grade}, speed (cm/s)", 100 * _speed(found), least_speed)
        ticks = (each.tick_seconds for each in _pooled(graded))
        findings.at_most("tick, p99 (ms)", _milliseconds(ticks, 99), 1)

    def _check_camera(self, graded: Graded, findings: Findings) -> None:
        for grade, found in graded.items():
            findings.at_least(f"{grade}, crossed (%)", success(found), _WITH_THE_CAMERA[grade])
            if grade in self.with_the_map:
                share = 100 * _speed(found) / _speed(self.with_the_map[grade])
                findings.at_least(f"{grade}, of the speed with the map (%)", share, 70)
        results = _pooled(graded)
        findings.at_most("falls (%)", 100 * np.mean([each.fell for each in results]), 2)
        frames = _milliseconds((each.frame_seconds for each in results), 50)
        findings.at_most("a frame into the map, median (ms)", frames, 10)
        plans = _milliseconds((each.plan_seconds for each in results), 99)
        findings.at_most("the next steps' plan, p99 (ms)", plans, 20)
        findings.at_most("share of one core", Estimate.of(each.load for each in results), 1)


def _pooled(graded: Graded) -> list[CrossingResult]:
    return [each for found in graded.values() for each in found]


def _speed(results: Sequence[CrossingResult]) -> float:
    return Estimate.of(each.speed for each in results).mean


def _milliseconds(runs: Iterable[Sequence[float]], percentile: float) -> float:
    return 1e3 * float(
        np.percentile([each for run in runs for each in run] or [math.nan], percentile)
    )
