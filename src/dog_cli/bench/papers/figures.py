"""Drawings of the path following paper's results."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from dog_cli.bench.papers.centering import Comparison
from dog_cli.bench.trot.laps import FIGURES
from dog_model.geometry.shapes import CIRCLES
from dog_model.state import BodyVelocity
from omni_gait.policies.policy import Policy

_SKEW_SHARES = {-0.8: "tab:blue", -0.4: "tab:cyan", 0: "black", 0.4: "tab:orange", 0.8: "tab:red"}
"""Of the largest skew, each with its colour."""


def comparison_figure(comparisons: Mapping[str, Comparison]) -> Figure:
    """A row of panels for each robot, and a panel for each metric."""
    figure = Figure(figsize=(12, 0.4 + 2.6 * len(comparisons)), layout="constrained")
    rows = figure.subplots(len(comparisons), len(FIGURES), squeeze=False)
    for row, (robot, found) in zip(rows, comparisons.items(), strict=True):
        for axes, metric in zip(row, FIGURES, strict=True):
            width = 0.8 / len(found.centerings)
            for place, centering in enumerate(found.centerings):
                bars = [found.laps(centering, path).estimate(metric) for path in CIRCLES]
                x = np.arange(len(bars)) - 0.4 + (place + 0.5) * width
                margins = [bar.margin for bar in bars]
                axes.bar(x, [bar.mean for bar in bars], width, yerr=margins, label=centering)
            axes.set_xticks(range(len(CIRCLES)), [path.removeprefix("circle-") for path in CIRCLES])
            axes.set(title=f"{robot}: {metric}", ylim=(0, None))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def offset_figure(policies: Mapping[str, tuple[Policy, float]]) -> Figure:
    """For each titled policy and its gait's largest skew: the offset as the direction turns."""
    figure = Figure(figsize=(12, 5), layout="constrained")
    directions = np.linspace(0, 2 * np.pi, 121)
    panels = figure.subplots(1, len(policies), squeeze=False)[0]
    for axes, (title, (policy, max_skew)) in zip(panels, policies.items(), strict=True):
        for share, color in _SKEW_SHARES.items():
            ways = (BodyVelocity(np.cos(a), np.sin(a), share * max_skew) for a in directions)
            x, y = 1000 * np.array([policy.offset(way) for way in ways]).T
            axes.plot(x, y, color=color, label=f"ω = {share:g} ω_max")
            axes.plot(x[0], y[0], "o", color=color)
        axes.set(title=title, xlabel="offset ahead (mm)", ylabel="offset to the left (mm)")
        axes.set_aspect("equal", adjustable="datalim")
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return figure
