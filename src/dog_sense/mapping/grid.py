"""The cells of a map that follows the robot."""

import math
from typing import NamedTuple

import numpy as np

from dog_model.geometry.arrays import Array

ROLL = 16
"""The map moves by whole multiples of this many cells."""


class Grid(NamedTuple):
    """Rows follow y and columns x. Cells stay on one lattice, wherever the map has moved."""

    height: Array
    """m; NaN is unknown."""
    variance: Array
    """Of the height, m²."""
    upper_bound: Array
    """The lowest that a ray has passed over the cell, m; infinite if none has come near."""
    cell: float
    first_row: int
    first_column: int
    """The first cell's centre is at these multiples of `cell`."""

    @classmethod
    def empty(cls, cells: int, cell: float, x: float, y: float) -> "Grid":
        """A square with its middle near (x, y)."""
        height, variance, bound = (np.full((cells, cells), v) for v in (np.nan, np.nan, np.inf))
        row, column = (ROLL * round(place / cell / ROLL) - cells // 2 for place in (y, x))
        return cls(height, variance, bound, cell, row, column)

    def rolled(self, x: float, y: float) -> "Grid":
        """Itself, or a copy moved to keep (x, y) near its middle. What falls off is forgotten."""
        cells = len(self.height)
        row, column = y / self.cell - self.first_row, x / self.cell - self.first_column
        if max(abs(row - cells // 2), abs(column - cells // 2)) <= ROLL:
            return self
        moved = Grid.empty(cells, self.cell, x, y)
        shifts = moved.first_row - self.first_row, moved.first_column - self.first_column
        old = tuple(slice(max(shift, 0), max(cells + shift, 0)) for shift in shifts)
        new = tuple(slice(max(-shift, 0), max(cells - shift, 0)) for shift in shifts)
        moved.height[new], moved.variance[new] = self.height[old], self.variance[old]
        moved.upper_bound[new] = self.upper_bound[old]
        return moved

    def around(self, x: float, y: float, reach: float) -> "Grid":
        """A view of the cells within `reach` along both axes."""
        top, left = (
            max(math.floor((place - reach) / self.cell) - first, 0)
            for place, first in ((y, self.first_row), (x, self.first_column))
        )
        side = math.ceil(2 * reach / self.cell) + 2
        window = np.s_[top : top + side, left : left + side]
        layers = self.height[window], self.variance[window], self.upper_bound[window]
        return Grid(*layers, self.cell, self.first_row + top, self.first_column + left)

    @property
    def places(self) -> np.ndarray:
        """Each cell's centre as x + iy."""
        rows, columns = np.arange(len(self.height))[:, None], np.arange(self.height.shape[1])
        return np.asarray(self.cell * (self.first_column + columns + 1j * (self.first_row + rows)))
