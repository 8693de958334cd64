"""How good each cell is to stand on. Heights are in metres for a robot of size 1."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dog_model.jit import kernel

Layer = NDArray[np.float32]

CELL = 0.005
"""The planning grid's cell, m at size 1."""
UNSTEPPABLE = 50.0
"""The cost of a cell that no foot may use."""

_CLIFF = 0.028
"""A drop of this much, three cells from a foot's centre, leaves no room for a landing error."""


@kernel
def resting_height(surface: Layer, radius: float, cell: float) -> Layer:
    """The height of a ball's centre when it is lowered onto each cell."""
    (rows, columns), reach = surface.shape, int(radius / cell)
    rest = np.full_like(surface, -np.inf)
    for i in range(-reach, reach + 1):
        for j in range(-reach, reach + 1):
            square = radius**2 - (i * i + j * j) * cell**2
            if square < 0:
                continue
            dome = np.float32(np.sqrt(square))
            for row in range(max(-i, 0), min(rows - i, rows)):
                out, ground = rest[row, max(-j, 0) :], surface[row + i, max(j, 0) :]
                for k in range(columns - abs(j)):
                    out[k] = max(out[k], ground[k] + dome)
    return rest


@kernel
def least_within(layer: Layer, reach: int) -> Layer:
    """In the square of cells round each. SciPy's `minimum_filter` takes several times as long."""
    (rows, columns), down = layer.shape, layer.copy()
    for row in range(rows):
        for other in range(max(row - reach, 0), min(row + reach + 1, rows)):
            for k in range(columns):
                down[row, k] = min(down[row, k], layer[other, k])
    least = down.copy()
    for row in range(rows):
        for shift in range(-reach, reach + 1):
            out, values = least[row, max(-shift, 0) :], down[row, max(shift, 0) :]
            for k in range(columns - abs(shift)):
                out[k] = min(out[k], values[k])
    return least


def foothold_costs(rest: Layer, unknown: NDArray[np.bool_], max_slope: float) -> Layer:
    """0 on level ground. `rest` is the foot's resting height, so cracks that it spans are flat."""
    rise_y, rise_x = np.gradient(rest, CELL)
    slope = np.hypot(rise_x, rise_y)
    mean_x, mean_y = (ndimage.uniform_filter(rise.clip(-1, 1), 3) for rise in (rise_x, rise_y))
    steepness = ndimage.uniform_filter(np.minimum(slope, 1) ** 2, 3)
    roughness = np.sqrt(np.maximum(steepness - mean_x**2 - mean_y**2, 0))

    lowered = np.where(unknown, rest - 1, rest)
    near_drop, far_drop = (rest - least_within(lowered, reach) for reach in (3, 5))
    wall = -least_within(-rest, 2) - rest
    # A foot slides off a bump, and stays in a pocket.
    small_bump, wide_bump = (rest - ndimage.gaussian_filter(rest, cells) for cells in (1.5, 3.5))

    cost = (
        3.0 * slope**2
        + 2.5 * steepness
        + 0.5 * roughness
        + 1.2 * (near_drop / 0.02).clip(0, 1) ** 2
        + 0.6 * (far_drop / 0.04).clip(0, 1) ** 2
        + 1.2 * (wall / 0.025).clip(0, 1) ** 2
        + 0.6 * (small_bump / 0.002).clip(-0.5, 1)
        + 0.3 * (wide_bump / 0.006).clip(-0.3, 1)
    )
    cost = np.maximum(cost, 0)
    steppable = (slope <= max_slope) & (near_drop < _CLIFF)
    return np.where(steppable, cost + 0.15 * cost**2, UNSTEPPABLE).astype(np.float32)
