"""The grid of numbers in an `.npz`, `.mat` or PNG file, with its axes where it has them."""

import io
import math
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from dog_model.arrays import Array
from dog_model.errors import InputError
from dog_model.height_map import check_cells
from dog_model.io.archive import read_arrays
from dog_model.io.files import MEGABYTE, read_bytes
from dog_model.io.table import Table

MAX_BYTES = 250 * MEGABYTE
FORMAT_VERSION = 1
"""Of the `.npz` files that omnidog writes."""


@dataclass(frozen=True)
class Grid:
    """As the file has it. Errors name the place within the file, but not the file."""

    values: Array
    axes: tuple[Array, Array] | None = None
    """x of each column and y of each row, m."""
    white: int | None = None
    """An image's largest possible value."""
    table: Table | None = None


def read_npz(file: Path) -> Grid:
    arrays = read_arrays(file, MAX_BYTES)
    version = _numeric(arrays, "format_version")
    if version is not None and (version > FORMAT_VERSION).any():
        raise InputError("its format version is newer than this omnidog's; upgrade omnidog")
    return _named_arrays(arrays)


def read_mat(file: Path) -> Grid:
    from scipy.io import matlab

    content = io.BytesIO(read_bytes(file, MAX_BYTES))
    try:
        listed = [entry for entry in matlab.whosmat(content) if entry[0].lower() in ("x", "y", "z")]
        for name, shape, kind in listed:
            check_cells(math.prod(shape))
            if kind in ("cell", "struct", "object", "sparse"):
                raise InputError(f"{name} is a {kind}, not a matrix of numbers")
        arrays = matlab.loadmat(content, variable_names=[entry[0] for entry in listed])
    except InputError:
        raise
    except NotImplementedError:
        raise InputError("MATLAB's v7.3 format is not read; save it with -v7") from None
    except (matlab.MatReadError, zlib.error, OSError, ValueError, TypeError, LookupError) as error:
        raise InputError(f"truncated, or not a MATLAB file ({error})") from None
    return _named_arrays(arrays)


def _numeric(arrays: Mapping[str, Any], name: str) -> Array | None:
    found = [array for key, array in arrays.items() if key.lower() == name.lower()]
    if len(found) > 1 or any(array.dtype.kind not in "fiu" for array in found):
        raise InputError(f"{name} must be one array of real numbers")
    check_cells(found[0].size if found else 0)
    return np.asarray(found[0], dtype=float) if found else None


def _named_arrays(arrays: Mapping[str, Any]) -> Grid:
    x, y, z = (_numeric(arrays, name) for name in "xyZ")
    if z is None or z.ndim != 2 or min(z.shape) < 2 or (x is None) != (y is None):
        raise InputError("expected the arrays x, y and Z, with Z of at least 2 x 2 heights")
    if x is None or y is None:
        return Grid(z)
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
    return Grid(z, (x.ravel(), y.ravel()))


def read_png(file: Path) -> Grid:
    from PIL.PngImagePlugin import PngImageFile

    content = read_bytes(file, MAX_BYTES)
    try:
        image = PngImageFile(io.BytesIO(content))
        check_cells(image.width * image.height)
        image.load()
    except InputError:
        raise
    except (SyntaxError, OSError, ValueError) as error:
        raise InputError(f"truncated, or not a PNG file ({error})") from None
    if image.mode.startswith("I"):
        values = np.array(image, dtype=float)
        values[values == image.info.get("transparency", -1)] = np.nan
        return Grid(values, white=2**16 - 1)
    if content[24] == 16:  # The header's bit depth. Pillow would keep only the upper 8 bits.
        raise InputError("a 16-bit image must be plain grey, without colour or alpha")
    pixels = np.asarray(image.convert("RGBA"))
    known = pixels[..., 3] > 0
    if (np.ptp(pixels[..., :3], axis=2) > 0)[known].any():
        raise InputError("the image is in colour; heights must be shades of grey")
    return Grid(np.where(known, pixels[..., 0], np.nan), white=2**8 - 1)
