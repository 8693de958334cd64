"""Terrain as a regular grid of heights."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array

MAX_CELLS = 25_000_000


@dataclass(frozen=True, eq=False)
class HeightMap:
    """Ground heights in the map frame. NaN is unknown; off the map there is no ground."""

    heights: Array
    """m. Rows follow y and columns follow x, both ascending."""
    origin: tuple[float, float]
    """x and y, m, of `heights[0, 0]`."""
    cell: tuple[float, float]
    """The distance between samples along x and along y, m."""

    def __post_init__(self) -> None:
        if self.heights.ndim != 2 or min(self.heights.shape) < 2:
            raise InputError(f"a height map needs at least 2 x 2 cells, not {self.heights.shape}")
        check_cells(self.heights.size)
        if not (np.isfinite([*self.origin, *self.cell]).all() and min(self.cell) > 0):
            raise InputError("a height map needs a finite origin and a positive cell size")
        if np.isinf(self.heights).any():
            raise InputError("the map has infinite heights; mark unknown cells with NaN")
        if np.isnan(self.heights).all():
            raise InputError("every cell of the map is unknown (NaN)")

    @property
    def x(self) -> Array:
        """Where each column lies, m."""
        return self.origin[0] + self.cell[0] * np.arange(self.heights.shape[1], dtype=float)

    @property
    def y(self) -> Array:
        """Where each row lies, m."""
        return self.origin[1] + self.cell[1] * np.arange(self.heights.shape[0], dtype=float)

    def height_at(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Bilinear heights, m; NaN next to an unknown cell and off the map."""
        from scipy.ndimage import map_coordinates

        row, column = np.broadcast_arrays(
            (np.asarray(y) - self.origin[1]) / self.cell[1],
            (np.asarray(x) - self.origin[0]) / self.cell[0],
        )
        # Rounding keeps a sample on the map's very edge from falling off it.
        indices = np.round([row.ravel(), column.ravel()], 6)
        found: Array = map_coordinates(self.heights, indices, order=1, cval=np.nan)
        return found.reshape(row.shape)


class ElevationMap(NamedTuple):
    height_map: HeightMap
    variances: Array
    """Of each height, m²; NaN where that is unknown."""


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(f"the map has {count} cells; the limit is {MAX_CELLS}")
