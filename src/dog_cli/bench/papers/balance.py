"""What the minute on the robot earns the default gait."""

from pathlib import Path

from dog_cli.bench.findings import Findings
from dog_cli.bench.papers.centering import LEARNED, Comparison
from dog_model.geometry.shapes import CIRCLES
from omni_gait.kit import Kit
from omni_gait.shipped import choose_basis


def measure_balance(kit: Kit, seeds: int, workers: int | None, plot: Path | None) -> Findings:
    shipped, proportional = choose_basis(kit).mean_policy, kit.proportional_policy()
    baselines = {"shipped": shipped, "proportional": proportional, "none": None}
    found = Comparison.run(kit, baselines, seeds, workers)
    findings = Findings({f"No learning during the laps, seeds 1 to {seeds}": found.rows()})
    findings.at_most("worlds in which adapt failed", found.failed_adaptations, 0)
    for path in CIRCLES:
        new, old = (found.laps(name, path).mean("foot hit (s)") for name in (LEARNED, "shipped"))
        findings.at_most(f"{path}: foot hit RMSE, adapted over shipped", new / old, 0.7)
    if plot:
        from dog_cli.bench.papers.figures import comparison_figure
        from dog_cli.reports.figures import save_figure

        save_figure(plot, comparison_figure({kit.robot.name: found}))
    return findings
