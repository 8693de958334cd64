"""The figure of a plan over terrain, and of its crossing."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from dog_cli.reports.figures import draw_footfalls
from dog_model.drawing.palette import ACTUAL, FEET
from dog_model.drawing.terrain_mesh import coarsened
from dog_model.geometry.arrays import Array, rows_at
from dog_model.height_map import HeightMap
from dog_model.path import PlanarPath
from dog_model.state import LEGS
from dog_stack.runs.trace import Trace
from gait_library.plan import Plan, Step

_MOST_CELLS = 1_000_000
_MOST_NUMBERS = 150
"""A longer plan numbers every second step, or every third, and so on."""
_MAPS_SHOWN = 4
_FOOTFALL_SECONDS = 8.0
_MARGIN = 3.0
"""How much terrain is shown round the steps, in lengths of the stance."""


def terrain_figure(
    title: str,
    terrain: HeightMap,
    plans: Sequence[Plan],
    trace: Trace | None,
    maps: Sequence[tuple[float, HeightMap]] = (),
) -> Figure:
    """`maps` are the robot's own, each with its time."""
    steps, poses = _as_walked(plans)
    actual = trace["x", "y", "z"] if trace else None
    shown = _around(terrain, plans)
    heights = [float(np.clip(12 * np.ptp(shown.y) / np.ptp(shown.x), 3, 10)), 1.8, 1.3]
    heights = [h for h, shows in zip(heights, (True, plans, trace), strict=True) if shows]
    figure = Figure(figsize=(14, sum(heights) + 1.8 + 2.2 * bool(maps)), layout="constrained")
    main: Any = figure
    if maps and trace:
        rows = figure.add_gridspec(2, height_ratios=[sum(heights) + 1.5, 2.2])
        main, strip = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
        _draw_maps(strip.subplots(1, _MAPS_SHOWN, sharey=True), maps, shown, trace)
    axes = main.subplots(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    figure.suptitle(f"{title}: {_summary(plans, steps, trace)}", parse_math=False)
    _draw_ground(figure, axes[0], shown)
    if plans:
        _draw_steps(axes[0], steps)
        axes[0].plot(*poses[:, :2].T, "--", color="black", linewidth=1, label="planned body")
        axes[0].plot(*plans[-1].goal[:2], "*", color="black", markersize=14, label="goal")
        _draw_profile(axes[1], terrain, plans[0].route, steps, poses, actual)
    if actual is not None:
        axes[0].plot(*actual[:, :2].T, color=ACTUAL, linewidth=1.5, label="actual body")
    if plans or trace:
        axes[0].legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=8, frameon=False)
    if trace:
        draw_footfalls(axes[-1], trace, _FOOTFALL_SECONDS)
    return figure


def _as_walked(plans: Sequence[Plan]) -> tuple[list[Step], Array]:
    """Each plan's steps and body poses, up to the stance from which the next plan starts."""
    steps: list[Step] = []
    poses = [np.empty((0, 6))]
    for plan, later in zip(plans, [*plans[1:], None], strict=False):
        taken = len(plan.steps) if later is None else _steps_until(plan, later.start.feet)
        steps += plan.steps[:taken]
        poses += [plan.start.body[None], plan.poses[: taken + (later is None)]]
    return steps, np.vstack(poses)


def _steps_until(plan: Plan, reached: Array) -> int:
    feet = plan.start.feet.copy()
    gaps = [np.linalg.norm(feet - reached)]
    for step, foothold in zip(plan.steps, plan.footholds, strict=True):
        feet[step.foot] = foothold
        gaps.append(np.linalg.norm(feet - reached))
    return int(np.argmin(gaps))


def _summary(plans: Sequence[Plan], steps: Sequence[Step], trace: Trace | None) -> str:
    ending = (
        f"{'fell after' if trace.fallen else 'walked for'} {trace['t'][-1]:.1f} s" if trace else ""
    )
    if not plans:
        return ending or "no plan"
    sources = [step.source for step in steps]
    parts = [f"{sources.count(name)} steps from the {name}" for name in ("library", "search")]
    parts = [part for part in parts if not part.startswith("0")] or [f"{len(steps)} steps"]
    if plans[0].seconds:  # Plans of a few steps ahead are not timed.
        parts.append(f"planned in {1000 * plans[0].seconds:.0f} ms")
    if len(plans) > 1:
        parts.append(f"{len(plans)} plans")
    return ", ".join(filter(None, [*parts, ending]))


def _around(terrain: HeightMap, plans: Sequence[Plan]) -> HeightMap:
    """The part of the map that the plans touch, with no more cells than a page can show."""
    if plans:
        points = np.vstack([part[:, :2] for p in plans for part in (p.route, p.start.feet)])
        margin = max(_MARGIN * np.ptp(plans[0].start.feet, axis=0).max(), 2 * max(terrain.cell))
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        left, right = np.searchsorted(terrain.x, (low[0], high[0]))
        bottom, top = np.searchsorted(terrain.y, (low[1], high[1]))
        origin = (terrain.x[left], terrain.y[bottom])
        terrain = HeightMap(terrain.heights[bottom:top, left:right], origin, terrain.cell)
    return coarsened(terrain, _MOST_CELLS)


def _draw_ground(figure: Figure, axes: Axes, terrain: HeightMap) -> None:
    scale = _height_scale(terrain)
    _draw_relief(axes, terrain, scale)
    unknown = "; dark grey is unknown" if np.isnan(terrain.heights).any() else ""
    figure.colorbar(scale, cax=axes.inset_axes((1.01, 0, 0.015, 1)), label=f"height (cm){unknown}")


def _draw_maps(
    panels: Sequence[Axes], maps: Sequence[tuple[float, HeightMap]], truth: HeightMap, trace: Trace
) -> None:
    """The first, the last and some between, each with the way that the body had come."""
    chosen = np.linspace(0, len(maps) - 1, len(panels)).round().astype(int)
    for axes, (time, mapped) in zip(panels, (maps[index] for index in chosen), strict=True):
        _draw_relief(axes, mapped, _height_scale(truth))
        way = trace["x", "y"][trace["t"] <= trace["t"][0] + time]
        axes.plot(*way.T, "o-", color=ACTUAL, markevery=[-1])
        axes.set(xlim=truth.x[[0, -1]], ylim=truth.y[[0, -1]])
        axes.set_title(f"the robot's map after {time:.1f} s", size=10)
        axes.label_outer()


def _height_scale(terrain: HeightMap) -> ScalarMappable:
    low, high = np.nanmin(terrain.heights), np.nanmax(terrain.heights)
    return ScalarMappable(Normalize(100 * low, 100 * max(high, low + 0.01)), colormaps["YlOrBr"])


def _draw_relief(axes: Axes, terrain: HeightMap, scale: ScalarMappable) -> None:
    low = np.nanmin(terrain.heights)
    colors = scale.to_rgba(100 * terrain.heights)
    slope_y, slope_x = np.gradient(np.nan_to_num(terrain.heights, nan=low), *terrain.cell[::-1])
    light = (1 + 0.6 * (slope_x - slope_y)) / np.sqrt(1 + slope_x**2 + slope_y**2)
    colors[..., :3] *= (0.75 + 0.2 * light).clip(0.5, 1)[..., None]
    half_x, half_y = np.divide(terrain.cell, 2)
    x, y = terrain.x, terrain.y
    extent = (x[0] - half_x, x[-1] + half_x, y[0] - half_y, y[-1] + half_y)
    axes.imshow(colors, origin="lower", extent=extent)
    axes.set(xlabel="x (m)", ylabel="y (m)", facecolor="0.25")


def _draw_steps(axes: Axes, steps: Sequence[Step]) -> None:
    """Among a library's steps, those that the search supplied are squares."""
    mixed = len({step.source for step in steps}) > 1
    every = max(1, math.ceil(len(steps) / _MOST_NUMBERS))
    for foot, leg in enumerate(LEGS):
        for square in (False, True):
            own = [
                s for s in steps if s.foot == foot and (mixed and s.source == "search") == square
            ]
            axes.scatter(
                [step.x for step in own],
                [step.y for step in own],
                s=150 / every,
                marker="s" if square else "o",
                facecolor="white",
                edgecolor=FEET[foot],
                linewidth=2,
                label=None if square else leg,
                zorder=3,
            )
    if mixed:
        axes.scatter([], [], marker="s", facecolor="white", edgecolor="black", label="by search")
    _number_steps(axes, list(enumerate(steps, 1))[::every])


def _number_steps(axes: Axes, steps: Sequence[tuple[int, Step]]) -> None:
    """Where feet share a foothold, the later numbers stand above it."""
    near = max(np.ptp(axes.get_xlim()), np.ptp(axes.get_ylim())) / 80
    for index, (number, step) in enumerate(steps):
        before = sum(math.dist(step[1:3], other[1:3]) < near for _, other in steps[:index])
        axes.annotate(
            str(number),
            (step.x, step.y),
            (0, 12 * before),
            textcoords="offset points",
            fontsize=6.5,
            ha="center",
            va="center_baseline",
            bbox={"fc": "white", "ec": FEET[step.foot], "boxstyle": "circle,pad=0.15"}
            if before
            else None,
        )


def _draw_profile(
    axes: Axes,
    terrain: HeightMap,
    route: Array,
    steps: Sequence[Step],
    poses: Array,
    actual: Array | None,
) -> None:
    """The side view, unrolled along the route."""
    from scipy.spatial import KDTree

    given = PlanarPath(route).distances
    along = np.linspace(0.0, given[-1], 2000)
    line = rows_at(along, given, route[:, :2])
    tree = KDTree(line)

    def unrolled(points: Array) -> tuple[Array, Array]:
        return along[tree.query(points[:, :2])[1]], 100 * points[:, 2]

    ground = 100 * terrain.height_at(*line.T)
    floor = 100 * np.nanmin(terrain.heights) - 1
    axes.fill_between(along, floor, ground, color="#e3cfa5", linewidth=0)
    axes.plot(*unrolled(poses), "--", color="black", linewidth=1)
    if actual is not None:
        axes.plot(*unrolled(actual), color=ACTUAL, linewidth=1.5)
    footholds = np.array([step[1:4] for step in steps]).reshape(-1, 3)
    axes.scatter(*unrolled(footholds), s=14, c=[FEET[step.foot] for step in steps], zorder=3)
    axes.set(xlabel="along the route (m)", ylabel="height (cm)")
    axes.margins(x=0.01)
