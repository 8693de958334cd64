"""The boards of the terrain benchmarks, their trials, and one crossing of each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dog_cli.bench.runner import first_seeds, run_cases
from dog_cli.estimate import Estimate
from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.height_map_files import read_height_map
from dog_model.robot import Robot, load_robot
from dog_model.state import TICK
from dog_stack.crossing import Crossing, cross
from gait_library.courses import Course
from gait_library.library import open_library
from gait_library.plan import NoPlanError
from gait_library.planner import Planner
from gait_library.terrain.generator import KINDS, generate

TRIALS = 20
_OFFSETS = (-0.08, -0.04, 0.0, 0.04, 0.08)
_TIME_LIMIT, _ROOM_TIME_LIMIT = 60.0, 120.0
"""s."""
_MODERATE = 0.08
"""A higher board is hard. This and the following are m at size 1."""
_ROOM_FLOOR, _NEAR_THE_BOARD = 3.0, 0.3
_MAP_ERROR, _MAP_NOISE = 0.02, 0.005
_HOLES = 0.05
_SUFFIXES = (".mat", ".npz", ".png", ".csv")


class Condition(Enum):
    MAP = "map"
    CAMERA = "camera"
    """With the sensors `onboard`."""
    ROOM = "room"
    SHIFTED = "shifted"
    """The map lies 2 cm off, in a level direction that the seed picks."""
    NOISY = "noisy"
    """The map has 5 mm of noise, and 5 % of its cells are missing."""


@dataclass(frozen=True, eq=False)
class Board:
    name: str
    height_map: HeightMap

    @property
    def grade(self) -> str:
        return "moderate" if np.nanmax(self.height_map.heights) <= _MODERATE else "hard"

    def course(self, trial: int, size: float = 1.0, room: bool = False) -> Course:
        """Trials 0 to 19 pair every quarter turn with every offset. A trial's world is one more."""
        (cell_x, cell_y), heights = self.height_map.cell, self.height_map.heights
        board = HeightMap(size * heights, (0.0, 0.0), (size * cell_x, size * cell_y))
        floor = {"floor": _ROOM_FLOOR} if room else {}
        return Course.over(board, size, trial % 4, size * _OFFSETS[trial % 5], **floor)


class CrossingResult(NamedTuple):
    speed: float
    """m/s; NaN after a failure."""
    failure: str = ""
    fell: bool = False
    replans: int = 0
    floor_speed: float = math.nan
    """Further than `_NEAR_THE_BOARD` from it, m/s."""
    load: float = math.nan
    """The stack's computing time over the simulated time."""
    tick_seconds: Sequence[float] = ()
    plan_seconds: Sequence[float] = ()
    frame_seconds: Sequence[float] = ()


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
    boards: Sequence[Board],
    trials: int,
    planner: str,
    library: Path | None,
    workers: int | None,
    robot: Robot | None = None,
    condition: Condition = Condition.MAP,
) -> list[list[CrossingResult]]:
    """For each board, each trial's result. The robot is LittleDog, if none is given."""
    robot = robot or load_robot()
    robot = robot.with_sensors("onboard") if condition is Condition.CAMERA else robot
    cases = {board: partial(_trial, robot, condition, planner, library, board) for board in boards}
    label = f"{robot.name} on {robot.actuator.name}, {condition.value}"
    return list(run_cases(cases, first_seeds(trials), label, workers).values())


def summary(results: Sequence[CrossingResult]) -> dict[str, Any]:
    return {
        "crossed": f"{sum(not each.failure for each in results)}/{len(results)}",
        "cm/s": Estimate.of(100 * each.speed for each in results),
        "stops": sum(each.replans for each in results),
        "falls": sum(each.fell for each in results),
    }


def success(results: Sequence[CrossingResult]) -> float:
    """%."""
    return 100 * sum(not each.failure for each in results) / len(results) if results else math.nan


def cross_course(
    ready: Planner, course: Course, planner: str, seed: int, condition: Condition = Condition.MAP
) -> CrossingResult:
    camera, truth = condition is Condition.CAMERA, course.height_map
    try:
        run = cross(
            ready, course.start, course.goal, planner, seed=seed, camera=camera, ground=truth
        )
    except (NoPlanError, InputError) as error:
        return CrossingResult(math.nan, str(error))
    limit = _ROOM_TIME_LIMIT if condition is Condition.ROOM else _TIME_LIMIT
    failure = run.failure or ("too slow" if (run.arrival or 0.0) > limit else "")
    computing = sum(run.tick_seconds) + sum(run.frame_seconds) + run.planning_seconds
    return CrossingResult(
        math.nan if failure else run.speed,
        failure,
        run.trace.fallen,
        run.replans,
        math.nan if failure else _floor_speed(run, course, ready.robot.size),
        computing / (len(run.trace) * TICK),
        run.tick_seconds,
        run.plan_seconds,
        run.frame_seconds,
    )


_opened = cache(open_library)


def _trial(
    robot: Robot, condition: Condition, planner: str, library: Path | None, board: Board, seed: int
) -> CrossingResult:
    course = board.course(seed - 1, robot.size, condition is Condition.ROOM)
    given = _spoiled(course.height_map, condition, robot.size, seed)
    ready = Planner(robot, given, _opened(robot, library))
    return cross_course(ready, course, planner, seed, condition)


def _spoiled(ground: HeightMap, condition: Condition, size: float, seed: int) -> HeightMap:
    random = np.random.default_rng([seed, 11])
    if condition is Condition.SHIFTED:
        origin = complex(*ground.origin) + _MAP_ERROR * size * np.exp(2j * np.pi * random.uniform())
        return replace(ground, origin=(float(origin.real), float(origin.imag)))
    if condition is Condition.NOISY:
        heights = random.normal(ground.heights, _MAP_NOISE * size)
        heights[random.uniform(size=heights.shape) < _HOLES] = np.nan
        return replace(ground, heights=heights)
    return ground


def _floor_speed(run: Crossing, course: Course, size: float) -> float:
    """The board begins at x = 0, and lies midway between start and goal."""
    x = run.trace["x"][: round((run.arrival or 0.0) / TICK) + 1]
    near, length = _NEAR_THE_BOARD * size, course.goal.x + course.start.x
    on_floor = ((x < -near) | (x > length + near))[1:]
    return float(np.diff(x)[on_floor].mean() / TICK) if on_floor.any() else math.nan
