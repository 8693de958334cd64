"""A height map, prepared once for a robot: resampled, with every layer that planning looks up."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dog_model.arrays import Array
from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.robot import Robot
from gait_library.jit import kernel
from gait_library.settings import PlannerSettings
from gait_library.terrain.footholds import CELL, UNSTEPPABLE, Layer, foothold_costs, resting_height
from gait_library.terrain.model import BELLY_PATCH, Model, build_model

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

BERTH = 0.01
"""The room that legs like to keep from the ground, m at size 1."""
HEIGHT_STEP = 0.0002
"""Heights are rounded to this, m at size 1, so that a library can store them exactly."""
MAX_PLANNING_CELLS = 9_000_000
_SNAP = 2


class Terrain:
    def __init__(self, robot: Robot, height_map: HeightMap, settings: PlannerSettings) -> None:
        self.robot, self.settings = robot, settings
        cell = CELL * robot.size
        self.surface = _resample(height_map, cell, HEIGHT_STEP * robot.size)
        """The highest ground in each planning cell."""
        x, y = height_map.origin
        self.model: Model = build_model(robot, settings, (x - cell, y - cell))
        self.grid: Grid = _layers(self.surface.heights, robot, settings)

    def at(self, x: float, y: float, layer: int) -> float:
        return look_up(self.model, self.grid, x, y, layer)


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


def _resample(source: HeightMap, cell: float, height_step: float) -> HeightMap:
    spans = (np.array(source.heights.shape) - 1) * source.cell[::-1]
    rows, columns = (max(math.floor(span / cell + 1e-6) + 1, 2) for span in spans)
    if rows * columns > MAX_PLANNING_CELLS:
        raise InputError(
            f"the map covers {spans[1]:.4g} x {spans[0]:.4g} m; this robot's limit is"
            f" {MAX_PLANNING_CELLS * cell**2:.0f} m² (are its lengths in metres?)"
        )
    x, y = source.origin[0] + cell * np.arange(columns), source.origin[1] + cell * np.arange(rows)
    heights = np.ascontiguousarray(source.heights, float)
    if source.cell != (cell, cell):
        samples, heights = heights, source.height_at(x, y[:, None])
        _keep_peaks(heights, samples, *np.divide(source.cell, cell))
    return HeightMap(np.round(heights / height_step) * height_step, source.origin, (cell, cell))


@kernel
def _keep_peaks(heights: Array, source: Array, step_x: float, step_y: float) -> None:
    """A spike or an unknown spot between two samples must not be lost."""
    for i in range(source.shape[0]):
        row = min(int(i * step_y + 0.5), heights.shape[0] - 1)
        for j in range(source.shape[1]):
            column = min(int(j * step_x + 0.5), heights.shape[1] - 1)
            if source[i, j] > heights[row, column] or math.isnan(source[i, j]):
                heights[row, column] = source[i, j]


def _layers(heights: Array, robot: Robot, settings: PlannerSettings) -> Grid:
    size, cell = robot.size, CELL * robot.size
    unknown = np.isnan(heights)
    if unknown.any():  # Legs and body keep above the nearest known ground.
        nearest = ndimage.distance_transform_edt(unknown, None, False, True)
        heights = heights[tuple(nearest)]
    surface = np.pad(heights.astype(np.float32), 1, "edge")
    unknown = np.pad(unknown, 1, constant_values=True)

    grid = np.empty((*surface.shape, 8), np.float32)
    grid[..., REST] = rest = resting_height(surface, robot.foot_radius, cell)
    grid[..., WIDE] = resting_height(surface, robot.foot_radius + BERTH * size, cell)
    grid[..., BELLY] = ndimage.maximum_filter(surface, 2 * round(BELLY_PATCH / CELL) + 1)
    grid[..., COST] = cost = foothold_costs(rest / size, unknown, settings.max_slope)
    grid[..., EASE] = _ease(cost)
    grid[..., LEVEL] = ndimage.uniform_filter(surface, 9)
    _snap(grid)
    return grid


def _ease(cost: Layer) -> Layer:
    """`UNSTEPPABLE` where no foothold lies within half of the longest step."""
    ease = ndimage.uniform_filter(np.minimum(ndimage.minimum_filter(cost, 9), 5), 7)
    ease[ndimage.minimum_filter(cost, 33) >= UNSTEPPABLE] = UNSTEPPABLE
    ease[[0, -1]] = ease[:, [0, -1]] = UNSTEPPABLE
    return np.asarray(ease)


@kernel
def _snap(grid: Grid) -> None:
    rows, columns = grid.shape[:2]
    for row in range(rows):
        for column in range(columns):
            least = math.inf
            for i in range(max(-_SNAP, -row), min(_SNAP + 1, rows - row)):
                for j in range(max(-_SNAP, -column), min(_SNAP + 1, columns - column)):
                    cost = grid[row + i, column + j, COST] + 0.02 * (i * i + j * j)
                    if cost < least:
                        least = cost
                        grid[row, column, SNAP_X], grid[row, column, SNAP_Y] = j, i
