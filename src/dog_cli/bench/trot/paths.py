"""Path following before any learning, and after a minute of it."""

from collections.abc import Sequence
from typing import Any

from dog_cli.bench.findings import Findings
from dog_cli.bench.trot.grid_plans import measure_grid_plans
from dog_cli.bench.trot.laps import adapted_policies, run_laps
from dog_model.geometry.shapes import CIRCLES, SHAPES
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy
from omni_gait.shipped import choose_policy

_UNLEARNED = {"lap (s)": 14.0, "distance (cm)": 1.0, "angle (rad)": 0.07}
_ERRORS = {"distance (cm)": 0.5, "angle (rad)": 0.023, "foot hit (s)": 0.03}
_OTHER_SEEDS, _GRID_SEEDS = 10, 3


def measure_paths(kit: Kit, seeds: int, workers: int | None) -> Findings:
    circles = {name: circle() for name, circle in CIRCLES.items()}
    others = {name: shape() for name, shape in SHAPES.items() if name not in CIRCLES} | {
        f"{name}, radius {radius} m": SHAPES[name](radius)
        for name, radius in (("circle-spin", 0.25), ("circle-tangent", 0.25), ("circle-fixed", 1.5))
    }
    adapted, robot_times = adapted_policies(kit, seeds, workers)
    conditions: dict[str, tuple[Any, Sequence[Policy | None], bool, dict[str, float]]] = {
        "no learning": (circles, [None] * seeds, True, _UNLEARNED),
        "as shipped": (circles, [choose_policy(kit)] * seeds, False, _UNLEARNED),
        "adapted": (circles, adapted, False, {"lap (s)": 9.0, **_ERRORS}),
        "adapted, other paths": (others, adapted[:_OTHER_SEEDS], False, _ERRORS),
    }
    findings = Findings()
    findings.at_most("robot time to adapt (s)", max(robot_times), 60)
    for condition, (paths, policies, frozen, bounds) in conditions.items():
        laps = run_laps(kit, paths, policies, frozen, condition, workers)
        title = f"{condition}: seeds 1 to {len(policies)}, means with 95 % intervals"
        findings.tables[title] = [lap.row(path=name) for name, lap in laps.items()]
        for name, lap in laps.items():
            lap.check(findings.about(f"{condition}, {name}"), bounds)
    measure_grid_plans(findings, kit, min(seeds, _GRID_SEEDS), workers)
    return findings
