"""Rectangles of cells, for recomputing only the part of a grid that has changed."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_TILE = 8
"""Changes are looked for in squares of so many cells."""
_FULL_ENOUGH = 0.6
"""A window with this share of changed tiles is not worth splitting."""


class Window(NamedTuple):
    """Rows from `top` up to `bottom`, and columns from `left` up to `right`."""

    top: int
    bottom: int
    left: int
    right: int

    @classmethod
    def whole(cls, shape: tuple[int, ...]) -> "Window":
        return cls(0, shape[0], 0, shape[1])

    @property
    def cells(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def grown(self, cells: int, shape: tuple[int, ...]) -> "Window":
        """On every side, as far as a grid of `shape` goes."""
        top, left = max(self.top - cells, 0), max(self.left - cells, 0)
        return Window(
            top, min(self.bottom + cells, shape[0]), left, min(self.right + cells, shape[1])
        )

    def moved(self, rows: int, columns: int) -> "Window":
        return Window(
            self.top + rows, self.bottom + rows, self.left + columns, self.right + columns
        )


def differing(new: NDArray[Any], old: NDArray[Any]) -> NDArray[np.bool_]:
    """Where two grids differ. Unknown equals unknown."""
    return np.asarray((new != old) & ~(np.isnan(new) & np.isnan(old)))


def covering(changed: NDArray[np.bool_], margin: int) -> list[Window]:
    """Windows that hold every changed cell, and are small in all once each is `margin` wider."""
    rows, columns = (np.arange(0, count, _TILE) for count in changed.shape)
    tiles = np.logical_or.reduceat(np.logical_or.reduceat(changed, rows, 0), columns, 1)
    found = _split(tiles, Window.whole(tiles.shape), 2 * margin / _TILE)[1]
    return [Window(*(_TILE * end for end in window)).grown(0, changed.shape) for window in found]


def patch(
    out: NDArray[Any], windows: Iterable[Window], reach: int, compute: Callable[[Window], Any]
) -> None:
    """Brings `out` up to date, after its inputs have changed within `windows`.

    `compute` gives the values of a window, and each depends on inputs within `reach` cells.
    """
    for window in windows:
        written = window.grown(reach, out.shape)
        read = written.grown(reach, out.shape)
        out[written.cells] = compute(read)[written.moved(-read.top, -read.left).cells]


def reframed(grid: NDArray[Any], window: Window, fill: float | None = None) -> NDArray[Any]:
    """A copy of a window that overlaps the grid. What sticks out is `fill`, or else as the rim."""
    inside = window.grown(0, grid.shape)
    pads = [
        (inside.top - window.top, window.bottom - inside.bottom),
        (inside.left - window.left, window.right - inside.right),
        *[(0, 0)] * (grid.ndim - 2),
    ]
    if fill is None:
        return np.pad(grid[inside.cells], pads, "edge")
    return np.pad(grid[inside.cells], pads, constant_values=fill)


def _split(tiles: NDArray[np.bool_], within: Window, margins: float) -> tuple[float, list[Window]]:
    """The area to compute, and the windows: one round all changed tiles, or those of its halves."""
    part = tiles[within.cells]
    rows, columns = np.flatnonzero(part.any(axis=1)), np.flatnonzero(part.any(axis=0))
    if not len(rows):
        return 0.0, []
    tight = Window(int(rows[0]), int(rows[-1]) + 1, int(columns[0]), int(columns[-1]) + 1)
    top, bottom, left, right = tight = tight.moved(within.top, within.left)
    height, width = bottom - top, right - left
    whole = (height + margins) * (width + margins), [tight]
    if part.sum() >= _FULL_ENOUGH * height * width or max(height, width) <= margins:
        return whole
    row, column = top + height // 2, left + width // 2
    halves = (
        (tight._replace(bottom=row), tight._replace(top=row))
        if height > width
        else (tight._replace(right=column), tight._replace(left=column))
    )
    (area, windows), (other_area, others) = (_split(tiles, half, margins) for half in halves)
    return min(whole, (area + other_area, windows + others))
