"""How planning grows with the map's area."""

import time
import tracemalloc
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import median

import numpy as np

from dog_cli.bench.findings import Findings
from dog_cli.bench.terrain.boards import Board
from dog_model.robot import load_robot
from gait_library.courses import Course
from gait_library.plan import NoPlanError
from gait_library.planner import Planner, warm_up


def time_search(boards: Sequence[Board], findings: Findings) -> None:
    warm_up(load_robot())
    slowest = max(_seconds(board.course(trial))[1] for board in boards for trial in range(4))
    course, costs = boards[0].course(0), []
    for factor in (1, 10):
        heights = np.tile(course.height_map.heights, (factor, 1))
        larger = replace(course, height_map=replace(course.height_map, heights=heights))
        prepare, search = map(median, zip(*(_seconds(larger) for _ in range(5)), strict=True))
        tracemalloc.start()
        _seconds(larger)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        row = {"area": factor, "prepare (s)": prepare, "search (s)": search, "peak (MB)": peak}
        findings.add_row("The same course on a larger map", row)
        costs.append(np.array([prepare + search, peak]))
    slower, larger_by = costs[1] / costs[0]
    findings.at_most("slowest search of a course (s)", slowest, 3)
    findings.at_most("ten times the area: time (x)", slower, 10)
    findings.at_most("ten times the area: memory (x)", larger_by, 10)


def _seconds(course: Course) -> tuple[float, float]:
    """To prepare the map, and to search it."""
    robot = load_robot()
    began = time.perf_counter()
    planner = Planner(robot, course.height_map)
    prepared = time.perf_counter()
    with suppress(NoPlanError):
        planner.plan(course.start, course.goal, "search")
    return prepared - began, time.perf_counter() - prepared
