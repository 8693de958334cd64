"""The boards of the terrain benchmarks, their trials, and one crossing of each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dog_cli.output import progress
from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.height_map_files import read_height_map
from dog_model.io.parallel import in_order, run_jobs
from dog_model.robot import load_robot
from dog_stack.crossing import cross
from gait_library.courses import Course
from gait_library.library import Library, open_library
from gait_library.plan import NoPlanError
from gait_library.planner import Planner, warm_up
from gait_library.terrain.generator import KINDS, generate

TRIALS = 20
_OFFSETS = (-0.08, -0.04, 0.0, 0.04, 0.08)
_TIME_LIMIT = 60.0
"""s at size 1."""
_MODERATE = 0.08
"""A higher board is hard, m."""
_SUFFIXES = (".mat", ".npz", ".png", ".csv")


@dataclass(frozen=True, eq=False)
class Board:
    name: str
    height_map: HeightMap

    @property
    def grade(self) -> str:
        return "moderate" if np.nanmax(self.height_map.heights) <= _MODERATE else "hard"

    def course(self, trial: int) -> Course:
        """Trials 0 to 19 pair every quarter turn with every offset. A trial's world is one more."""
        return Course.over(self.height_map, 1.0, trial % 4, _OFFSETS[trial % 5])


class Outcome(NamedTuple):
    speed: float
    """m/s; NaN after a failure."""
    replans: int = 0
    failure: str = ""
    tick_seconds: Sequence[float] = ()


def load_boards(folder: Path | None) -> list[Board]:
    """Without a folder, one generated board of each kind: 6 and 12 cm high in turn."""
    if folder is None:
        return [
            Board(kind, generate(kind, 1, 0.06 if index % 2 else 0.12))
            for index, kind in enumerate(KINDS)
        ]
    files = sorted(file for file in folder.glob("*") if file.suffix.lower() in _SUFFIXES)
    if not files:
        raise InputError(f"{folder}: no folder with height maps ({', '.join(_SUFFIXES)})")
    return [Board(file.stem, read_height_map(file)) for file in files]


def cross_boards(
    boards: Sequence[Board], trials: int, planner: str, library: Path | None, workers: int | None
) -> list[list[Outcome]]:
    """For each board, each trial's outcome."""
    jobs = [(board, trial) for board in boards for trial in range(trials)]
    results = run_jobs(partial(_trial, planner, library), jobs, workers)
    found = in_order(results, len(jobs), f"crossings by the {planner}", progress)
    return [found[start : start + trials] for start in range(0, len(jobs), trials)]


def summary(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    speeds = [100 * outcome.speed for outcome in outcomes if not outcome.failure]
    return {
        "crossed": f"{len(speeds)}/{len(outcomes)}",
        "cm/s": float(np.mean(speeds)) if speeds else math.nan,
        "±": 1.96 * float(np.std(speeds, ddof=1)) / len(speeds) ** 0.5 if speeds[1:] else math.nan,
        "replans": sum(outcome.replans for outcome in outcomes),
        "falls": sum("fell" in outcome.failure for outcome in outcomes),
    }


def success(outcomes: Sequence[Outcome]) -> float:
    """%."""
    return 100 * sum(not outcome.failure for outcome in outcomes) / len(outcomes)


@cache
def _warm_library(file: Path | None) -> Library | None:
    warm_up(load_robot())  # Or the first replan would be charged for loading its kernels.
    return open_library(load_robot(), file)


def _trial(planner: str, library: Path | None, job: tuple[Board, int]) -> Outcome:
    board, trial = job
    course = board.course(trial)
    ready = Planner(load_robot(), course.height_map, _warm_library(library))
    return cross_course(ready, course, planner, trial + 1)


def cross_course(ready: Planner, course: Course, planner: str, seed: int) -> Outcome:
    try:
        run = cross(ready, course.start, course.goal, planner, "pybullet", seed)
    except NoPlanError as error:
        return Outcome(math.nan, 0, str(error))
    late = (run.arrival or 0.0) > _TIME_LIMIT * math.sqrt(ready.robot.size)
    failure = run.failure or ("too slow" if late else "")
    speed = math.nan if failure else run.speed
    return Outcome(speed, len(run.plans) - 1, failure, run.tick_seconds)
