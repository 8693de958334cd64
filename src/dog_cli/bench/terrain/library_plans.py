"""The library's whole plans against the search's."""

import time
from collections.abc import Sequence
from statistics import mean, median

import numpy as np

from dog_cli.bench.findings import Findings, Target
from dog_cli.output import progress
from dog_model.errors import InputError
from gait_library.courses import Course
from gait_library.learned.records import Run, Scene
from gait_library.library import Library
from gait_library.plan import NoPlanError, Plan
from gait_library.planner import Planner


def compare_plans(
    name: str, library: Library, courses: Sequence[Course], findings: Findings
) -> list[Run]:
    """Adds to `findings`, and returns the search's runs."""
    pairs, runs, preparations, invalid = [], [], [], 0
    for course in progress(courses, f"plans on the {name}", len(courses)):
        began = time.perf_counter()
        planner = Planner(library.robot, course.height_map, library)
        preparations.append(time.perf_counter() - began)
        searched, recalled = (_plan(planner, course, method) for method in ("search", "library"))
        if searched and recalled:
            pairs.append((searched, recalled))
            runs.append(Run.of(planner.terrain, searched))
        invalid += sum(not _valid(planner, plan) for plan in (searched, recalled) if plan)
    if not pairs:
        raise NoPlanError(f"no course on the {name} has a plan")
    rows = [
        {
            "planner": planner_name,
            "plans": f"{len(plans)}/{len(courses)}",
            "cost": mean(plan.cost for plan in plans),
            "median (ms)": 1e3 * median(plan.seconds for plan in plans),
            "mean (ms)": 1e3 * mean(plan.seconds for plan in plans),
            "p95 (ms)": 1e3 * float(np.percentile([plan.seconds for plan in plans], 95)),
        }
        for planner_name, plans in zip(("search", "library"), zip(*pairs, strict=True), strict=True)
    ]
    findings.tables[f"Whole plans: {name}"] = rows
    excess = sum(b.cost for _, b in pairs) / sum(a.cost for a, _ in pairs) - 1
    handed = mean(step.source == "search" for _, plan in pairs for step in plan.steps)
    speedup = median(a.seconds / b.seconds for a, b in pairs)
    findings.targets += [
        Target(f"{name}: invalid plans", invalid, "<=", 0),
        Target(f"{name}: cost above the search's (%)", 100 * excess, "<=", 10.0),
        Target(f"{name}: steps handed to the search (%)", 100 * handed, "<=", 5.0),
        Target(
            f"{name}: a course, median (ms)", 1e3 * median(b.seconds for _, b in pairs), "<=", 25.0
        ),
        Target(f"{name}: faster than the search, median (x)", speedup, ">=", 100.0),
        Target(f"{name}: preparing a map, median (ms)", 1e3 * median(preparations), "<=", 100.0),
    ]
    return runs


def step_seconds(library: Library, scenes: Sequence[Scene]) -> float:
    """The mean time to find, check and rank one step's footholds."""
    began = time.perf_counter()
    for terrain, track, situations in scenes:
        for feet, turn, _ in situations:
            library.advise(terrain, track, feet, turn)
    return (time.perf_counter() - began) / sum(len(scene.situations) for scene in scenes)


def _plan(planner: Planner, course: Course, method: str) -> Plan | None:
    try:
        return planner.plan(course.start, course.path or course.goal, method)
    except (NoPlanError, InputError):
        return None


def _valid(planner: Planner, plan: Plan) -> bool:
    try:
        planner.adopt(plan.start, plan.steps, route=plan.route)
    except NoPlanError:
        return False
    return True
