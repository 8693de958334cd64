"""The paper's Table I for both gaits, and what the minute on the robot earns."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dog_cli.bench.findings import Findings
from dog_cli.bench.trot.laps import FIGURES, Laps, adapted_policies, run_laps
from dog_model.robot import Robot
from dog_model.shapes import CIRCLES
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy
from omni_gait.shipped import choose_basis

Table = dict[str, dict[str, Laps]]
"""By centering, then by path."""


def measure_balance(
    robot: Robot, seeds: int, paper_seeds: int, workers: int | None, plot: Path | None
) -> Findings:
    findings, tables = Findings(), {}
    for gait, count in (("paper", paper_seeds), ("default", seeds)):
        tables[gait], seconds = _table(Kit.of(robot, gait), count, workers)
        title = f"{gait} gait, frozen, seeds 1 to {count}; learned in {seconds:.0f} s on the robot"
        findings.tables[title] = [
            laps[path].row(path=path, centering=centering)
            for path in CIRCLES
            for centering, laps in tables[gait].items()
        ]
    for path in CIRCLES:
        learned, shipped = (
            tables["default"][name][path].mean("foot hit (s)") for name in ("learned", "shipped")
        )
        findings.at_most(f"{path}: foot hit RMSE, adapted over shipped", learned / shipped, 0.7)
    if plot:
        _draw(tables, plot)
    return findings


def _table(kit: Kit, seeds: int, workers: int | None) -> tuple[Table, float]:
    learned, robot_times = adapted_policies(kit, seeds, workers)
    centerings: dict[str, Sequence[Policy | None]] = {
        "learned": learned,
        "shipped": [choose_basis(kit).mean_policy] * seeds,
        "proportional": [kit.proportional_policy()] * seeds,
        "none": [None] * seeds,
    }
    paths = {name: circle() for name, circle in CIRCLES.items()}
    table = {
        name: run_laps(kit, paths, policies, True, f"{kit.name} gait, {name}", workers)
        for name, policies in centerings.items()
    }
    return table, float(np.mean(robot_times))


def _draw(tables: dict[str, Table], file: Path) -> None:
    from matplotlib.figure import Figure

    from dog_cli.reports.figures import save_figure

    figure = Figure(figsize=(12, 5.5), layout="constrained")
    for row, (gait, table) in zip(figure.subplots(2, 4), tables.items(), strict=True):
        for axes, name in zip(row, FIGURES, strict=True):
            for index, (centering, laps) in enumerate(table.items()):
                means = [lap.mean(name) for lap in laps.values()]
                margins = [lap.estimate(name).margin for lap in laps.values()]
                axes.bar(
                    np.arange(3) + 0.2 * index - 0.3, means, 0.2, yerr=margins, label=centering
                )
            axes.set_xticks(range(3), [path.removeprefix("circle-") for path in CIRCLES])
            axes.set_title(f"{gait} gait: {name}")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    save_figure(file, figure)
