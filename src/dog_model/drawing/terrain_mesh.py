"""A height map as triangles, for drawing."""

import math

import numpy as np
from numpy.typing import NDArray

from dog_model.geometry.arrays import Array
from dog_model.height_map import HeightMap

_LOW_COLOR, _HIGH_COLOR = np.array([0.85, 0.82, 0.72]), np.array([0.55, 0.33, 0.15])


def coarsened(terrain: HeightMap, most_cells: int) -> HeightMap:
    """Every n-th row and column, so that about `most_cells` remain at most."""
    rows, columns = terrain.heights.shape
    stride = math.ceil(math.sqrt(rows * columns / most_cells))
    # A narrow strip keeps its two edges, and is thinned more along its length.
    stride = max(stride, math.ceil(2 * max(rows, columns) / most_cells))
    along_y, along_x = min(stride, rows - 1), min(stride, columns - 1)
    heights = terrain.heights[::along_y, ::along_x].copy()
    if np.isnan(heights).all():  # The few known cells all fell between the samples.
        heights[0, 0] = np.nanmin(terrain.heights)
    return HeightMap(
        heights, terrain.origin, (terrain.cell[0] * along_x, terrain.cell[1] * along_y)
    )


def known_points(terrain: HeightMap) -> Array:
    """(n, 3), m: each known sample, row after row."""
    points = np.stack([*np.meshgrid(terrain.x, terrain.y), terrain.heights], -1)
    return np.asarray(points[~np.isnan(terrain.heights)])


def triangulate(terrain: HeightMap) -> tuple[Array, NDArray[np.intp]]:
    """(n, 3) vertices, m, and (m, 3) faces that look upward. Unknown cells are holes."""
    columns = terrain.heights.shape[1]
    corners = np.arange(terrain.heights.size).reshape(-1, columns)[:-1, :-1].reshape(-1, 1)
    faces = np.add(corners, [0, 1, columns + 1, 0, columns + 1, columns]).reshape(-1, 3)
    known = ~np.isnan(terrain.heights.ravel())
    return known_points(terrain), (np.cumsum(known) - 1)[faces[known[faces].all(axis=1)]]


def height_colors(heights: Array, least_range: float = 0.01) -> Array:
    """Red, green and blue from 0 to 1 for each height: pale below, brown above."""
    share = (heights - heights.min()) / max(np.ptp(heights), least_range)
    return np.asarray(_LOW_COLOR + share[:, None] * (_HIGH_COLOR - _LOW_COLOR))
