"""`omnidog bench crossing`."""

import math
import time
import tracemalloc
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from dog_cli.bench.findings import Findings, Target
from dog_cli.bench.terrain.boards import Board, Outcome, cross_boards, load_boards, success, summary
from dog_model.robot import load_robot
from gait_library.courses import Course
from gait_library.plan import NoPlanError
from gait_library.planner import Planner, warm_up

_GOALS = {"moderate": (95.0, 11.2), "hard": (80.0, 7.2)}
"""Success, %, and speed, cm/s."""


def measure_crossing(
    folder: Path | None, trials: int, planners: Sequence[str], workers: int | None
) -> Findings:
    boards, findings, rates = load_boards(folder), Findings(), {}
    warm_up(load_robot())
    for planner in planners:
        outcomes = dict(
            zip(boards, cross_boards(boards, trials, planner, None, workers), strict=True)
        )
        rows = [_row(board.name, board.grade, found) for board, found in outcomes.items()]
        for grade, (least_success, least_speed) in _GOALS.items():
            if pooled := [one for b in boards if b.grade == grade for one in outcomes[b]]:
                rows.append(row := _row("all", grade, pooled))
                findings.targets += [
                    Target(
                        f"{planner}, {grade}: crossed (%)", success(pooled), ">=", least_success
                    ),
                    Target(f"{planner}, {grade}: speed (cm/s)", row["cm/s"], ">=", least_speed),
                ]
        findings.tables[f"Crossings by the {planner}"] = rows
        findings.tables[f"Failures of the {planner}"] = [
            {"board": board.name, "seed": trial + 1, "cause": outcome.failure}
            for board, found in outcomes.items()
            for trial, outcome in enumerate(found)
            if outcome.failure
        ]
        everything = [one for found in outcomes.values() for one in found]
        rates[planner] = success(everything)
        ticks = [tick for one in everything for tick in one.tick_seconds] or [math.nan]
        p99 = 1e3 * float(np.percentile(ticks, 99))
        findings.targets.append(Target(f"{planner}: crawl tick, p99 (ms)", p99, "<=", 1.0))
    if len(rates) == 2:
        behind = rates["search"] - rates["library"]
        findings.targets.append(Target("library behind search (points)", behind, "<=", 5.0))
    _time_search(boards, findings)
    return findings


def _row(name: str, grade: str, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    return {"board": name, "class": grade, **summary(outcomes)}


def _time_search(boards: Sequence[Board], findings: Findings) -> None:
    slowest = max(_seconds(board.course(trial))[1] for board in boards for trial in range(4))
    course, rows = boards[0].course(0), []
    for factor in (1, 10):
        heights = np.tile(course.height_map.heights, (factor, 1))
        larger = replace(course, height_map=replace(course.height_map, heights=heights))
        prepare, search = map(median, zip(*(_seconds(larger) for _ in range(5)), strict=True))
        tracemalloc.start()
        _seconds(larger)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        rows.append(
            {"area": factor, "prepare (s)": prepare, "search (s)": search, "peak (MB)": peak}
        )
    small, large = ((row["prepare (s)"] + row["search (s)"], row["peak (MB)"]) for row in rows)
    findings.tables["The same course on a larger map"] = rows
    findings.targets += [
        Target("slowest search of a course (s)", slowest, "<=", 3.0),
        Target("ten times the area: time (x)", large[0] / small[0], "<=", 10.0),
        Target("ten times the area: memory (x)", large[1] / small[1], "<=", 10.0),
    ]


def _seconds(course: Course) -> tuple[float, float]:
    """To prepare the map, and to search it."""
    robot = load_robot()
    began = time.perf_counter()
    planner = Planner(robot, course.height_map)
    prepared = time.perf_counter()
    with suppress(NoPlanError):
        planner.plan(course.start, course.goal, "search")
    return prepared - began, time.perf_counter() - prepared
