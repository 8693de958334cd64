"""The grid as others get it: cropped to what is known, evened out, and with small holes filled."""

import math

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.height_map import ElevationMap, HeightMap
from dog_model.jit import kernel
from dog_sense.mapping.grid import ROLL, Grid

_AXES = ((0, 1), (1, 0), (1, 1), (1, -1))
_WIDEST_HOLE = 4
"""Cells."""
_WIDEST_SHADOW = 2
"""Behind an edge. Those cells are taken to lie as low as the ground beyond."""
_CURVATURE = 0.08
"""How far ground usually departs from the line between a cell's two neighbours, in cells."""
_GATE = 3.0
"""Standard deviations."""


def surface_of(grid: Grid) -> ElevationMap:
    known = np.isfinite(grid.height)
    top, bottom, left, right = (
        end
        for used in (np.flatnonzero(known.any(axis=1)), np.flatnonzero(known.any(axis=0)))
        for end in (used[0] // ROLL * ROLL, (used[-1] // ROLL + 1) * ROLL)
    )
    layers = grid.height, grid.variance, grid.upper_bound
    height, variance, bound = (layer[top:bottom, left:right].copy() for layer in layers)
    height, variance = _evened(height, variance, grid.cell)
    height, variance = _filled(height, variance, bound, grid.cell)
    origin = (float(grid.first_column + left) * grid.cell, float(grid.first_row + top) * grid.cell)
    return ElevationMap(HeightMap(height, origin, (grid.cell, grid.cell)), variance)


@kernel
def _evened(height: Array, variance: Array, cell: float) -> tuple[Array, Array]:
    """Each pair of opposite neighbours votes on the cell between, so slopes and edges stay."""
    evened, certainty = height.copy(), variance.copy()
    for row in range(1, height.shape[0] - 1):
        for column in range(1, height.shape[1] - 1):
            own, weight, total = height[row, column], 1 / variance[row, column], 0.0
            if math.isnan(own):
                continue
            for i, j in _AXES:
                one, other = (row + i, column + j), (row - i, column - j)
                vote = (height[one] + height[other]) / 2 - own
                doubt = (variance[one] + variance[other]) / 4 + (_CURVATURE * cell) ** 2
                if vote**2 < _GATE**2 * (doubt + variance[row, column]):
                    weight, total = weight + 1 / doubt, total + vote / doubt
            evened[row, column], certainty[row, column] = own + total / weight, 1 / weight
    return evened, certainty


@kernel
def _filled(height: Array, variance: Array, bound: Array, cell: float) -> tuple[Array, Array]:
    """A hole that a ray has dipped into is a real one, and stays."""
    filled, doubt = height.copy(), variance.copy()
    for row in range(height.shape[0]):
        for column in range(height.shape[1]):
            if not math.isnan(height[row, column]):
                continue
            total = weight = 0.0
            for i, j in _AXES:
                ahead, one = _nearest_known(height, row, column, i, j)
                if math.isnan(one):
                    continue
                behind, other = _nearest_known(height, row, column, -i, -j)
                span = ahead + behind
                if abs(one - other) < 0.6 * span * cell and span <= _WIDEST_HOLE + 1:
                    guess = (behind * one + ahead * other) / span
                elif span <= _WIDEST_SHADOW + 1 and not math.isnan(other):
                    guess = min(one, other)
                else:
                    continue
                total, weight = total + guess / span**2, weight + 1 / span**2
            if weight and total / weight < bound[row, column] + cell / 2:
                filled[row, column], doubt[row, column] = total / weight, (cell / 4) ** 2 / weight
    return filled, doubt


@kernel
def _nearest_known(height: Array, row: int, column: int, i: int, j: int) -> tuple[int, float]:
    """How many steps away along (i, j), and its height; NaN if there is none near."""
    for steps in range(1, _WIDEST_HOLE + 1):
        row, column = row + i, column + j
        if not (0 <= row < height.shape[0] and 0 <= column < height.shape[1]):
            break
        if not math.isnan(height[row, column]):
            return steps, height[row, column]
    return _WIDEST_HOLE + 1, math.nan
