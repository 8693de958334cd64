"""Records the search on generated terrain."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from dog_model.archive import Arrays
from dog_model.errors import InputError
from dog_model.parallel import run_resumable
from dog_model.robot import Robot
from dog_model.state import Pose2D
from gait_library.courses import Course
from gait_library.plan import NoPlanError
from gait_library.planner import Planner
from gait_library.records import Run, pack_runs, unpack_runs

TRAINING_SEED = 1_000_000
TEST_SEED = 500_000
"""The first seeds of each kind. A library's seeds only go up, so it never meets a test's terrain."""
_SEEDS_PER_RUN = 10
"""A run tries its next terrain when the search finds no plan on one."""


def run_seeds(first: int, count: int) -> range:
    return range(first, first + count * _SEEDS_PER_RUN, _SEEDS_PER_RUN)


def record_runs(
    robot: Robot,
    seeds: Sequence[int],
    folder: Path,
    workers: int | None = None,
    cluster: str | None = None,
) -> Iterator[tuple[int, list[Run]]]:
    """Each seed's index and run, as they finish. `folder` keeps them, so a killed job resumes."""
    work = partial(_recorded, robot)
    for index, arrays in run_resumable(work, seeds, folder, _recipe(robot), workers, cluster):
        yield index, unpack_runs(arrays) if arrays else []


def lesson_course(seed: int, size: float) -> Course:
    """Mostly crossings, some askew; now and then backward, or ending in a turn."""
    course, random = Course.generated(seed, size), np.random.default_rng([seed, 99])
    start, goal = course.start, course.goal
    start = start._replace(x=start.x + size * random.uniform(-0.07, 0.07))
    goal = goal._replace(x=goal.x + size * random.uniform(-0.07, 0.07))
    style = random.uniform()
    if style < 0.3:
        start = start._replace(yaw=random.normal(0, 0.2))
        goal = Pose2D(goal.x, size * random.uniform(-0.1, 0.1), random.normal(0, 0.2))
    elif style < 0.36:
        start, goal = start._replace(yaw=math.pi), goal._replace(yaw=math.pi)
    elif style < 0.42:
        goal = goal._replace(yaw=random.uniform(-2, 2))
    return Course(course.height_map, start, goal)


def _recorded(robot: Robot, seed: int) -> Arrays:
    for attempt in range(seed, seed + _SEEDS_PER_RUN):
        course = lesson_course(attempt, robot.size)
        planner = Planner(robot, course.height_map)
        try:
            plan = planner.plan(course.start, course.goal, "search")
        except (NoPlanError, InputError):
            continue
        return pack_runs([Run.of(planner.terrain, plan)])
    return {}


def _recipe(robot: Robot) -> str:
    """Runs kept by another robot or by another version of the search are not taken up."""
    return robot.urdf.text + "".join(
        file.read_text() for file in sorted(Path(__file__).parent.glob("*.py"))
    )
