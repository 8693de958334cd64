"""The grid in a PNG, TIFF or ESRI ASCII file."""

import io
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from dog_model.errors import InputError, from_extra
from dog_model.geometry.arrays import Array
from dog_model.height_map import check_cells
from dog_model.io.files import read_bytes
from dog_model.io.maps.grids import MAX_BYTES, FileGrid

_TINT = 2.5 / 255
"""How far a grey pixel's channels may differ, as a share of white: editors round each alone."""


def read_png(file: Path) -> FileGrid:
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
        return FileGrid(values, white=2**16 - 1, top_first=True)
    if content[24] == 16:  # The header's bit depth. Pillow would keep only the upper 8 bits.
        return _read_raster(content, "PNG", "a PNG")
    pixels = np.moveaxis(np.asarray(image.convert("RGBA")), 2, 0)
    return FileGrid(_grey(pixels[:3], pixels[3] > 0, 255), white=255, top_first=True)


def read_tiff(file: Path) -> FileGrid:
    return _read_raster(read_bytes(file, MAX_BYTES), "GTiff", "a TIFF")


def read_esri_ascii(text: str) -> FileGrid:
    # GDAL reads any other word as a height of zero, and ignores what follows the last cell.
    header = re.match(r"(?i)(\s*(?!nan\b)[a-z_]+[ \t]+\S+\s*\n)*", text)
    start = header.end() if header else 0
    if word := re.compile(r"(?i)[^-+.,\de\snan]|[.,]\d*[.,]").search(text, start):
        raise InputError(f"line {text.count(chr(10), 0, word.start()) + 1} is not all numbers")
    grid = _read_raster(text.lstrip().encode(), "AAIGrid", "an ESRI ASCII", DATATYPE="Float64")
    if (count := len(text[start:].split())) != grid.values.size:
        raise InputError(f"it has {count} heights, but ncols and nrows make {grid.values.size}")
    return grid


def _read_raster(content: bytes, driver: str, kind: str, **options: str) -> FileGrid:
    """From memory and by one driver, so that a file can't make GDAL open another."""
    with from_extra("maps"):
        import rasterio

    if not content:
        raise InputError("the file is empty")
    try:
        with warnings.catch_warnings(), rasterio.MemoryFile(content) as memory:
            warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
            with memory.open(driver=driver, **options) as raster:
                return _raster_grid(raster)
    except (rasterio.errors.RasterioError, rasterio.errors.CRSError, UnicodeError):
        raise InputError(f"truncated, or not {kind} file") from None


def _raster_grid(raster: Any) -> FileGrid:
    check_cells(raster.width * raster.height)
    kind = raster.dtypes[0]
    if raster.count > 4 or raster.colorinterp[0].name == "palette" or "complex" in kind:
        raise InputError("it must hold one band of heights, or shades of grey")
    white = {"uint8": 2**8 - 1, "uint16": 2**16 - 1}.get(kind)
    bands = raster.read([1, 2, 3] if raster.count > 2 else [1])
    values = _grey(bands, raster.dataset_mask() > 0, white or 0)
    place = raster.transform
    if place.is_identity:
        return FileGrid(values, white=white, top_first=True)
    if place.b or place.d:
        raise InputError("its grid is turned; warp it so that north is up")
    if raster.crs and raster.crs.is_geographic:
        raise InputError("its axes are in degrees; reproject it to metres, such as UTM")
    if raster.crs and raster.crs.is_projected and raster.crs.linear_units_factor[1] != 1:
        raise InputError(f"its unit is the {raster.crs.linear_units}; reproject it to metres")
    x = place.c + place.a * (np.arange(raster.width) + 0.5)
    y = place.f + place.e * (np.arange(raster.height) + 0.5)
    return FileGrid(values * raster.scales[0] + raster.offsets[0], (x, y))


def _grey(channels: Any, known: Any, white: int) -> Array:
    if (np.ptp(channels, axis=0) > _TINT * white)[known].any():
        raise InputError("the image is in colour; heights must be shades of grey")
    return np.where(known, np.sort(channels, axis=0)[len(channels) // 2].astype(float), np.nan)
