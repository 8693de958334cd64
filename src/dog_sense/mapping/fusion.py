"""Takes a cloud into the grid: a Kalman filter for each cell, and what the rays passed through."""

import math

import numpy as np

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


@kernel
def fuse(grid: Grid, cloud: Cloud, frame_number: int) -> None:
    """A cell takes its highest points, so that one at a wall gives the wall's top."""
    points, shape = cloud.points, grid.height.shape
    cells = [_cell_at(grid, points[i, 0], points[i, 1]) for i in range(len(points))]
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
    for row, column in cells:
        count = counts[row, column]
        if count:
            variance = variances[row, column] / count * (_SHARED + (1 - _SHARED) / count)
            _update(grid, row, column, top[row, column] - drops[row, column] / count, variance)
            counts[row, column] = 0
    for i in range(len(cloud.points)):
        _follow_ray(grid, cloud, i, top, (i + frame_number) % _LONG_RAYS == 0)


@kernel
def _cell_at(grid: Grid, x: float, y: float) -> tuple[int, int]:
    """Row and column; `_OUTSIDE` for a place off the grid or on its rim."""
    row, column = y / grid.cell - grid.first_row + 0.5, x / grid.cell - grid.first_column + 0.5
    if 1 <= row < grid.height.shape[0] - 1 and 1 <= column < grid.height.shape[1] - 1:
        return int(row), int(column)
    return _OUTSIDE


@kernel
def _update(grid: Grid, row: int, column: int, height: float, variance: float) -> None:
    surprise = height - grid.height[row, column]
    if math.isnan(surprise):
        grid.height[row, column], grid.variance[row, column] = height, variance
        return
    prior = grid.variance[row, column] + (_DRIFT * grid.cell) ** 2
    if surprise**2 > _GATE**2 * (prior + variance) + (grid.cell / 2) ** 2:
        if variance > prior:  # One poor look doesn't overturn many good ones.
            grid.variance[row, column] = prior + _SURPRISE * min(surprise**2, 4 * variance)
        else:
            grid.height[row, column], grid.variance[row, column] = height, variance
        return
    gain = prior / (prior + variance)
    grid.height[row, column] += gain * surprise
    grid.variance[row, column] = (1 - gain) * prior


@kernel
def _follow_ray(grid: Grid, cloud: Cloud, ray: int, top: np.ndarray, whole: bool) -> None:
    """Back from its point. `top` is finite in the cells that this cloud has points in."""
    x, y, z = cloud.points[ray, 0], cloud.points[ray, 1], cloud.points[ray, 2]
    dx, dy, dz = cloud.eye[0] - x, cloud.eye[1] - y, cloud.eye[2] - z
    run = math.sqrt(dx * dx + dy * dy) + 1e-9
    share = _GATE * cloud.range_noises[ray] / math.sqrt(run * run + dz * dz)
    step = grid.cell / run
    # Within a cell and its neighbours, the ray may pass this much higher than it does here.
    leeway = 2 * abs(dz) * step + _GATE * math.sqrt(cloud.variances[ray])
    for _ in range(int(1 / step) if whole else _LAST_CELLS):
        row, column = _cell_at(grid, x + share * dx, y + share * dy)
        height, share = z + share * dz, share + step
        if row < 0 or share > 1:
            return
        if top[row, column] > -math.inf:
            continue
        grid.upper_bound[row, column] = min(grid.upper_bound[row, column], height)
        if grid.height[row, column] > height + leeway and not _at_edge(grid, row, column, height):
            grid.height[row, column] = grid.variance[row, column] = math.nan


@kernel
def _at_edge(grid: Grid, row: int, column: int, ray_height: float) -> bool:
    """A ray may pass beside a wall, through a cell that has the wall's height."""
    for i in range(row - 1, row + 2):
        for j in range(column - 1, column + 2):
            if grid.height[i, j] < ray_height:
                return True
    return False
