"""The library's whole plans against the search's, and against those made with no learning."""

import math
import time
from collections.abc import Sequence
from statistics import mean, median
from typing import Any, NamedTuple

import numpy as np

from dog_cli.bench.findings import Findings
from dog_cli.estimate import Estimate
from dog_cli.output import progress
from dog_model.errors import InputError
from gait_library.courses import Course
from gait_library.learned.advisers import Adviser, CheapestAdviser
from gait_library.learned.records import Run, Scene
from gait_library.library import Library
from gait_library.plan import NoPlanError, Plan
from gait_library.planner import Planner

_NARROW_BEAM = 2
_SEARCH, _NARROW, _CHEAPEST, _LIBRARY = "search", "narrow search", "cheapest", "library"


class AuditedPlanner(Planner):
    """It counts the plans that its validator throws out, which a caller takes for no plan."""

    rejected = 0

    def validated(self, *plan: Any, **options: Any) -> Plan:
        try:
            return super().validated(*plan, **options)
        except NoPlanError:
            self.rejected += 1
            raise


class _Attempt(NamedTuple):
    plan: Plan | None
    rejected: int


def compare_plans(
    name: str, library: Library, courses: Sequence[Course], findings: Findings
) -> list[Run]:
    """Adds to `findings`, and returns the search's runs."""
    results: list[dict[str, _Attempt]] = []
    runs, preparations = [], []
    for course in progress(courses, f"plans on the {name}", len(courses)):
        began = time.perf_counter()
        planner = AuditedPlanner(library.robot, course.height_map)
        preparations.append(time.perf_counter() - began)
        narrow = planner.settings.changed(beam_width=_NARROW_BEAM)
        attempts = {
            _SEARCH: _attempt(planner, course, None),
            _NARROW: _attempt(
                AuditedPlanner(library.robot, course.height_map, None, narrow), course, None
            ),
            _CHEAPEST: _attempt(planner, course, CheapestAdviser()),
            _LIBRARY: _attempt(planner, course, library),
        }
        results.append(attempts)
        if searched := attempts[_SEARCH].plan:
            runs.append(Run.of(planner.terrain, searched))
    _report(name, results, findings)
    findings.about(name).at_most("preparing a map, median (ms)", 1e3 * median(preparations), 100)
    return runs


def step_seconds(library: Library, scenes: Sequence[Scene]) -> float:
    """The mean time to find, check and rank one step's footholds."""
    began = time.perf_counter()
    for terrain, track, situations in scenes:
        for feet, step, _ in situations:
            library.advise(terrain, track, feet, step)
    return (time.perf_counter() - began) / sum(len(scene.situations) for scene in scenes)


def _attempt(planner: AuditedPlanner, course: Course, adviser: Adviser | None) -> _Attempt:
    planner.adviser, planner.rejected = adviser, 0
    try:
        method = "library" if adviser else "search"
        plan = planner.plan(course.start, course.path or course.goal, method)
    except (NoPlanError, InputError):
        return _Attempt(None, planner.rejected)
    return _Attempt(plan, planner.rejected)


def _report(name: str, results: Sequence[dict[str, _Attempt]], findings: Findings) -> None:
    """Costs and times are over the courses on which every planner has a plan."""
    common = [each for each in results if all(attempt.plan for attempt in each.values())]
    if not common:
        raise NoPlanError(f"no course on the {name} has a plan")
    plans = {key: [plan for each in common if (plan := each[key].plan)] for key in results[0]}
    rows: dict[str, dict[str, Any]] = {}
    for key, own in plans.items():
        seconds = [plan.seconds for plan in own]
        rows[key] = {
            "planner": key,
            "plans": f"{sum(each[key].plan is not None for each in results)}/{len(results)}",
            "invalid": sum(each[key].rejected for each in results),
            "cost": mean(plan.cost for plan in own),
            "above the search's (%)": _excess(own, plans[_SEARCH]),
            "steps by search (%)": 100 * mean(s.source == "search" for p in own for s in p.steps),
            "median (ms)": 1e3 * median(seconds),
            "p95 (ms)": 1e3 * float(np.percentile(seconds, 95)),
        }
        findings.add_row(f"Whole plans: {name}", rows[key])
    ours, about = rows[_LIBRARY], findings.about(name)
    gap = _excess(plans[_LIBRARY], plans[_CHEAPEST])
    pairs = zip(plans[_SEARCH], plans[_LIBRARY], strict=True)
    about.at_most("plans that the validator rejected", sum(r["invalid"] for r in rows.values()), 0)
    about.at_most("cost above the search's (%)", ours["above the search's (%)"], 10)
    about.at_most(
        "cost above the cheapest baseline's, top of the 95 % interval (%)",
        gap.mean + (0.0 if math.isnan(gap.margin) else gap.margin),
        0,
    )
    about.at_most("steps handed to the search (%)", ours["steps by search (%)"], 5)
    about.at_most("a course, median (ms)", ours["median (ms)"], 25)
    about.at_least(
        "faster than the search, median (x)", median(a.seconds / b.seconds for a, b in pairs), 100
    )


def _excess(plans: Sequence[Plan], others: Sequence[Plan]) -> Estimate:
    """Course by course, %."""
    return Estimate.of(100 * (a.cost / b.cost - 1) for a, b in zip(plans, others, strict=True))
