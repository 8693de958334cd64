"""Makes a sensor's map fit to plan on. A clean map is left as it is. Lengths are m at size 1."""

import math
from dataclasses import replace

import numpy as np
from scipy import ndimage

from dog_model.arrays import Array
from dog_model.height_map import HeightMap
from dog_model.robot import Robot
from dog_model.state import Pose2D

_NOISE = (0.0008, 0.01)
"""Less does no harm, and more can't be told from rough ground."""
_COARSEST = 0.0125
"""In larger cells, real gravel looks like noise."""
_WIDEST_MEAN = 0.025
_EDGE = 4.0
"""Neighbours that differ by this many standard deviations lie on different surfaces."""
_SPECK_DEPTH, _SPECK_AREA, _SPECK_RISE = 0.0145, 8e-4, 0.01
"""A gap in the samples lies this near known ground, is this small, and has so level a rim."""
_ROUND_THE_FEET = 0.05
_BLIND_AHEAD = 0.3
"""From the body's origin to where a forward camera's view of the floor begins, at most."""


def mended(ground: HeightMap, size: float) -> HeightMap:
    """With its noise evened out, and its lost samples filled in."""
    heights = _filled(_denoised(ground.heights, max(ground.cell) / size, size), ground, size)
    return ground if heights is ground.heights else replace(ground, heights=heights)


def with_floor_under(
    ground: HeightMap, robot: Robot, pose: Pose2D, height: float | None
) -> HeightMap | None:
    """With level ground in the unknown cells under the robot, and in its blind spot ahead.

    It lies at `height`, m, or else at that of the ground beyond. None if there is none.
    """
    away = (ground.x - pose.x + 1j * (ground.y[:, None] - pose.y)) * np.exp(-1j * pose.yaw)
    feet, margin = np.array(robot.stance), _ROUND_THE_FEET * robot.size
    strip = (np.abs(away.imag) <= feet[:, 1].max() + margin) & (
        away.real >= feet[:, 0].min() - margin
    )
    strip &= away.real <= max(_BLIND_AHEAD * robot.size, feet[:, 0].max() + margin)
    unknown = np.isnan(ground.heights)
    # A hole further on, past ground that was seen, is no part of the blind spot.
    parts = ndimage.label(strip & unknown)[0]
    under = parts[strip & unknown & (away.real <= feet[:, 0].max())]
    blind, seen = np.isin(parts, under), ground.heights[strip & ~unknown]
    if height is None and not len(seen):
        return None
    level = float(np.median(seen)) if height is None else height
    return replace(ground, heights=np.where(blind, level, ground.heights))


def _denoised(heights: Array, cell: float, size: float) -> Array:
    """A mean over the neighbours on the same surface, so that edges and thin walls stay."""
    rows = heights[:: 1 + heights.size // 250_000]
    bends = np.abs(np.diff(rows, 4, axis=1))  # Smooth ground has next to none, however curved.
    bends = bends[np.isfinite(bends)]
    noise = float(np.median(bends)) / (0.6745 * math.sqrt(70)) if len(bends) > 100 else 0.0
    if cell > _COARSEST or not _NOISE[0] < noise / size < _NOISE[1]:
        return heights
    reach = max(1, round(min(4 * noise / size, _WIDEST_MEAN) / cell))
    for _ in range(4):  # Along x and y in turn, twice.
        padded = np.pad(heights, ((0, 0), (reach, reach)), constant_values=np.nan)
        total, count = np.zeros(heights.shape), np.zeros(heights.shape)
        for shift in range(2 * reach + 1):
            rise = padded[:, shift : shift + heights.shape[1]] - heights
            alike = np.abs(rise) < _EDGE * noise
            total += np.where(alike, rise, 0.0)
            count += alike
        heights = np.ascontiguousarray((heights + total / count.clip(1)).T)
    return heights


def _filled(heights: Array, ground: HeightMap, size: float) -> Array:
    """A hole that a foot could fall into, or that lies at an edge, stays unknown."""
    unknown = np.isnan(heights)
    if not unknown.any():
        return heights
    holes = ndimage.label(unknown)[0]
    depth, nearest = ndimage.distance_transform_edt(unknown, ground.cell[::-1], True, True)
    highest = ndimage.maximum_filter(np.where(unknown, -np.inf, heights), 3)
    lowest = ndimage.minimum_filter(np.where(unknown, np.inf, heights), 3)
    doubtful = unknown & ((depth > _SPECK_DEPTH * size) | (highest - lowest > _SPECK_RISE * size))
    specks = np.bincount(holes.ravel()) * math.prod(ground.cell) <= _SPECK_AREA * size**2
    specks[holes[doubtful]] = specks[0] = False
    return np.where(specks[holes], heights[tuple(nearest)], heights) if specks.any() else heights
