"""Takes a cloud into the grid: a Kalman filter for each cell, and what the rays passed through."""

import math
from typing import NamedTuple

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from dog_sense.mapping.cloud import Cloud
from dog_sense.mapping.grid import Grid

_GATE = 3.0
"""Heights that differ by this many standard deviations are not of one surface."""
_DRIFT = 0.025
"""How far a cell's height may have wandered between two frames, in cells."""
_SHARED = 0.25
"""The share of a point's variance that its neighbours have too, so that no mean removes it."""
_SURPRISE = 0.1
"""The share of an outlier's square that is added to the cell's variance. A few in a row win."""
_LAST_CELLS = 5
"""Every ray bounds the ground under so many cells before its end."""
_LONG_RAYS = 13
"""One ray in so many is followed all the way, to find what has gone."""
_OUTSIDE = (-1, -1)


class _Lattice(NamedTuple):
    """A grid's place alone. Handing its arrays to a kernel for each point would triple the time."""

    cell: float
    first_row: int
    first_column: int
    rows: int
    columns: int


@kernel
def fuse(grid: Grid, cloud: Cloud, frame_number: int) -> None:
    """A cell takes its highest points, so that one at a wall gives the wall's top."""
    points, shape = cloud.points, grid.height.shape
    lattice = _Lattice(grid.cell, grid.first_row, grid.first_column, shape[0], shape[1])
    cells = [_cell_at(lattice, points[i, 0], points[i, 1]) for i in range(len(points))]
    top = np.full(shape, -math.inf, np.float32)
    for i, cell in enumerate(cells):
        top[cell] = max(top[cell], points[i, 2])
    counts, drops = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
    variances = np.zeros(shape, np.float32)
    for i, cell in enumerate(cells):
        drop = top[cell] - points[i, 2]
        if cell != _OUTSIDE and drop < grid.cell + _GATE * math.sqrt(cloud.variances[i]):
            counts[cell] += 1
            drops[cell] += drop
            variances[cell] += cloud.variances[i]
    for cell in cells:
        count, counts[cell] = counts[cell], 0
        if count:
            height = top[cell] - drops[cell] / count
            variance = variances[cell] / count * (_SHARED + (1 - _SHARED) / count)
            grid.height[cell], grid.variance[cell] = _updated(
                grid.height[cell], grid.variance[cell], height, variance, grid.cell
            )
    _follow_rays(grid, lattice, cloud, top, frame_number)


@kernel
def _cell_at(lattice: _Lattice, x: float, y: float) -> tuple[int, int]:
    """Row and column; `_OUTSIDE` for a place off the grid or on its rim."""
    row, column = (
        y / lattice.cell - lattice.first_row + 0.5,
        x / lattice.cell - lattice.first_column + 0.5,
    )
    if 1 <= row < lattice.rows - 1 and 1 <= column < lattice.columns - 1:
        return int(row), int(column)
    return _OUTSIDE


@kernel
def _updated(
    height: float, variance: float, seen: float, seen_variance: float, cell: float
) -> tuple[float, float]:
    """A cell's height and variance after one more look."""
    surprise, prior = seen - height, variance + (_DRIFT * cell) ** 2
    if surprise**2 <= _GATE**2 * (prior + seen_variance) + (cell / 2) ** 2:
        gain = prior / (prior + seen_variance)
        return height + gain * surprise, (1 - gain) * prior
    if seen_variance > prior:  # One poor look doesn't overturn many good ones.
        return height, prior + _SURPRISE * min(surprise**2, 4 * seen_variance)
    return seen, seen_variance


@kernel
def _follow_rays(grid: Grid, lattice: _Lattice, cloud: Cloud, top: np.ndarray, number: int) -> None:
    """Back from each point. `top` is finite in the cells that this cloud has points in."""
    heights, bounds = grid.height, grid.upper_bound
    for ray in range(len(cloud.points)):
        x, y, z = cloud.points[ray, 0], cloud.points[ray, 1], cloud.points[ray, 2]
        dx, dy, dz = cloud.eye[0] - x, cloud.eye[1] - y, cloud.eye[2] - z
        run = math.sqrt(dx * dx + dy * dy) + 1e-9
        share = _GATE * cloud.range_noises[ray] / math.sqrt(run * run + dz * dz)
        step = lattice.cell / run
        # Within a cell and its neighbours, the ray may pass this much higher than it does here.
        leeway = 2 * abs(dz) * step + _GATE * math.sqrt(cloud.variances[ray])
        for _ in range(_LAST_CELLS if (ray + number) % _LONG_RAYS else int(1 / step)):
            i, j = _cell_at(lattice, x + share * dx, y + share * dy)
            height, share = z + share * dz, share + step
            if (i, j) == _OUTSIDE or share > 1:
                break
            if top[i, j] > -math.inf:
                continue
            bounds[i, j] = min(bounds[i, j], height)
            # A ray may pass beside a wall, through a cell that has the wall's height.
            if heights[i, j] > height + leeway and not _any_below(heights, i, j, height):
                heights[i, j] = grid.variance[i, j] = math.nan


@kernel
def _any_below(heights: Array, row: int, column: int, level: float) -> bool:
    """Among a cell's neighbours."""
    for i in range(row - 1, row + 2):
        for j in range(column - 1, column + 2):
            if heights[i, j] < level:
                return True
    return False
