"""Turns recorded steps into what the library learns from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gait_library.learned.features import FEATURES, NO_PROPOSALS, OPTIONS, Features, describe
from gait_library.learned.recall import key_of, local
from gait_library.learned.records import Scene


class Lessons(NamedTuple):
    """A row for each step."""

    features: Features
    """(n, `OPTIONS`, `FEATURES`)."""
    counts: NDArray[np.int64]
    """How many options the step had."""
    chosen: NDArray[np.int64]
    """The option that was taken, or -1 if the foot went elsewhere."""
    memories: Features

    @classmethod
    def of(cls, scene: Scene) -> "Lessons":
        model, grid, count = scene.terrain.model, scene.terrain.grid, len(scene.situations)
        features = np.zeros((count, OPTIONS, FEATURES), np.float32)
        counts, chosen = np.zeros(count, int), np.full(count, -1)
        for i, (feet, turn, foothold) in enumerate(scene.situations):
            options, described = describe(model, grid, scene.track, feet, turn, NO_PROPOSALS)
            features[i, : len(options)], counts[i] = described, len(options)
            misses = np.hypot(*(options[:, :2] - foothold).T)
            if len(options) and misses.min() < 2 * model.cell:
                chosen[i] = misses.argmin()
        return cls(features, counts, chosen, memories_of(scene))

    @classmethod
    def joined(cls, parts: Sequence["Lessons"]) -> "Lessons":
        return cls(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def memories_of(scene: Scene) -> Features:
    model, grid, track = scene.terrain.model, scene.terrain.grid, scene.track
    rows = [
        (*key_of(model, grid, track, feet, turn), *local(model, track, turn, *foothold))
        for feet, turn, foothold in scene.situations
    ]
    return np.array(rows, np.float32)
