"""The three layouts of heights in a table: listed points, a grid with axes, and a bare grid."""

import math
from dataclasses import replace

import numpy as np

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.height_map import check_cells
from dog_model.io.columns import Column
from dog_model.io.maps.grids import FileGrid
from dog_model.io.maps.surfaces import Surface, lattice
from dog_model.io.table import Table, parse_number

_LEAST_POINTS = 20
"""Three columns of so many rows are no grid of heights."""


def table_grid(table: Table, described: bool) -> FileGrid | Surface:
    """A `described` table is a bare grid. Any other has axes if its corner holds no number."""
    if {"x", "y"} <= {column.quantity for column in table.columns}:
        return listed_points(table)
    first = table.cells(0)
    check_cells((len(table.rows) - 1) * (len(first) - 1))
    if len(table.rows) < 2 or len(first) < 2:
        raise InputError("a height map needs at least 2 x 2 cells")
    corner = parse_number(first[0])
    if corner is None and not described:  # Such as `y\x`.
        table.rows[0] = table.rows[0].replace(first[0].strip(), "nan", 1)
    width = _width(table)
    values = table.numbers(range(width), width)
    if _lists_points(values, described):
        return listed_points(table)
    x, y = values[0, 1:], values[1:, 0]
    if described:
        _check_bare_grid(table, values)
    elif (corner is None or math.isnan(corner)) and _runs_one_way(x):
        if _counts(x):
            raise InputError(f"{table.place(0)} numbers the columns; give x in metres there")
        table.refuse_noted_unit("give axes and heights in metres")
        return FileGrid(values[1:, 1:], (x, y))
    return FileGrid(values, table=table)


def _width(table: Table) -> int:
    """Without the empty columns that separators at the ends of all lines make."""
    width = 2
    for row in range(len(table.rows)):
        cells = table.cells(row)
        while cells and not cells[-1].strip():
            cells.pop()
        width = max(width, len(cells))
        if width >= len(table.cells(0)):
            return len(table.cells(0))
    return width


def _runs_one_way(axis: Array) -> bool:
    return len(axis) > 1 and bool((axis[1:] > axis[:-1]).all() or (axis[1:] < axis[:-1]).all())


def _counts(values: Array) -> bool:
    """Whether these are 0, 1, 2... or 1, 2, 3..."""
    return len(values) > 2 and values[0] in (0, 1) and bool((values[1:] == values[:-1] + 1).all())


def _check_bare_grid(table: Table, values: Array) -> None:
    """Without axes, a row or a column too many or too few would shift the ground."""
    remedy = "remove it, or write nan for unknown cells"
    if table.empty_row:
        raise InputError(f"line {table.empty_row} is empty, or all unknown; {remedy}")
    if not any(table.cells(row)[0].strip() for row in range(len(values))):
        raise InputError(f"the first column is empty, or all unknown; {remedy}")
    if (
        not table.cells(0)[0].strip()
        and _runs_one_way(values[0, 1:])
        and _runs_one_way(values[1:, 0])
    ):
        raise InputError(
            f"{table.place(0)} and the first column may be axes; if so, remove them or the"
            " description, and if not, write nan in the empty corner"
        )
    for name, lines in ((table.place(0), values), ("the first column", values.T)):
        if _counts(lines[0]) and not _runs_one_way(lines[1]):
            raise InputError(f"{name} holds the numbers of the cells, not heights; remove it")


def _lists_points(values: Array, described: bool) -> bool:
    """Whether rows without a header are x, y and z, perhaps with a colour or a normal."""
    rows, width = values.shape
    if not (3 <= width <= 7 and np.isfinite(values[:, :2]).all()):
        return False
    x, y = (len(np.unique(axis)) for axis in values.T[:2])
    each_once = len(np.unique(values[:, :2], axis=0)) == rows
    if each_once and min(x, y) > 1 and rows > 5 and x * y <= 2 * rows:
        return True
    if width > 3 or rows < _LEAST_POINTS:
        return False
    if described:
        raise InputError("three columns may be points or heights; name them x,y,z in a first line")
    return True


def listed_points(table: Table) -> FileGrid | Surface:
    """One row for each point. Without a header, x, y and z come first."""
    if not table.columns:
        titles = ["x", "y", "z", *[""] * (_width(table) - 3)]
        table = replace(table, columns=list(map(Column.titled, titles)))
    points = table.lengths(("x", "y", "z"))
    table.require_finite(points[:, :2], "x or y")
    grid = lattice(points)
    if grid and len(np.unique(points[:, :2], axis=0)) < len(points):
        raise InputError("some x and y have more than one height")
    return grid or Surface(points)
