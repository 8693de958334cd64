"""Reads sensor_msgs/PointCloud2 and grid_map_msgs/GridMap, from rclpy or from a bag."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.height_map import HeightMap, check_cells
from dog_model.io.message_fields import rpy

ELEVATION = "elevation"
COLUMN_MAJOR = ("column_index", "row_index")
"""The labels of a layer's dimensions. In a grid map, rows follow x and columns y, both falling."""
_FLOATS = {7: "f4", 8: "f8"}
"""By PointField's datatype."""


def points_from_message(cloud: Any) -> NDArray[np.floating]:
    """(n, 3), whatever else the points hold, and however they are padded."""
    fields = {field.name: field for field in cloud.fields}
    if not fields.keys() >= set("xyz"):
        raise InputError(f"the cloud needs the fields x, y and z, but has {_listed(fields)}")
    if not cloud.height * cloud.width:
        return np.empty((0, 3))
    # Some drivers leave row_step unset where there is one row.
    steps = max(cloud.row_step, cloud.width * cloud.point_step), cloud.point_step
    needed = (cloud.height - 1) * steps[0] + cloud.width * cloud.point_step
    if len(cloud.data) < needed:
        raise InputError(
            f"the cloud has {len(cloud.data)} bytes, but {cloud.width} x {cloud.height} points"
            f" need {needed}"
        )
    columns = []
    for field in (fields[name] for name in "xyz"):
        if field.datatype not in _FLOATS:
            raise InputError(f"the cloud's {field.name} must be a FLOAT32 or a FLOAT64")
        kind = np.dtype((">" if cloud.is_bigendian else "<") + _FLOATS[field.datatype])
        if field.offset + kind.itemsize > cloud.point_step:
            raise InputError(f"the cloud's {field.name} lies past its point_step")
        columns.append(
            np.ndarray((cloud.height, cloud.width), kind, cloud.data, field.offset, steps)
        )
    return np.stack(columns, axis=-1).reshape(-1, 3)


def terrain_from_grid_map(message: Any) -> HeightMap:
    """Its elevation layer. A cell that any basic layer lacks is unknown."""
    info, names = message.info, list(message.layers)
    if ELEVATION not in names:
        raise InputError(f"the map has no layer named {ELEVATION}, only {_listed(names)}")
    if len(names) != len(message.data):
        raise InputError(f"the map names {len(names)} layers, but holds {len(message.data)}")
    lengths = (info.length_y, info.length_x)
    if not all(0 < info.resolution < length < 1e9 * info.resolution for length in lengths):
        raise InputError("the map needs a positive resolution, and lengths of 2 cells or more")
    if not math.hypot(*rpy(info.pose.orientation)) < 1e-6:
        raise InputError("the map's pose is turned; a grid map lies along its frame's axes")
    rows, columns = (round(length / info.resolution) for length in lengths)
    check_cells(rows * columns)

    def layer(name: str) -> Array:
        return _matrix(message.data[names.index(name)], name, rows, columns)

    heights = layer(ELEVATION)
    for name in {ELEVATION, *message.basic_layers} & set(names):
        heights[~np.isfinite(layer(name))] = np.nan
    if message.inner_start_index >= rows or message.outer_start_index >= columns:
        raise InputError("the map's start index lies outside it")
    # The buffer is circular: the corner of the greatest x and y lies at the start index.
    heights = np.roll(heights, (-message.inner_start_index, -message.outer_start_index), (0, 1))
    middle, cell = info.pose.position, float(info.resolution)
    origin = middle.x - cell * (columns - 1) / 2, middle.y - cell * (rows - 1) / 2
    return HeightMap(heights[::-1, ::-1].copy(), origin, (cell, cell))


def _matrix(layer: Any, name: str, rows: int, columns: int) -> Array:
    """With a row for each y."""
    sizes = {dimension.label: dimension.size for dimension in layer.layout.dim}
    with np.errstate(invalid="ignore"):  # A signalling NaN is unknown like any other.
        values = np.array(layer.data, float)[layer.layout.data_offset :]
    if (
        sizes != dict(zip(COLUMN_MAJOR, (rows, columns), strict=True))
        or len(values) != rows * columns
    ):
        shape = _listed(f"{size} {label}" for label, size in sizes.items())
        raise InputError(
            f"the map's layer {name[:40]} needs {columns} row_index by {rows} column_index values,"
            f" but has {len(values)} in {shape}"
        )
    if tuple(sizes) == COLUMN_MAJOR:
        return values.reshape(rows, columns)
    return values.reshape(columns, rows).T


def _listed(names: Any) -> str:
    return ", ".join(names)[:200] or "none"
