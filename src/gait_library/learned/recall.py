"""Recognises a situation that the library has recorded, and recalls where the foot went."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from dog_model.state import Vector3
from gait_library.learned.features import Features
from gait_library.search.stepping import FIRST_FOOT, NextStep, Track
from gait_library.terrain.layers import LEVEL, Grid, look_up
from gait_library.terrain.model import Model

_ROWS_AHEAD = (0, 12, 24, 36, 50, 70, 95, 120)
KEY = 8 + 2 * len(_ROWS_AHEAD)
"""The length of a key. A memory is a key, then the foothold as `local` gives it."""
_RADIUS = 0.012
"""Keys nearer than this are the same situation, m at size 1."""
_NEIGHBOURS = 2


@kernel
def local(model: Model, track: Track, step: NextStep, x: float, y: float) -> tuple[float, float]:
    """A point in the frame of the route, at size 1 and mirrored for a right leg's step."""
    cos, sin = math.cos(track[step.progress, 2]), math.sin(track[step.progress, 2])
    x, y = (x - track[step.progress, 0]) / model.size, (y - track[step.progress, 1]) / model.size
    return cos * x + sin * y, (cos * y - sin * x) * (-1.0 if step.leg % 2 else 1.0)


@kernel
def key_of(model: Model, grid: Grid, track: Track, feet: Array, step: NextStep) -> Array:
    """The other feet, where the route leads, and the ground ahead of both front feet."""
    key, side = np.empty(KEY), step.leg % 2
    for other in range(1, 4):
        x, y = local(model, track, step, feet[step.leg ^ other, 0], feet[step.leg ^ other, 1])
        key[2 * other - 2], key[2 * other - 1] = x / 2, y / 2
    ahead = track[min(step.progress + 60, len(track) - 1)]
    x, y = local(model, track, step, ahead[FIRST_FOOT], ahead[FIRST_FOOT + 1])
    other_x, other_y = local(model, track, step, ahead[FIRST_FOOT + 2], ahead[FIRST_FOOT + 3])
    key[6], key[7] = (x + other_x) / 4, (y + other_y) / 4
    floor = look_up(model, grid, track[step.progress, 0], track[step.progress, 1], LEVEL)
    for i, rows in enumerate(_ROWS_AHEAD):
        ahead = track[min(step.progress + rows, len(track) - 1)]
        for foot in range(2):
            column = FIRST_FOOT + 2 * (foot ^ side)
            level = look_up(model, grid, ahead[column], ahead[column + 1], LEVEL)
            key[8 + 2 * i + foot] = (level - floor) / model.size
    return key


@kernel
def placed(model: Model, track: Track, step: NextStep, x: float, y: float) -> tuple[float, float]:
    """The inverse of `local`."""
    cos, sin = math.cos(track[step.progress, 2]), math.sin(track[step.progress, 2])
    x, y = x * model.size, y * model.size * (-1.0 if step.leg % 2 else 1.0)
    return track[step.progress, 0] + cos * x - sin * y, track[step.progress, 1] + sin * x + cos * y


@dataclass(frozen=True, eq=False)
class Recall:
    """A kd-tree of memories."""

    tree: Any
    footholds: Array

    @classmethod
    def of(cls, memories: Features) -> "Recall":
        from scipy.spatial import cKDTree

        # Level ground gives the same key over and over; the newest memory of each stays.
        keys = np.rint(memories[::-1, :KEY] * 2000).astype(np.int32, order="C")
        _, kept = np.unique(keys.view(f"V{keys.itemsize * KEY}"), return_index=True)
        distinct = memories[::-1][kept].astype(float)
        return cls(cKDTree(distinct[:, :KEY], balanced_tree=False), distinct[:, KEY:])

    def proposals(self, model: Model, track: Track, step: NextStep, key: Array) -> list[Vector3]:
        """The footholds of the nearest memories: x, y, and how alike they are, from 0 to 1."""
        distances, found = self.tree.query(key, _NEIGHBOURS, distance_upper_bound=_RADIUS)
        return [
            (*placed(model, track, step, *self.footholds[index]), (1 - distance / _RADIUS) ** 2)
            for distance, index in zip(distances.tolist(), found.tolist(), strict=True)
            if distance < _RADIUS
        ]
