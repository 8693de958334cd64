"""A height map on the planning grid."""

import math

import numpy as np

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.height_map import HeightMap
from dog_model.jit import kernel
from gait_library.terrain.footholds import CELL
from gait_library.terrain.windows import Window

HEIGHT_STEP = 0.0002
"""Heights are rounded to this, m at size 1, so that a library can store them exactly."""
MAX_PLANNING_CELLS = 9_000_000
_ON_A_SAMPLE = 1e-6
"""Nearer than this, in cells, a place takes a sample's own height, whatever lies next to it."""


def resampled(source: HeightMap, size: float, anchor: tuple[float, float]) -> HeightMap:
    """The highest ground in each planning cell. One cell's centre would lie at `anchor`."""
    cell, step = CELL * size, HEIGHT_STEP * size
    skipped = np.ceil(np.subtract(source.origin, anchor) / cell - 1e-4)
    left, bottom = (anchor + cell * skipped).tolist()
    width, depth = source.x[-1] - left, source.y[-1] - bottom
    rows, columns = (max(math.floor(span / cell + 1e-6) + 1, 2) for span in (depth, width))
    if rows * columns > MAX_PLANNING_CELLS:
        raise InputError(
            f"the map covers {width:.4g} x {depth:.4g} m; this robot's limit is"
            f" {MAX_PLANNING_CELLS * cell**2:.0f} m² (are its lengths in metres?)"
        )
    heights, samples = np.empty((rows, columns)), np.ascontiguousarray(source.heights, float)
    cell_x, cell_y = map(float, source.cell)
    first = ((left - source.origin[0]) / cell_x, (bottom - source.origin[1]) / cell_y)
    _interpolate(heights, samples, first, (cell / cell_x, cell / cell_y))
    _keep_peaks(heights, samples, first, (cell / cell_x, cell / cell_y))
    # The nudge keeps a height halfway between two steps from flipping when the map rolls.
    return HeightMap(np.round(heights / step + 1e-6) * step, (left, bottom), (cell, cell))


def window_in(old: HeightMap, new: HeightMap) -> Window | None:
    """The cells of `old` that `new` covers. None unless both share a lattice, and overlap."""
    shift = np.subtract(new.origin, old.origin) / old.cell
    if new.cell != old.cell or np.abs(shift - np.round(shift)).max() > 1e-3:
        return None
    window = Window.whole(new.heights.shape).moved(round(shift[1]), round(shift[0]))
    top, bottom, left, right = window.grown(0, old.heights.shape)
    return window if top < bottom and left < right else None


@kernel
def _interpolate(
    heights: Array, source: Array, first: tuple[float, float], step: tuple[float, float]
) -> None:
    """Bilinear. `first` and `step` place `heights` along x and y, in the cells of `source`."""
    for row in range(heights.shape[0]):
        i, next_i, up = _between(first[1] + row * step[1], source.shape[0])
        for column in range(heights.shape[1]):
            j, next_j, right = _between(first[0] + column * step[0], source.shape[1])
            near = source[i, j] + right * (source[i, next_j] - source[i, j])
            far = source[next_i, j] + right * (source[next_i, next_j] - source[next_i, j])
            heights[row, column] = near + up * (far - near)


@kernel
def _between(place: float, count: int) -> tuple[int, int, float]:
    """The samples before and after a place, and how far it lies from the first."""
    before = min(max(int(place + _ON_A_SAMPLE), 0), count - 1)
    share = place - before
    return before, min(before + (share > _ON_A_SAMPLE), count - 1), share


@kernel
def _keep_peaks(
    heights: Array, source: Array, first: tuple[float, float], step: tuple[float, float]
) -> None:
    """A spike or an unknown spot between two planning cells' centres must not be lost."""
    for i in range(source.shape[0]):
        row = min(max(int((i - first[1]) / step[1] + 0.5), 0), heights.shape[0] - 1)
        for j in range(source.shape[1]):
            column = min(max(int((j - first[0]) / step[0] + 0.5), 0), heights.shape[1] - 1)
            if source[i, j] > heights[row, column] or math.isnan(source[i, j]):
                heights[row, column] = source[i, j]
