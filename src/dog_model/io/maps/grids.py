"""The grid of numbers in an `.npz`, `.npy` or `.mat` file, with its axes where it has them."""

import io
import os
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.height_map import check_cells
from dog_model.io.archive import read_arrays
from dog_model.io.files import MEGABYTE, read_bytes
from dog_model.io.table import Table

MAX_BYTES = 250 * MEGABYTE
FORMAT_VERSION = 1
"""Of the `.npz` files that omnidog writes."""


@dataclass(frozen=True)
class FileGrid:
    """As the file has it. Errors name the place within the file, but not the file."""

    values: Array
    axes: tuple[Array, Array] | None = None
    """x of each column and y of each row, m."""
    white: int | None = None
    """An image's largest possible value."""
    table: Table | None = None
    top_first: bool = False
    """Whether the format puts the greatest y in the first row."""


def read_npz(file: Path) -> FileGrid:
    arrays = read_arrays(file, MAX_BYTES)
    version = _numeric(arrays, "format_version")
    if version is not None and (version > FORMAT_VERSION).any():
        raise InputError("its format version is newer than this omnidog's; upgrade omnidog")
    return _named_arrays(arrays)


def read_npy(file: Path) -> FileGrid:
    content = io.BytesIO(read_bytes(file, MAX_BYTES))
    try:
        heights = np.lib.format.read_array(content)
    except Exception as error:  # The header is parsed as Python, which fails in many ways.
        raise InputError(f"truncated, or not an .npy file of numbers ({error})") from None
    return _named_arrays({"z": heights})


def read_mat(file: Path) -> FileGrid:
    """In a process of its own, since some damage makes SciPy's decoder crash."""
    decoder = subprocess.run(
        [sys.executable, "-m", "dog_model.io.maps.mat_decoder"],
        input=read_bytes(file, MAX_BYTES),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    if decoder.returncode:
        refused = decoder.returncode == 2
        raise InputError(decoder.stdout.decode() if refused else "damaged, or not a MATLAB file")
    return _named_arrays(np.load(io.BytesIO(decoder.stdout)))


def _numeric(arrays: Mapping[str, Any], name: str) -> Array | None:
    found = [array for key, array in arrays.items() if key.lower() == name.lower()]
    if len(found) > 1 or any(array.dtype.kind not in "fiu" for array in found):
        raise InputError(f"{name} must be one array of real numbers")
    check_cells(found[0].size if found else 0)
    return np.asarray(found[0], dtype=float) if found else None


def _named_arrays(arrays: Mapping[str, Any]) -> FileGrid:
    x, y, z = (_numeric(arrays, name) for name in "xyZ")
    if z is None or z.ndim != 2 or min(z.shape) < 2 or (x is None) != (y is None):
        raise InputError("expected the arrays x, y and Z, with Z of at least 2 x 2 heights")
    if x is None or y is None:
        return FileGrid(z)
    if x.shape == y.shape == z.shape:  # From meshgrid or ndgrid.
        if (x == x[:, :1]).all():
            x, y, z = x.T, y.T, z.T
        if not ((x == x[:1]).all() and (y == y[:, :1]).all()):
            raise InputError("x and y are not a grid along the axes")
        x, y = x[0], y[:, 0]
    if z.shape != (y.size, x.size):
        raise InputError(
            f"Z is {z.shape[0]} x {z.shape[1]}, but its rows must follow the {y.size} values of y"
            f" and its columns the {x.size} of x"
        )
    return FileGrid(z, (x.ravel(), y.ravel()))
