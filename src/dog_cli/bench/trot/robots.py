"""Other quadrupeds, straight from their URDFs and after `omnidog setup`."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from dog_cli.bench.commands import run_command
from dog_cli.bench.findings import Findings
from dog_cli.bench.runner import over_seeds
from dog_cli.bench.terrain.boards import CrossingResult, cross_course, summary
from dog_cli.bench.trot.laps import Laps, run_laps
from dog_cli.choices import Choices
from dog_model.geometry.shapes import CIRCLES
from dog_model.robot import Robot
from gait_library.courses import Course
from gait_library.planner import Planner, warm_up
from gait_library.terrain.generator import KINDS

_BUNDLED = (
    "a1/a1.urdf",
    "aliengo/aliengo.urdf",
    "mini_cheetah/mini_cheetah.urdf",
    "laikago/laikago_toes_zup.urdf",
)
_RADIUS = 1.0
_TERRAIN_HEIGHT = 0.05
"""m at size 1."""


def measure_robots(
    files: list[Path], seeds: int, with_setup: bool, workers: int | None
) -> Findings:
    import pybullet_data

    findings, rows, crossings = Findings(), [], []
    for file in files or [Path(pybullet_data.getDataPath(), name) for name in _BUNDLED]:
        plain = Choices.of(str(file))
        length, name = plain.kit.robot.hip_to_hip, file.stem
        laps = _circles(plain, seeds, name, workers)
        servos = plain.kit.robot.actuator.name
        rows += _rows(laps, length, robot=name, servos=servos, settings="derived")
        _check(findings.about(f"{name}, from the URDF"), laps, 3.0)
        crossings.append(_crossings(plain.kit.robot, name, workers))
        if not with_setup:
            continue
        with tempfile.TemporaryDirectory() as folder:
            limit = ("--workers", str(workers)) if workers else ()
            cost = run_command("setup", str(file), "--out", folder, *limit)
            laps = _circles(Choices.of(params=Path(folder, "params.yaml")), seeds, name, workers)
        rows += _rows(laps, length, robot=name, servos=servos, settings="setup")
        slowest = min(_pace(lap, length) for lap in laps.values())
        findings.at_most(f"{name}: setup (min)", cost.seconds / 60, 10)
        after_setup = findings.about(f"{name}, after setup")
        _check(after_setup, laps, 3 * length)
        after_setup.at_least("hip-to-hip lengths a second", slowest, 1)
    findings.tables[f"Circles of radius {_RADIUS:g} m, seeds 1 to {seeds}"] = rows
    findings.tables["One generated course of each kind, by search, in the world of seed 1"] = (
        crossings
    )
    return findings


def _circles(chosen: Choices, seeds: int, label: str, workers: int | None) -> dict[str, Laps]:
    paths = {name: circle(_RADIUS) for name, circle in CIRCLES.items()}
    return run_laps(chosen.kit, paths, [chosen.policy()] * seeds, False, label, workers)


def _crossings(robot: Robot, name: str, workers: int | None) -> dict[str, Any]:
    runs = over_seeds(partial(_cross, robot), range(len(KINDS)), f"{name} on terrain", workers)
    return {"robot": name, **summary(runs)}


def _cross(robot: Robot, terrain: int) -> CrossingResult:
    course = Course.generated(terrain, robot.size, _TERRAIN_HEIGHT)
    warm_up(robot)
    return cross_course(Planner(robot, course.height_map), course, "search", seed=1)


def _pace(laps: Laps, length: float) -> float:
    return CIRCLES["circle-fixed"](_RADIUS).length / laps.mean("lap (s)") / length


def _rows(laps: dict[str, Laps], length: float, **labels: str) -> list[dict[str, Any]]:
    return [
        {**lap.row(**labels, path=path), "lengths/s": _pace(lap, length)}
        for path, lap in laps.items()
    ]


def _check(findings: Findings, laps: dict[str, Laps], centimetres: float) -> None:
    findings.at_most("falls or unfinished", sum(lap.failures for lap in laps.values()), 0)
    worst = max(lap.mean("distance (cm)") for lap in laps.values())
    findings.at_most("distance (cm), worst circle", worst, centimetres)
