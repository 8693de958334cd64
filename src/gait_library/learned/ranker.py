"""Learns which of a step's options the search would choose: a small network, trained by softmax."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gait_library.learned.features import FEATURES, Features

WIDTHS = (FEATURES, 64, 32, 1)
_BATCH = 128
_RATE = 0.006
_DECAY = 0.08


@dataclass(frozen=True, eq=False)
class Ranker:
    parameters: Features
    """Each layer's weights, then its biases, in one vector."""

    @cached_property
    def layers(self) -> list[tuple[Features, Features]]:
        return _layers(self.parameters)

    def scores(self, features: Features) -> Features:
        """One for each row; the highest is the likeliest."""
        return _forward(self.layers, features)[-1][:, 0]

    @classmethod
    def fit(
        cls,
        features: Features,
        counts: NDArray[np.int64],
        chosen: NDArray[np.int64],
        epochs: int = 20,
    ) -> "Ranker":
        """`features` is (steps, options, `FEATURES`), of which each step has `counts` options.

        A step whose `chosen` option is -1 teaches nothing.
        """
        usable = np.flatnonzero(chosen >= 0)
        random = np.random.default_rng(0)
        parameters = np.zeros(SIZE, np.float32)
        layers, gradient = _layers(parameters), np.zeros_like(parameters)
        for weights, _ in layers:
            weights[:] = random.normal(0, len(weights) ** -0.5, weights.shape)
        present = np.arange(features.shape[1]) < counts[:, None]
        absent = np.where(present, 0, -1e4).astype(np.float32)
        mean, square = np.zeros((2, SIZE), np.float32)
        slopes = _layers(gradient)
        updates = max(epochs * len(features) // _BATCH, 200)
        for update in range(1, updates + 1):  # AdamW, with a falling rate.
            batch = usable[random.integers(len(usable), size=_BATCH)]
            values = _forward(layers, features[batch].reshape(-1, features.shape[2]))
            error = softmax(values.pop().reshape(_BATCH, -1) + absent[batch])
            error[np.arange(_BATCH), chosen[batch]] -= 1
            error = error.reshape(-1, 1) / np.float32(_BATCH)
            for (weights, _), (by_weights, by_biases) in zip(
                layers[::-1], slopes[::-1], strict=True
            ):
                inputs = values.pop()
                by_weights[:], by_biases[:] = inputs.T @ error, error.sum(axis=0)
                if values:
                    error = error @ weights.T * (inputs > 0)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            rate = _RATE * min(update / 100, 1 - update / updates)
            parameters -= rate * (mean / (np.sqrt(square) + 1e-6) + _DECAY * parameters)
        return cls(parameters)


SIZE = sum((inputs + 1) * outputs for inputs, outputs in pairwise(WIDTHS))


def softmax(scores: Features) -> Features:
    weights = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -30))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _layers(parameters: Features) -> list[tuple[Features, Features]]:
    """Views of each layer's weights and biases."""
    layers, start = [], 0
    for inputs, outputs in pairwise(WIDTHS):
        block = parameters[start : start + (inputs + 1) * outputs].reshape(-1, outputs)
        layers.append((block[:-1], block[-1]))
        start += block.size
    return layers


def _forward(layers: list[tuple[Features, Features]], features: Features) -> list[Features]:
    values = [features]
    for weights, biases in layers:
        output = values[-1] @ weights
        output += biases
        values.append(np.maximum(output, 0, out=output) if output.shape[1] > 1 else output)
    return values
