"""Turns recorded steps into training examples for the ranker, and into memories."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gait_library.learned.features import FEATURES, OPTIONS, Features, describe
from gait_library.learned.options import NO_PROPOSALS
from gait_library.learned.recall import key_of, local
from gait_library.learned.records import Scene


class Examples(NamedTuple):
    """A row for each step."""

    features: Features
    """(n, `OPTIONS`, `FEATURES`)."""
    counts: NDArray[np.int64]
    """How many options the step had."""
    chosen: NDArray[np.int64]
    """The option that was taken, or -1 if the foot went elsewhere."""
    memories: Features

    @classmethod
    def of(cls, scene: Scene, validated: bool = True) -> "Examples":
        """`validated` is as in `describe`."""
        model, grid, count = scene.terrain.model, scene.terrain.grid, len(scene.situations)
        features = np.zeros((count, OPTIONS, FEATURES), np.float32)
        counts, chosen = np.zeros(count, int), np.full(count, -1)
        for i, (feet, step, foothold) in enumerate(scene.situations):
            options, rows = describe(model, grid, scene.track, feet, step, NO_PROPOSALS, validated)
            features[i, : len(options)], counts[i] = rows, len(options)
            misses = [math.dist((option.x, option.y), foothold) for option in options]
            if options and min(misses) < 2 * model.cell:
                chosen[i] = np.argmin(misses)
        return cls(features, counts, chosen, memories_of(scene))

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def memories_of(scene: Scene) -> Features:
    model, grid, track = scene.terrain.model, scene.terrain.grid, scene.track
    rows = [
        (*key_of(model, grid, track, feet, step), *local(model, track, step, *foothold))
        for feet, step, foothold in scene.situations
    ]
    return np.array(rows, np.float32)
