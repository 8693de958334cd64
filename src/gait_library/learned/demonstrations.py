"""Records the search on generated terrain."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from dog_model.errors import InputError
from dog_model.io.archive import Arrays
from dog_model.io.parallel import Progress, in_order, no_progress, run_resumable
from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.state import Pose2D
from gait_library.courses import Course
from gait_library.learned.library_files import LIBRARY_FILE
from gait_library.learned.records import Run, pack_runs, unpack_runs
from gait_library.plan import NoPlanError
from gait_library.planner import Planner
from gait_library.settings import PlannerSettings

_FIRST_HELD_OUT = 500_000
_TRAINING_SET = 1_000_000
"""Each set of training terrains begins at a multiple of this seed, above all that are held out."""
_SEEDS_PER_RUN = 10
"""A run tries its next terrain when the search finds no plan on one."""


def training_seeds(count: int, training_set: int = 0) -> range:
    return _seeds(_TRAINING_SET * (1 + training_set), count)


def held_out_seeds(count: int) -> range:
    return _seeds(_FIRST_HELD_OUT, count)


def _seeds(first: int, count: int) -> range:
    return range(first, first + count * _SEEDS_PER_RUN, _SEEDS_PER_RUN)


def record_runs(
    robot: Robot,
    seeds: Sequence[int],
    folder: Path,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
) -> list[Run]:
    """In the order of `seeds`. `folder` keeps each finished run, so a killed job resumes."""
    recipe = f"{robot.urdf.text} {PlannerSettings.of(robot)!r} {LIBRARY_FILE.version}"
    results = run_resumable(partial(_recorded, robot), seeds, folder, recipe, workers, cluster)
    found = in_order(results, len(seeds), "runs of the search", progress)
    return [run for arrays in found if arrays for run in unpack_runs(arrays)]


def training_course(seed: int, size: float) -> Course:
    """Mostly crossings, some askew; one in six is a manoeuvre in any direction."""
    course, random = Course.generated(seed, size), np.random.default_rng([seed, 99])
    start, goal, style = course.start, course.goal, random.uniform()
    if style < 1 / 6:
        return _manoeuvre(seed, size, random)
    start = start._replace(x=start.x + size * random.uniform(-0.07, 0.07))
    goal = goal._replace(x=goal.x + size * random.uniform(-0.07, 0.07))
    if style < 0.4:
        start = start._replace(yaw=random.normal(0, 0.2))
        goal = Pose2D(goal.x, size * random.uniform(-0.1, 0.1), random.normal(0, 0.2))
    return Course(course.height_map, start, goal)


def _manoeuvre(seed: int, size: float, random: np.random.Generator) -> Course:
    """From the floor onto low terrain, along a bent path with headings of its own."""
    ground = Course.generated(seed, size, random.uniform(0.0, 0.06)).height_map
    x, y = np.array([-0.3, random.uniform(-0.2, 0.1), 0.3]), random.uniform(-0.1, 0.1, 3)
    headings = random.uniform(-math.pi, math.pi) + np.cumsum(random.choice([-1.5, 0.0, 1.5], 3))
    path = PlanarPath.through(size * np.column_stack([x, y]), headings)
    return Course(ground, path.start, path.goal, path)


def _recorded(robot: Robot, seed: int) -> Arrays:
    for attempt in range(seed, seed + _SEEDS_PER_RUN):
        course = training_course(attempt, robot.size)
        planner = Planner(robot, course.height_map)
        try:
            plan = planner.plan(course.start, course.path or course.goal, "search")
        except (NoPlanError, InputError):
            continue
        return pack_runs([Run.of(planner.terrain, plan)])
    return {}
