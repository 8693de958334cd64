"""Splits a route into open floor, where the blind trot is faster, and ground that needs a plan."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from dog_model.geometry.arrays import Array
from dog_model.path import PlanarPath
from gait_library.search.track import track_along
from gait_library.terrain.layers import BELLY, LEVEL, UNMAPPED, Terrain

LEAST_LENGTH = 1.0
"""A shorter stretch doesn't repay the slowing before and after it. These are m at size 1."""
_MARGIN, _SPACING, _MOST_RISE = 0.07, 0.025, 0.014
"""Round the standing feet; between the places that are looked at; and among their heights."""


class Stretch(NamedTuple):
    path: PlanarPath
    open: bool
    rest: PlanarPath | None
    """None if it ends where the route does."""


def first_stretch(terrain: Terrain, route: Array, starts_open: bool = False) -> Stretch:
    """`route` has rows of x, y and unwrapped yaw. It may be known to start on an open floor."""
    stride = round(_SPACING * terrain.robot.size / terrain.model.cell)
    poses = track_along(terrain.model, route)[:, :3]
    poses = np.vstack([poses[:-1:stride], poses[-1]])
    runs = ndimage.label(_is_open(terrain, poses))[0]
    long = np.bincount(runs) * _SPACING >= LEAST_LENGTH
    long[runs[0]] |= starts_open  # Its samples lie differently now, and may be one fewer.
    is_open = long[runs] & (runs > 0)
    is_open[0] |= starts_open
    changes = np.flatnonzero(is_open != is_open[0])
    # Either way, the gaits change over on open floor.
    end = len(poses) - 1 if not len(changes) else int(changes[0] - is_open[0])
    rest = PlanarPath(poses[end:]) if len(changes) else None
    return Stretch(PlanarPath(poses[: end + 1]), bool(is_open[0]), rest)


def _is_open(terrain: Terrain, poses: Array) -> np.ndarray:
    feet, size = np.array(terrain.robot.stance)[:, :2], terrain.robot.size
    low, high = feet.min(axis=0) - _MARGIN * size, feet.max(axis=0) + _MARGIN * size
    counts = np.ceil((high - low) / (_SPACING * size)).astype(int)
    x, y = np.meshgrid(*map(np.linspace, low, high, counts))
    points = poses[:, :1] + 1j * poses[:, 1:2] + (x + 1j * y).ravel() * np.exp(1j * poses[:, 2:])
    top, level, unmapped = (
        terrain.values_at(points.real, points.imag, layer) for layer in (BELLY, LEVEL, UNMAPPED)
    )
    return np.asarray((top.max(1) - level.min(1) <= _MOST_RISE * size) & ~unmapped.any(axis=1))
