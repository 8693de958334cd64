"""Point clouds and meshes, and the heights that they have when seen from above."""

import io
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dog_model.errors import InputError, from_extra
from dog_model.geometry.arrays import Array
from dog_model.height_map import MAX_CELLS, HeightMap, check_cells
from dog_model.io.files import read_bytes
from dog_model.io.maps.grids import MAX_BYTES, FileGrid

MAX_SAMPLES = 200_000_000
"""Of all triangles together."""

_MESH_CELL, _MESH_CELLS = 0.005, 4_000_000
"""A mesh is sampled this finely, m, unless that makes more cells than this."""
_POINTS_PER_CELL = 6
_NEIGHBOURS = 8
_MOST_SPANS = (100.0, 100.0, 10.0)
"""Larger ground may not be in metres."""
_BATCH = 500_000


@dataclass(frozen=True, eq=False)
class Surface:
    points: Array
    """(n, 3)."""
    faces: NDArray[np.int64] = field(default_factory=lambda: np.zeros((0, 3), np.int64))
    """Each triangle's three points. A cloud has none."""

    def upright(self, up: str | None, unit: float | None) -> "Surface":
        """In metres, with z up. Where either is not given, the shape must leave no doubt."""
        usable = np.abs(self.points).max(axis=1) < 1e9
        if usable.sum() < 4 or not usable[self.faces].all():
            raise InputError("it holds too few points, or corners that are not finite")
        points = self.points if len(self.faces) else self.points[usable]
        spans = np.ptp(self.points[usable], axis=0)
        if up is None and spans[1] < 0.5 * spans[2]:
            raise InputError("it is flattest along y; describe it with `up: y` or `up: z`")
        if up == "y":
            points, spans = points[:, [0, 2, 1]] * (1, -1, 1), spans[[0, 2, 1]]
        if unit is None and (spans > _MOST_SPANS).any():
            size = " x ".join(f"{span:.4g}" for span in spans)
            raise InputError(f"it measures {size}; describe it with `length_unit`: m, cm or mm")
        return Surface(points * (unit or 1.0), self.faces)

    def below(self, ceiling: float) -> "Surface":
        """Without what lies wholly above it. A wall that reaches through it stays."""
        low = self.points[:, 2] <= ceiling
        faces = self.faces[low[self.faces].any(axis=1)]
        if low.sum() < 4 or len(self.faces) > len(faces) == 0:
            raise InputError(f"nothing lies below `max_height`, {ceiling:g} m")
        return Surface(self.points, faces) if len(faces) else Surface(self.points[low])

    def height_map(self, cell: float = 0.0) -> HeightMap:
        """The highest point in each cell, of a size, m, that by default suits the surface."""
        points = self.points[np.unique(self.faces)] if len(self.faces) else self.points
        low, spans = points[:, :2].min(axis=0), np.ptp(points[:, :2], axis=0)
        if not cell and len(self.faces):
            cell = max(_MESH_CELL, math.sqrt(spans.prod() / _MESH_CELLS))
        cell = cell or _cloud_cell(points[:, :2])
        columns, rows = (round(min(span / cell, MAX_CELLS)) + 1 for span in spans.tolist())
        check_cells(rows * columns)
        heights = np.full((rows, columns), np.nan)
        in_cells = (self.points - (*low, 0.0)) / (cell, cell, 1.0)
        for samples in _mesh_samples(in_cells[self.faces]) if len(self.faces) else [in_cells]:
            column, row = samples[:, :2].round().astype(int).clip(0, (columns - 1, rows - 1)).T
            np.fmax.at(heights, (row, column), samples[:, 2])
        return HeightMap(heights, (float(low[0]), float(low[1])), (cell, cell))


def read_pcd(file: Path) -> Surface:
    with from_extra("maps"):
        from pypcd4.pypcd4 import PointCloud

    content = read_bytes(file, MAX_BYTES)
    if b"DATA ascii" in content[:2000]:  # The library takes each blank for the end of a cell.
        content = b"\n".join(b" ".join(line.split()) for line in content.splitlines())
    stream: Any = io.BytesIO(content)
    try:
        cloud = PointCloud.from_fileobj(stream)
        points = np.asarray(cloud.numpy(("x", "y", "z")), dtype=float)
    except Exception:  # The header, the text and the decompressor each fail in their own way.
        raise InputError("truncated, or not a PCD file with the fields x, y and z") from None
    if len(points) != cloud.metadata.points:
        raise InputError(f"it holds {len(points)} points, but announces {cloud.metadata.points}")
    return Surface(points)


def read_mesh(file: Path) -> Surface:
    """A file without triangles is a cloud."""
    import trimesh

    content, kind = io.BytesIO(read_bytes(file, MAX_BYTES)), file.suffix.lower()[1:]
    try:
        loaded: Any = trimesh.load(content, kind, process=False, skip_materials=True)
        if isinstance(loaded, trimesh.Scene):
            loaded = trimesh.util.concatenate(loaded.dump())
        points = np.array(loaded.vertices, dtype=float).reshape(-1, 3)
        faces = np.array(getattr(loaded, "faces", ()), dtype=np.int64).reshape(-1, 3)
        points[faces]
    except Exception:  # Each of trimesh's loaders fails in its own way.
        raise InputError(f"truncated, or not in the format {kind.upper()}") from None
    return Surface(points, faces)


def lattice(points: Array) -> FileGrid | None:
    """The grid whose cells these (n, 3) points are, if few enough values of x and y recur."""
    (x, columns), (y, rows) = (np.unique(axis, return_inverse=True) for axis in points.T[:2])
    if len(x) * len(y) > min(MAX_CELLS, 100 * len(points)) or not (_even(x) and _even(y)):
        return None
    values = np.full((len(y), len(x)), np.nan)
    np.fmax.at(values, (rows, columns), points[:, 2])
    return FileGrid(values, (x, y))


def _even(axis: Array) -> bool:
    steps = np.diff(axis)
    return len(steps) < 2 or bool(np.ptp(steps) < 0.2 * steps.mean())


def _cloud_cell(xy: Array) -> float:
    """A size at which few cells stay empty, or that of the grid on which the points lie."""
    from scipy.spatial import KDTree

    places = np.unique(xy, axis=0)
    if np.ptp(places, axis=0).min() == 0:
        raise InputError("seen from above, the points lie on a line")
    count = min(_NEIGHBOURS, len(places) - 1)
    distances = KDTree(places).query(places[:: 1 + len(places) // 2000], count + 1)[0]
    nearest, *_, furthest = typical = np.median(distances[:, 1:], axis=0)[[0, *range(count)]]
    if typical[min(4, count)] < 1.001 * nearest:
        return float(nearest)
    cell = furthest * math.sqrt(math.pi * _POINTS_PER_CELL / count)
    return float(min(cell, np.ptp(places, axis=0).min()))


def _mesh_samples(corners: Array) -> Iterator[Array]:
    """Where (n, 3, 3) triangles lie over whole x and y; and their edges, or a thin wall is lost."""
    low = np.ceil(corners[..., :2].min(axis=1) - 1e-6)
    sides = (np.floor(corners[..., :2].max(axis=1) + 1e-6) - low + 1).astype(np.int64)
    spokes = corners[:, 1:] - corners[:, :1]
    areas = spokes[:, 0, 0] * spokes[:, 1, 1] - spokes[:, 0, 1] * spokes[:, 1, 0]
    for face, index in _counted(sides.prod(axis=1) * (np.abs(areas) > 1e-9)):
        xy = low[face] + np.column_stack(np.divmod(index, sides[face, 1]))
        (x, y), (a, b) = (xy - corners[face, 0, :2]).T, spokes[face].transpose(1, 2, 0)
        along_a, along_b = (x * b[1] - y * b[0]) / areas[face], (y * a[0] - x * a[1]) / areas[face]
        inside = np.minimum(np.minimum(along_a, along_b), 1 - along_a - along_b) > -1e-6
        yield np.column_stack([xy, corners[face, 0, 2] + along_a * a[2] + along_b * b[2]])[inside]
    walls = corners[np.abs(areas) < np.ptp(corners[..., :2], axis=1).max(axis=1)]
    starts, steps = walls.reshape(-1, 3), (np.roll(walls, 1, axis=1) - walls).reshape(-1, 3)
    counts = np.ceil(np.abs(steps[:, :2]).max(axis=1)).astype(np.int64) + 1
    for edge, index in _counted(counts):
        yield starts[edge] + steps[edge] * (index / counts[edge])[:, None]


def _counted(counts: NDArray[np.int64]) -> Iterator[tuple[NDArray[np.intp], NDArray[np.int64]]]:
    """Each item's number with 0, 1, 2... up to its count, a batch at a time."""
    ends, total = np.cumsum(counts), int(counts.sum())
    if total > MAX_SAMPLES:
        raise InputError("the mesh is too large to sample; describe it with a coarser `resolution`")
    for first in range(0, total, _BATCH):
        places = np.arange(first, min(first + _BATCH, total))
        item = np.searchsorted(ends, places, side="right")
        yield item, places - (ends - counts)[item]
