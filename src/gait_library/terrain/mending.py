"""Makes a sensor's map fit to plan on. A clean map is left as it is. Lengths are m at size 1."""

import math
from dataclasses import replace

import numpy as np
from scipy import ndimage

from dog_model.geometry.arrays import Array
from dog_model.height_map import HeightMap
from dog_model.jit import kernel
from dog_model.robot import Robot
from dog_model.state import Pose2D
from gait_library.terrain.footholds import CELL

_NOISE = (0.0008, 0.01)
"""Less does no harm, and more can't be told from rough ground."""
_COARSEST = 0.0125
"""In larger cells, real gravel looks like noise."""
_WIDEST_MEAN = 0.025
_MEAN_PER_NOISE = 4.0
"""The mean's reach over the noise, in cells of `CELL`. Finer cells need less: they are more."""
MENDING_REACH = 2 * _WIDEST_MEAN
"""How far a sample bears on the mended map."""
_EDGE = 4.0
"""Neighbours that differ by this many standard deviations lie on different surfaces."""
_SPECK_DEPTH, _SPECK_AREA, _SPECK_RISE = 0.0145, 8e-4, 0.01
"""A gap in the samples lies this near known ground, is this small, and has so level a rim."""
_PINHOLE = 0.0105
"""A gap that lies no deeper than a cell, and than this, is a lost sample whatever its rim."""
_ROUND_THE_FEET = 0.05
_BLIND_AHEAD = 0.3
"""From the body's origin to where a forward camera's view of the floor begins, at most."""


def mended(ground: HeightMap, size: float, noise: float | None = None) -> HeightMap:
    """With its noise evened out, and its lost samples filled in. `noise` is as `noise_of` gives."""
    noise = noise_of(ground, size) if noise is None else noise
    heights = _filled(_denoised(ground, noise, size), ground, size)
    return ground if heights is ground.heights else replace(ground, heights=heights)


def noise_of(ground: HeightMap, size: float) -> float:
    """The samples' standard deviation, m; 0 if it does no harm, or can't be told."""
    rows = ground.heights[:: 1 + ground.heights.size // 50_000]
    bends = np.abs(np.diff(rows, 4, axis=1))  # Smooth ground has next to none, however curved.
    bends = bends[np.isfinite(bends)]
    noise = float(np.median(bends)) / (0.6745 * math.sqrt(70)) if len(bends) > 100 else 0.0
    return noise * (max(ground.cell) <= _COARSEST * size and _NOISE[0] < noise / size < _NOISE[1])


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


def _denoised(ground: HeightMap, noise: float, size: float) -> Array:
    """A mean over the neighbours on the same surface, so that edges and thin walls stay."""
    heights, cell = ground.heights, max(ground.cell) / size
    if noise:
        wanted = _MEAN_PER_NOISE * noise / size * math.sqrt(min(cell / CELL, 1.0))
        reach = max(1, round(min(wanted, _WIDEST_MEAN) / cell))
        for _ in range(4):  # Along x and y in turn, twice.
            heights = _row_means(np.ascontiguousarray(heights, float), reach, _EDGE * noise).T
    return heights


@kernel
def _row_means(heights: Array, reach: int, edge: float) -> Array:
    means, columns = heights.copy(), heights.shape[1]
    for row in range(len(heights)):
        for column in range(columns):
            total, count = 0.0, 0
            for other in range(max(column - reach, 0), min(column + reach + 1, columns)):
                rise = heights[row, other] - heights[row, column]
                if abs(rise) < edge:
                    total, count = total + rise, count + 1
            means[row, column] += total / max(count, 1)
    return means


def _filled(heights: Array, ground: HeightMap, size: float) -> Array:
    """A hole that a foot could fall into, or that lies at an edge, stays unknown."""
    unknown = np.isnan(heights)
    if not unknown.any():
        return heights
    holes = ndimage.label(unknown)[0]
    depth, nearest = ndimage.distance_transform_edt(unknown, ground.cell[::-1], True, True)
    highest = ndimage.maximum_filter(np.where(unknown, -np.inf, heights), 3)
    lowest = ndimage.minimum_filter(np.where(unknown, np.inf, heights), 3)
    pinhole = min(max(1.01 * max(ground.cell), CELL * size), _PINHOLE * size)
    at_an_edge = (highest - lowest > _SPECK_RISE * size) & (depth > pinhole)
    doubtful = unknown & ((depth > _SPECK_DEPTH * size) | at_an_edge)
    specks = np.bincount(holes.ravel()) * math.prod(ground.cell) <= _SPECK_AREA * size**2
    specks[holes[doubtful]] = specks[0] = False
    if not specks.any():
        return heights
    total = ndimage.uniform_filter(np.nan_to_num(heights), 3)
    share = ndimage.uniform_filter(1.0 - unknown, 3)
    guesses = np.where(share > 0.1, total / share.clip(0.1), heights[tuple(nearest)])
    return np.where(specks[holes], guesses, heights)
