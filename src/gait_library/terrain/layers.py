"""A height map, prepared for a robot: resampled, with every layer that planning looks up."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dog_model.geometry.arrays import Array
from dog_model.height_map import HeightMap
from dog_model.jit import kernel
from dog_model.robot import Robot
from gait_library.settings import PlannerSettings
from gait_library.terrain.footholds import (
    CELL,
    UNSTEPPABLE,
    Layer,
    foothold_costs,
    least_within,
    resting_height,
)
from gait_library.terrain.model import BELLY_PATCH, Model, build_model, moved_model
from gait_library.terrain.resampling import resampled, window_in
from gait_library.terrain.windows import Window, covering, differing, patch, reframed

Grid = NDArray[np.float32]
"""Rows (y), columns (x) and the layers below. The outermost cells stand for all off the map."""

REST = 0
"""The height of a foot's centre."""
WIDE = 1
"""The same for a ball that is wider by `BERTH`."""
BELLY = 2
"""The highest ground within `BELLY_PATCH`."""
COST = 3
EASE = 4
"""The cost of the best foothold nearby, smoothed."""
LEVEL = 5
"""The ground's height, smoothed."""
SNAP_X, SNAP_Y = 6, 7
"""How many cells away the best foothold within `_SNAP` cells lies."""
UNMAPPED = 8
"""1 where the ground is unknown or off the map, else 0. The heights there are the nearest known."""
_LAYERS = 9

BERTH = 0.01
"""The room that legs like to keep from the ground, m at size 1."""
_SNAP, _SNAP_COST = 2, 0.02
"""How many cells a foothold may move, and what the square of that distance costs."""
_SHAPE_REACH, _COST_REACH, _EASE_REACH = 8, 16, 16
"""How many cells away a height bears on the layers of shape and on the cost, and a cost on EASE."""


class Box(NamedTuple):
    """m."""

    left: float
    bottom: float
    right: float
    top: float


class Terrain:
    def __init__(
        self,
        robot: Robot,
        height_map: HeightMap,
        settings: PlannerSettings,
        previous: "Terrain | None" = None,
    ) -> None:
        """Where the map is as that of `previous`, the layers are copied from there."""
        self.robot, self.settings, self.ground = robot, settings, height_map
        if previous and (previous.robot is not robot or previous.settings != settings):
            previous = None
        anchor = (previous.surface if previous else height_map).origin
        self.surface: HeightMap = resampled(height_map, robot.size, anchor)
        """The highest ground in each planning cell."""
        (x, y), cell = self.surface.origin, CELL * robot.size
        corner = (x - cell, y - cell)
        self.model: Model = (
            moved_model(previous.model, corner)
            if previous
            else build_model(robot, settings, corner)
        )
        heights = _with_rim(self.surface)
        self.grid: Grid
        if previous and (window := window_in(previous.surface, self.surface)):
            self.grid, windows = _carried_over(previous, window, heights)
        else:
            self.grid = np.zeros((*heights.shape, _LAYERS), np.float32)
            windows = [Window.whole(heights.shape)]
        _compute(self.grid, heights, windows, robot, settings.max_slope)
        self.changed = [
            Box(x + cell * (left - 1), y + cell * (top - 1), x + cell * right, y + cell * bottom)
            for top, bottom, left, right in windows
        ]
        """They hold all ground that differs from that of `previous`."""

    def at(self, x: float, y: float, layer: int) -> float:
        return look_up(self.model, self.grid, x, y, layer)

    def values_at(self, x: Array, y: Array, layer: int) -> Layer:
        """`at`, for many places."""
        (left, bottom), cell = self.model.origin, self.model.cell
        rows = np.rint((y - bottom) / cell).clip(0, self.grid.shape[0] - 1).astype(int)
        columns = np.rint((x - left) / cell).clip(0, self.grid.shape[1] - 1).astype(int)
        return np.asarray(self.grid[rows, columns, layer])


@kernel
def cell_of(model: Model, grid: Grid, x: float, y: float) -> tuple[int, int]:
    """The nearest cell's row and column."""
    row = min(max((y - model.origin[1]) / model.cell + 0.5001, 0.0), grid.shape[0] - 1.0)
    column = min(max((x - model.origin[0]) / model.cell + 0.5001, 0.0), grid.shape[1] - 1.0)
    return max(int(row), 0), max(int(column), 0)


@kernel
def look_up(model: Model, grid: Grid, x: float, y: float, layer: int) -> float:
    row, column = cell_of(model, grid, x, y)
    return float(grid[row, column, layer])


def _with_rim(surface: HeightMap) -> Layer:
    return np.pad(surface.heights.astype(np.float32), 1, constant_values=np.nan)


def _carried_over(previous: Terrain, window: Window, heights: Layer) -> tuple[Grid, list[Window]]:
    """The previous layers in the frame of `heights`, and where they are out of date."""
    window = Window.whole(heights.shape).moved(window.top, window.left)
    old = _with_rim(previous.surface)
    changed = differing(heights, reframed(old, window, np.nan))
    # A rim is unlike other unknown ground, so one that has moved is a change, here and there.
    top, bottom, left, right = Window.whole(old.shape).moved(-window.top, -window.left)
    for lines, first, end in ((changed, top, bottom), (changed.T, left, right)):
        if first != 0:
            lines[[0, max(first, 0)]] = True
        if end != len(lines):
            lines[[-1, min(end, len(lines)) - 1]] = True
    return reframed(previous.grid, window), covering(changed, _COST_REACH + _EASE_REACH)


def _compute(grid: Grid, heights: Layer, windows: list[Window], robot: Robot, slope: float) -> None:
    """Every layer that the heights within `windows` bear on."""
    size, cell = robot.size, CELL * robot.size
    unknown = np.isnan(heights)

    def shape(window: Window) -> Grid:
        surface = _without_unknown(heights[window.cells], heights)
        layers = {
            REST: resting_height(surface, robot.foot_radius, cell),
            WIDE: resting_height(surface, robot.foot_radius + BERTH * size, cell),
            BELLY: -least_within(-surface, round(BELLY_PATCH / CELL)),
            LEVEL: ndimage.uniform_filter(surface, 9),
            UNMAPPED: unknown[window.cells],
        }
        part = grid[window.cells].copy()
        for layer, values in layers.items():
            part[..., layer] = values
        return part

    def cost(window: Window) -> Layer:
        return foothold_costs(grid[window.cells][..., REST] / size, unknown[window.cells], slope)

    patch(grid, [w.grown(_SHAPE_REACH, grid.shape) for w in windows], _SHAPE_REACH, shape)
    costs = grid[..., COST]
    patch(costs, windows, _COST_REACH, cost)
    windows = [window.grown(_COST_REACH, grid.shape) for window in windows]
    patch(grid[..., EASE], windows, _EASE_REACH, lambda window: _ease(costs[window.cells].copy()))
    for window in windows:
        _snap(grid, window.grown(_SNAP, grid.shape))


def _without_unknown(part: Layer, whole: Layer) -> Layer:
    """Legs and body keep above the nearest known ground."""
    unknown = np.isnan(part)
    if unknown.all():
        return np.full_like(part, np.nanmean(whole))
    if unknown.any():
        return np.asarray(part[tuple(ndimage.distance_transform_edt(unknown, None, False, True))])
    return part.copy()


def _ease(cost: Layer) -> Layer:
    """`UNSTEPPABLE` where no foothold lies within half of the longest step."""
    ease = ndimage.uniform_filter(np.minimum(least_within(cost, 4), 5), 7)
    ease[least_within(cost, _EASE_REACH) >= UNSTEPPABLE] = UNSTEPPABLE
    ease[[0, -1]] = ease[:, [0, -1]] = UNSTEPPABLE
    return np.asarray(ease)


@kernel
def _snap(grid: Grid, window: Window) -> None:
    rows, columns = grid.shape[:2]
    for row in range(window.top, window.bottom):
        for column in range(window.left, window.right):
            least = math.inf
            if grid[row, column, COST] < _SNAP_COST:  # No other cell can be better.
                grid[row, column, SNAP_X] = grid[row, column, SNAP_Y] = 0
                continue
            for i in range(max(-_SNAP, -row), min(_SNAP + 1, rows - row)):
                for j in range(max(-_SNAP, -column), min(_SNAP + 1, columns - column)):
                    cost = grid[row + i, column + j, COST] + _SNAP_COST * (i * i + j * j)
                    if cost < least:
                        least = cost
                        grid[row, column, SNAP_X], grid[row, column, SNAP_Y] = j, i
