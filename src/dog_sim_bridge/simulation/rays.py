"""Where rays meet a height field and convex shapes. A ray is `eye + depth * direction`."""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import ConvexHull

from dog_model.description.rigid import Shape
from dog_model.geometry.arrays import Array
from dog_model.height_map import HeightMap
from dog_model.jit import kernel

_BISECTIONS = 6
_BLOCK_STEPS = 6
"""The side of a block, in steps of the march."""


class HeightField(NamedTuple):
    heights: Array
    origin: tuple[float, float]
    cell: tuple[float, float]
    step: float
    """How far a ray advances at a time near the ground, m."""
    block: tuple[int, int]
    """The cells of a block along x and y."""
    tops: Array
    """The highest ground in each block and its neighbours: above that, a ray may stride."""

    @classmethod
    def of(cls, ground: HeightMap, step: float) -> "HeightField":
        """`ground` has no unknown cells."""
        across, down = (math.ceil(_BLOCK_STEPS * step / cell) + 1 for cell in ground.cell)
        heights = np.ascontiguousarray(ground.heights, float)
        tops = np.maximum.reduceat(heights, np.arange(0, heights.shape[0], down), axis=0)
        tops = np.maximum.reduceat(tops, np.arange(0, heights.shape[1], across), axis=1)
        (left, bottom), (cell_x, cell_y) = map(float, ground.origin), map(float, ground.cell)
        tops = ndimage.maximum_filter(tops, 3)
        return cls(heights, (left, bottom), (cell_x, cell_y), step, (across, down), tops)


class Hull(NamedTuple):
    """A collision shape in its link's frame."""

    faces: Array
    """(n, 4): each face's outward normal and offset."""
    center: Array
    radius: float
    """Of a ball that holds it all."""

    @classmethod
    def of(cls, shape: Shape) -> "Hull":
        points = shape.points
        if shape.kind not in ("box", "mesh"):  # Its own few points would make it a prism.
            turns, up = np.arange(40) * math.pi * (3 - math.sqrt(5)), np.linspace(-1, 1, 40)
            cap = shape.kind != "cylinder"
            ring = np.sqrt(1 - cap * up**2) * np.exp(1j * turns)
            ball = shape.size[0] * np.column_stack([ring.real, ring.imag, cap * up])
            ends = np.vstack(
                [ball + np.array([0, 0, e * sum(shape.size[1:])]) for e in (-0.5, 0.5)]
            )
            points = ends @ shape.pose[:3, :3].T + shape.pose[:3, 3]
        center = points.mean(axis=0)
        radius = float(np.linalg.norm(points - center, axis=1).max())
        return cls(ConvexHull(points, qhull_options="QJ").equations, center, radius)


@kernel
def cast_at_ground(field: HeightField, eye: Array, directions: Array, depths: Array) -> None:
    """Shortens each of `depths` to where its ray first meets the ground."""
    heights, tops, (left, bottom) = field.heights, field.tops, field.origin
    per_x, per_y = 1 / field.cell[0], 1 / field.cell[1]
    block_x, block_y = 1 / field.block[0], 1 / field.block[1]

    # These take a place in cells. Numba inlines closures, which makes the march much faster.
    def top(u: float, v: float) -> float:
        row, column = v * block_y, u * block_x
        if not (-1 <= row < len(tops) + 1 and -1 <= column < tops.shape[1] + 1):
            return -math.inf
        return float(
            tops[min(max(int(row), 0), len(tops) - 1), min(max(int(column), 0), tops.shape[1] - 1)]
        )

    def height(u: float, v: float) -> float:
        if not (0 <= v < len(heights) - 1 and 0 <= u < heights.shape[1] - 1):
            return -math.inf
        i, j = int(v), int(u)
        near = heights[i, j] + (u - j) * (heights[i, j + 1] - heights[i, j])
        far = heights[i + 1, j] + (u - j) * (heights[i + 1, j + 1] - heights[i + 1, j])
        return float(near + (v - i) * (far - near))

    eye_u, eye_v, headroom = (eye[0] - left) * per_x, (eye[1] - bottom) * per_y, eye[2] - tops.max()
    for ray in range(len(directions)):
        dx, dy, dz = directions[ray, 0], directions[ray, 1], directions[ray, 2]
        du, dv, step = dx * per_x, dy * per_y, field.step / math.sqrt(dx * dx + dy * dy + dz * dz)
        depth = max(headroom, 0.0) / max(-dz, 1e-9)
        while depth < depths[ray]:
            u, v, z = eye_u + depth * du, eye_v + depth * dv, eye[2] + depth * dz
            if z + min(_BLOCK_STEPS * step * dz, 0.0) > top(u, v):
                depth += _BLOCK_STEPS * step
            elif z > height(u, v):
                depth += step
            else:
                for _ in range(_BISECTIONS):
                    step /= 2
                    above = eye[2] + depth * dz > height(eye_u + depth * du, eye_v + depth * dv)
                    depth += step if above else -step
                depths[ray] = min(depths[ray], depth)
                break


@kernel
def cast_at_hull(hull: Hull, eye: Array, directions: Array, turn: Array, depths: Array) -> None:
    """Likewise. `eye` is in the hull's frame, and the rotation `turn` takes directions there."""
    to_x, to_y, to_z = hull.center[0] - eye[0], hull.center[1] - eye[1], hull.center[2] - eye[2]
    clear = to_x**2 + to_y**2 + to_z**2 - hull.radius**2
    for ray in range(len(directions)):
        a, b, c = directions[ray, 0], directions[ray, 1], directions[ray, 2]
        dx = turn[0, 0] * a + turn[0, 1] * b + turn[0, 2] * c
        dy = turn[1, 0] * a + turn[1, 1] * b + turn[1, 2] * c
        dz = turn[2, 0] * a + turn[2, 1] * b + turn[2, 2] * c
        if max(dx * to_x + dy * to_y + dz * to_z, 0.0) ** 2 < clear * (a * a + b * b + c * c):
            continue
        enters, leaves = 0.0, depths[ray]
        for i in range(len(hull.faces)):
            nx, ny, nz = hull.faces[i, 0], hull.faces[i, 1], hull.faces[i, 2]
            outside = nx * eye[0] + ny * eye[1] + nz * eye[2] + hull.faces[i, 3]
            rate = nx * dx + ny * dy + nz * dz
            if rate < 0.0:
                enters = max(enters, -outside / rate)
            else:
                leaves = min(leaves, -outside / (rate + 1e-30))
            if enters >= leaves:
                break
        if enters < leaves:
            depths[ray] = enters
