"""Table I of the path following paper, with the paper's own gait."""

from collections.abc import Mapping, Sequence

from dog_cli.bench.findings import Findings, Row
from dog_cli.bench.papers.centering import Comparison
from dog_cli.bench.robots import benchmark_robots
from dog_cli.bench.trot.laps import FIGURES
from dog_cli.estimate import Estimate
from dog_model.errors import InputError
from dog_model.geometry.shapes import CIRCLES
from omni_gait.balance.adaptation import DURATION, check_duration
from omni_gait.kit import Kit

ROBOTS = {"littledog": "LittleDog", "busdog": "bus dog"}

_PUBLISHED = {
    ("circle-spin", "learned"): ((31.65, 2.43), (1.79, 0.09), (0.079, 0.006), (0.092, 0.009)),
    ("circle-spin", "hand-tuned"): ((34.33, 1.19), (1.84, 0.07), (0.067, 0.013), (0.098, 0.009)),
    ("circle-spin", "none"): ((46.70, 5.94), (2.42, 0.10), (0.075, 0.009), (0.120, 0.013)),
    ("circle-tangent", "learned"): ((20.50, 0.18), (1.03, 0.36), (0.070, 0.011), (0.063, 0.007)),
    ("circle-tangent", "hand-tuned"): ((31.69, 0.45), (1.98, 0.21), (0.077, 0.006), (0.106, 0.010)),
    ("circle-tangent", "none"): ((32.10, 1.79), (2.80, 0.41), (0.070, 0.002), (0.151, 0.016)),
    ("circle-fixed", "learned"): ((25.58, 1.46), (1.58, 0.11), (0.046, 0.007), (0.084, 0.006)),
    ("circle-fixed", "hand-tuned"): ((28.57, 2.21), (1.85, 0.16), (0.071, 0.009), (0.097, 0.006)),
    ("circle-fixed", "none"): ((40.07, 0.62), (2.03, 0.07), (0.058, 0.012), (0.129, 0.007)),
}
"""The mean and the margin of each of `FIGURES`, over five runs of a physical LittleDog."""


def compare_centerings(
    only: Sequence[str], seeds: int, workers: int | None, duration: float = DURATION
) -> dict[str, Comparison]:
    """By robot. The proportional rule of thumb stands in for the paper's hand-tuned centering."""
    if unknown := set(only) - set(ROBOTS):
        raise InputError(f"no robot is named {min(unknown)!r}; choose {' or '.join(ROBOTS)}")
    check_duration(duration)
    found, robots = {}, benchmark_robots(None)
    for name in map(ROBOTS.__getitem__, only or ROBOTS):
        kit = Kit.of(robots[name], "paper")
        baselines = {"proportional": kit.proportional_policy(), "none": None}
        found[name] = Comparison.run(kit, baselines, seeds, workers, duration)
    return found


def table_one(comparisons: Mapping[str, Comparison]) -> Findings:
    findings, gains = Findings(), "What learned centering saves over none"
    for path in CIRCLES:
        (learned, _), (none, _) = (_PUBLISHED[path, name][0] for name in ("learned", "none"))
        for robot, found in comparisons.items():
            saved = found.time_saved("none", path)
            published = {"in the paper (%)": round(100 * (1 - learned / none))}
            findings.add_row(gains, {"path": path, "robot": robot, **saved, **published})
    for robot, found in comparisons.items():
        title = f"Table I, {robot}: seeds 1 to {len(found.worlds)}"
        findings.tables[f"{title}; adapt failed in {found.failed_adaptations}"] = found.rows()
    findings.tables["Table I as published: a physical LittleDog, five runs"] = _published_rows()
    return findings


def _published_rows() -> list[Row]:
    return [
        {"path": path, "centering": centering}
        | {figure: Estimate(*cell, count=5) for figure, cell in zip(FIGURES, cells, strict=True)}
        for (path, centering), cells in _PUBLISHED.items()
    ]
