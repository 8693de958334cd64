"""The figure of a run along a path."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from dog_cli.reports.figures import draw_footfalls
from dog_model.drawing.palette import ACTUAL, DESIRED
from dog_model.geometry.arrays import Array
from dog_stack.headless import PathRun
from dog_stack.runs.metrics import rms

_ARROWS = 20
_FOOTFALL_SECONDS = 3.0
_LEAST_SPAN = 0.2
"""Of the map, m: a turn on the spot must not be blown up into a journey."""


def path_figure(runs: Mapping[str, PathRun]) -> Figure:
    figure = Figure(figsize=(12, 5.4 * len(runs)), layout="constrained")
    rows = figure.subfigures(len(runs), squeeze=False)[:, 0]
    for row, (title, run) in zip(rows, runs.items(), strict=True):
        _draw_run(row, title, run)
    return figure


def _draw_run(row: SubFigure, title: str, run: PathRun) -> None:
    axes = row.subplot_mosaic("MD;MA;MF")
    errors, actual = run.errors, run.trace["x", "y", "yaw"]
    lap = f"lap {errors.time[-1]:.2f} s" if errors.finished else "not finished"
    row.suptitle(
        f"{title}: {'fell' if run.trace.fallen else lap},"
        f" distance RMSE {100 * rms(errors.distance):.2f} cm,"
        f" angle RMSE {rms(errors.angle):.3f} rad",
        parse_math=False,
    )
    _draw_map(axes["M"], run.path.poses, actual, errors.angle)
    axes["D"].plot(errors.time, 100 * errors.distance, color=ACTUAL, linewidth=1)
    axes["D"].set(ylabel="distance (cm)", title="Errors", ylim=(0, None))
    axes["A"].plot(errors.time, errors.angle, color=ACTUAL, linewidth=1)
    axes["A"].set(ylabel="angle (rad)", xlabel="time (s)")
    for name in "MDA":
        axes[name].grid(alpha=0.3)
    draw_footfalls(axes["F"], run.trace, _FOOTFALL_SECONDS)


def _draw_map(axes: Axes, desired: Array, actual: Array, angle_errors: Array) -> None:
    axes.plot(*desired[:, :2].T, color=DESIRED, linewidth=4, alpha=0.5, label="desired")
    axes.plot(*actual[:, :2].T, color=ACTUAL, linewidth=1, label="actual")
    axes.plot(*actual[0, :2], "o", color="black", markersize=5, label="start")
    ticks = np.linspace(0, len(angle_errors) - 1, _ARROWS).astype(int)
    x, y, yaw = actual[ticks].T
    for heading, color, width in ((yaw - angle_errors[ticks], DESIRED, 8e-3), (yaw, ACTUAL, 4e-3)):
        degrees = np.degrees(heading)
        axes.quiver(x, y, 1, 0, angles=degrees, color=color, width=width, scale=14, zorder=3)
    axes.update_datalim(actual[0, :2] + [[-_LEAST_SPAN / 2], [_LEAST_SPAN / 2]])
    axes.margins(0.15)
    axes.set_aspect("equal", adjustable="datalim")
    axes.set(xlabel="x (m)", ylabel="y (m)")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
