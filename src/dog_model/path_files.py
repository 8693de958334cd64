"""Paths by name, or from CSV, TUM and YAML files and ROS bags."""

import math
import os
import re
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dog_model.errors import InputError, naming
from dog_model.geometry.arrays import Array
from dog_model.geometry.path_fitting import from_samples
from dog_model.geometry.shapes import SHAPES
from dog_model.io.columns import ANGLES, Column, find_column
from dog_model.io.rosbag.reader import bag_and_topic, bag_path
from dog_model.io.table import Table, split
from dog_model.io.table_files import MAX_BYTES, parse_table
from dog_model.io.text_files import MAX_YAML_BYTES, read_text
from dog_model.io.yaml_points import is_echo, yaml_table
from dog_model.path import MAX_COORDINATE, MAX_POINTS, PlanarPath

_TUM = ("timestamp", "tx", "ty", "tz", "qx", "qy", "qz", "qw")
_SUMMARY = re.compile(
    r"(?i)(grand |sub-?)?(totals?|sum|summe|gesamt|average|avg|mean|median|m(in|ax)(imum)?|count):?"
)
_HEADING_WORD = re.compile(
    r"yaw|head|hdg|psi|theta|phi|orient|angle|bearing|azimuth|course|rot|dir"
)
_RATE_WORD = re.compile(r"rate|vel|dot|acc|speed|steer|\bs\b|ps\b")
_DEGREES = re.compile(r"(?i)(?<![a-z])deg(rees?|s)?\b|°")


def load_path(name_or_file: str | Path) -> PlanarPath:
    """The built-in path of that name, or else the file's."""
    name, file = str(name_or_file), Path(name_or_file).expanduser()
    if name in SHAPES:
        return SHAPES[name]()
    if re.fullmatch(r"[\w-]{0,100}", name) and not os.path.exists(file):
        choices = get_close_matches(name.lower(), SHAPES, cutoff=0.8) or SHAPES
        raise InputError(f"{name!r} is no file and no built-in path; try {', '.join(choices)}")
    with naming(file):
        if bag := bag_and_topic(str(file)):
            return bag_path(*bag)
        if file.suffix.lower() in (".yaml", ".yml", ".json"):
            return _path(yaml_table(read_text(file, MAX_YAML_BYTES)))
        text = read_text(file, MAX_BYTES)
        return _path(yaml_table(text) if is_echo(text) else parse_table(text))


def _path(table: Table) -> PlanarPath:
    if len(table.rows) > MAX_POINTS:
        raise InputError(f"the path has {len(table.rows)} points; the limit is {MAX_POINTS}")
    if not table.columns:
        table = replace(table, columns=list(map(Column.titled, _implied_titles(table))))
    points = table.lengths(("x", "y"))
    if len(kept := _rows_of_points(table, points)) < len(points):
        table, points = table.keeping(kept.tolist()), points[kept]
    table.require_finite(points, "x or y")
    return from_samples(points, _headings(table, points))


def _rows_of_points(table: Table, points: Array) -> NDArray[np.intp]:
    """Not a spreadsheet's total, nor the rows in which a log of many topics has only others."""
    rows = np.arange(len(points))
    if any("/" in column.title for column in table.columns if column.quantity == "x"):
        return rows[~np.isnan(points).all(axis=1)]
    above = points[:-1].clip(-MAX_COORDINATE, MAX_COORDINATE).sum(axis=0)
    sums = above.any() and np.allclose(points[-1], above, rtol=1e-4)
    for row in rows[-5:].tolist():
        if label := next(filter(_SUMMARY.fullmatch, map(str.strip, table.cells(row))), None):
            if row == rows[-1] and (sums or np.isnan(points[-1]).all()):
                return rows[:-1]
            raise InputError(
                f"{table.place(row)} may be no point, since it says {label!r}; remove or rename it"
            )
    if sums and len(rows) > 4 and above.all() and table.place_name == "line":
        raise InputError(
            f"{table.place(len(rows) - 1)} holds the sums of the rows above; remove it,"
            " or if it is a point, give it twice"
        )
    return rows


def _implied_titles(table: Table) -> tuple[str, ...]:
    width = len(split(table.rows[0].rstrip(table.separator), table.separator))
    if width not in (2, len(_TUM)):
        example = "x,y,yaw_rad or x,y,z or t,x,y" if width == 3 else "x,y,yaw_rad"
        raise InputError(
            f"{table.place(0)}: a row of {width} without a header is ambiguous;"
            f" name the columns in a first line, such as {example}"
        )
    return ("x", "y") if width == 2 else _TUM


def _headings(table: Table, points: Array) -> Array | None:
    """rad; None if the file gives none."""
    if (place := find_column(table.columns, "yaw")) is not None:
        column, values = table.columns[place], table.numbers([place])[:, 0]
        if not any("".join(table.cells(i)[place : place + 1]).strip() for i in range(len(values))):
            return None
        table.require_finite(values, "the heading")
        if column.unit is None and (sign := _sign_of_degrees(table, points, values)):
            raise InputError(
                f"{column.title!r} may be in degrees, since {sign}; name it yaw_deg or yaw_rad"
            )
        return values * column.factor(ANGLES)
    if find_column(table.columns, "qw") is not None:
        return _quaternion_headings(table)
    for column in table.columns:
        name = " ".join(column.words)
        if column.unit in ANGLES or (_HEADING_WORD.search(name) and not _RATE_WORD.search(name)):
            raise InputError(
                f"the column {column.title!r} may hold headings; name it yaw_rad or yaw_deg"
                " (anticlockwise from x), or remove it"
            )
    return None


def _sign_of_degrees(table: Table, points: Array, values: Array) -> str | None:
    """Why headings with no unit can't be taken for radians."""
    if not values.any():
        return None
    if noted := _DEGREES.search(table.notes):
        return f"the file says {noted[0]!r}"
    peak = int(np.argmax(np.abs(values)))
    steps = np.diff(points.clip(-MAX_COORDINATE, MAX_COORDINATE), axis=0)
    tangents, in_degrees = np.arctan2(steps[:, 1], steps[:, 0]), np.radians(values[:-1])
    if np.array_equal(values, values.round()):
        large = abs(values[peak]) > math.pi
    else:
        large = abs(values[peak]) > math.tau + 0.02 and not _unwrapped_radians(values, tangents)
    if large:
        return f"{table.place(peak)} has {values[peak]:g}"
    if np.linalg.norm(in_degrees - tangents) < 0.3 * np.linalg.norm(in_degrees):
        return "in degrees it faces along the path"
    return None


def _unwrapped_radians(values: Array, tangents: Array) -> bool:
    """Whether, as radians, they wind along the path, or end after exactly whole turns."""
    values = values.clip(-MAX_COORDINATE, MAX_COORDINATE)
    turns = abs(values[-1] - values[0]) / math.tau
    if np.ptp(values) < math.pi or np.abs(np.diff(values)).max() > 0.9:
        return False
    whole_turns = 1 <= round(turns) <= 5 and abs(turns - round(turns)) < 1e-3
    return bool(whole_turns or np.cos(values[:-1] - tangents).mean() > 0.9)


def _quaternion_headings(table: Table) -> Array:
    places = [find_column(table.columns, f"q{axis}") for axis in "xyzw"]
    if places[2] is None:
        raise InputError("the quaternion has a w but no z")
    quaternions = np.zeros((len(table.rows), 4))
    given = [axis for axis, place in enumerate(places) if place is not None]
    quaternions[:, given] = table.numbers([place for place in places if place is not None])
    table.require_finite(quaternions, "the quaternion")
    wrong = np.abs(np.linalg.norm(quaternions.clip(-2, 2), axis=1) - 1) > 0.05
    if wrong.any():
        place = table.place(int(np.argmax(wrong)))
        raise InputError(f"{place}: qx, qy, qz and qw are not a quaternion of length 1")
    x, y, z, w = quaternions.T
    headings: Array = np.arctan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)
    return headings
