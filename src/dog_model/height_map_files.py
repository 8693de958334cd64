"""Height maps from files. One without axes takes its scale from a YAML description."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np

from dog_model.errors import InputError, naming
from dog_model.geometry.arrays import Array
from dog_model.height_map import HeightMap
from dog_model.io.columns import LENGTHS
from dog_model.io.files import atomic_write
from dog_model.io.maps.csv_grids import listed_points, table_grid
from dog_model.io.maps.grids import FORMAT_VERSION, FileGrid, read_mat, read_npy, read_npz
from dog_model.io.maps.rasters import read_esri_ascii, read_png, read_tiff
from dog_model.io.maps.surfaces import Surface, read_mesh, read_pcd
from dog_model.io.settings_file import MAX_BYTES, typed_value
from dog_model.io.table_files import MAX_BYTES as MAX_TABLE_BYTES
from dog_model.io.table_files import parse_table
from dog_model.io.text_files import parse_yaml, read_text
from dog_model.settings import Settings, setting

_DESCRIPTIONS = (".yaml", ".yml")
_READERS: dict[str, Callable[[Path], FileGrid | Surface]] = {
    ".npz": read_npz,
    ".npy": read_npy,
    ".mat": read_mat,
    ".png": read_png,
    **dict.fromkeys((".tif", ".tiff"), read_tiff),
    ".pcd": read_pcd,
    **dict.fromkeys((".ply", ".stl", ".obj"), read_mesh),
}
_TEXTS = (".csv", ".tsv", ".txt", ".xyz", ".asc")
_SPACING_TOLERANCE = 0.1
"""How far from its even place a row or column may lie, in cells: axes are often rounded."""


class Description(Settings):
    """What a bare grid leaves unsaid. `image`, `resolution` and `origin` follow ROS's maps."""

    section: ClassVar[str] = "the description"

    image: str = setting("", "", "The grid's file, from the description's folder.")
    resolution: float = setting(0.0, "m", "Between samples.", 0.0)
    resolution_y: float = setting(0.0, "m", "Between rows, where that differs.", 0.0)
    origin: tuple[float, ...] = setting((0.0, 0.0), "m", "x and y of the lower left sample.")
    min_height: float = setting(0.0, "m", "An image's black.")
    max_height: float = setting(0.0, "m", "An image's white. Higher points are left out.")
    height_unit: Literal["m", "cm", "mm"] = setting("m", "", "Of the heights in any other grid.")
    unknown: float = setting(0.0, "", "A value that marks unknown cells, if it is given.")
    first_row: Literal["min_y", "max_y"] = setting("min_y", "", "An image's default is max_y.")
    length_unit: Literal["m", "cm", "mm"] = setting("m", "", "Of a point cloud or a mesh.")
    up: Literal["y", "z"] = setting("z", "", "The vertical axis of a point cloud or a mesh.")


def read_height_map(file: str | Path) -> HeightMap:
    """From a grid, an image, a point cloud or a mesh, or from the `.yaml` description of one."""
    file = Path(file).expanduser()
    with naming(file):
        if file.suffix.lower() in _DESCRIPTIONS:
            description = _read_description(file)
            if not description.image:
                raise InputError("it must name the grid's file, as in `image: rocks.png`")
            with naming(file.parent / description.image):
                return _described(_read_grid(file.parent / description.image, True), description)
        beside = file.parent / f"{file.stem}.yaml"
        grid = _read_grid(file, os.path.isfile(beside))
        if isinstance(grid, FileGrid) and grid.axes:
            return _along_axes(grid.values, *grid.axes)
        if not beside.is_file():
            if isinstance(grid, Surface):
                return _from_above(grid, Description())
            heights = " and `max_height: 0.1` (white's height, m)" if grid.white else ""
            raise InputError(
                f"the file has no scale; write {beside.name} beside it,"
                f" with lines such as `resolution: 0.005` (a cell's size, m){heights}"
            )
        with naming(beside.name):
            description = _read_description(beside)
            if description.image and Path(description.image).name != file.name:
                raise InputError(f"it describes {description.image}, not this file")
            return _described(grid, description)


def grid_file(file: str | Path) -> Path:
    """The file that holds the heights: `file`, or the one that it describes."""
    file = Path(file).expanduser()
    if file.suffix.lower() not in _DESCRIPTIONS:
        return file
    with naming(file):
        return file.parent / _read_description(file).image


def write_height_map(file: Path, terrain: HeightMap) -> None:
    """As `.npz`, with `x`, `y` and `Z`."""
    with atomic_write(file) as stream:
        np.savez_compressed(
            stream, x=terrain.x, y=terrain.y, Z=terrain.heights, format_version=FORMAT_VERSION
        )


def _read_grid(file: Path, described: bool) -> FileGrid | Surface:
    suffix = file.suffix.lower()
    if suffix in _READERS:
        return _READERS[suffix](file)
    if suffix not in _TEXTS:
        raise InputError(f"a height map's name ends in {', '.join([*_READERS, *_TEXTS])} or .yaml")
    text = read_text(file, MAX_TABLE_BYTES)
    if text[:100].lstrip().lower().startswith("ncols"):
        return read_esri_ascii(text)
    table = parse_table(text)
    return listed_points(table) if suffix == ".xyz" else table_grid(table, described)


def _read_description(file: Path) -> Description:
    document = parse_yaml(read_text(file, MAX_BYTES))
    if not isinstance(document, dict):
        raise InputError("expected lines such as `resolution: 0.005`")
    for name in document.keys() & Description.model_fields.keys():
        document[name] = typed_value(name, Description.model_fields[name], document[name])
    description = Description.sized(1.0, document)
    if len(description.origin) not in (2, 3) or any(description.origin[2:]):
        raise InputError("`origin` must be [x, y], or [x, y, 0]")
    return description


def _refuse_unused(description: Description, *used: str) -> None:
    if unused := description.model_fields_set - {"image", "resolution", *used}:
        raise InputError(f"`{min(unused)}` does not apply to this kind of file")


def _from_above(surface: Surface, description: Description) -> HeightMap:
    _refuse_unused(description, "length_unit", "up", "max_height")
    given = description.model_fields_set
    surface = surface.upright(
        description.up if "up" in given else None,
        LENGTHS[description.length_unit] if "length_unit" in given else None,
    )
    if "max_height" in given:
        surface = surface.below(description.max_height)
    return surface.height_map(description.resolution)


def _described(grid: FileGrid | Surface, description: Description) -> HeightMap:
    if isinstance(grid, Surface):
        return _from_above(grid, description)
    given, values = description.model_fields_set, grid.values
    if grid.axes:
        raise InputError("the file has axes of its own; use it without a description")
    if not description.resolution:
        raise InputError("it needs a `resolution` above zero: a cell's size, m")
    scale = ("min_height", "max_height") if grid.white else ("height_unit",)
    _refuse_unused(description, "resolution_y", "origin", "unknown", "first_row", *scale)
    if "unknown" in given:
        values = np.where(values == description.unknown, np.nan, values)
    if grid.white:
        if "max_height" not in given:
            raise InputError("an image needs `max_height`: white's height, m")
        span = description.max_height - description.min_height
        heights = description.min_height + values * (span / grid.white)
    else:
        if "height_unit" not in given:
            _check_metres(grid, values[np.isfinite(values)])
        heights = values * LENGTHS[description.height_unit]
    top_first = description.first_row == "max_y" if "first_row" in given else grid.top_first
    return HeightMap(
        np.ascontiguousarray(heights[::-1] if top_first else heights),
        origin=(description.origin[0], description.origin[1]),
        cell=(description.resolution, description.resolution_y or description.resolution),
    )


def _check_metres(grid: FileGrid, heights: Array) -> None:
    remedy = "give `height_unit`: m, cm or mm"
    if grid.table:
        grid.table.refuse_noted_unit(remedy)
    if heights.any() and np.array_equal(heights, heights.round()):
        raise InputError(f"the heights are all whole numbers, so may not be metres; {remedy}")


def _along_axes(heights: Array, x: Array, y: Array) -> HeightMap:
    (left, step_x), (bottom, step_y) = _spacing(x, "x"), _spacing(y, "y")
    ascending = heights[:: 1 if step_y > 0 else -1, :: 1 if step_x > 0 else -1]
    return HeightMap(np.ascontiguousarray(ascending), (left, bottom), (abs(step_x), abs(step_y)))


def _spacing(axis: Array, name: str) -> tuple[float, float]:
    """The lowest value, and the signed step."""
    if len(axis) < 2 or not np.isfinite(axis).all() or axis[0] == axis[-1]:
        raise InputError(f"{name} needs at least two different, finite values")
    even, step = np.linspace(axis[0], axis[-1], len(axis), retstep=True)
    worst = int(np.argmax(np.abs(axis - even)))
    if abs(axis[worst] - even[worst]) > _SPACING_TOLERANCE * abs(step):
        raise InputError(f"{name} is not evenly spaced: {axis[worst]:g} should be {even[worst]:g}")
    return float(axis.min()), float(step)
