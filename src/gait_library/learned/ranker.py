"""Learns which of a step's options the search would choose: a small network, trained by softmax.

scikit-learn's networks can only class each option by itself, which picks the search's choice less
often than comparing a step's options does. That takes the dozen lines of `loss_gradient`.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gait_library.learned.features import FEATURES, Features

WIDTHS = (FEATURES, 64, 32, 1)
_BATCH = 128
_LEARNING_RATE = 0.006
_WEIGHT_DECAY = 0.08
_WARM_UP = 100
"""Updates over which the learning rate rises. It then falls to zero."""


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
        for weights, _ in _layers(parameters):
            weights[:] = random.normal(0, len(weights) ** -0.5, weights.shape)
        mean, square = np.zeros((2, SIZE), np.float32)
        updates = max(epochs * len(features) // _BATCH, 200)
        for update in range(1, updates + 1):  # AdamW.
            batch = usable[random.integers(len(usable), size=_BATCH)]
            gradient = loss_gradient(parameters, features[batch], counts[batch], chosen[batch])
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            rate = _LEARNING_RATE * min(update / _WARM_UP, 1 - update / updates)
            parameters -= rate * (mean / (np.sqrt(square) + 1e-6) + _WEIGHT_DECAY * parameters)
        return cls(parameters)


SIZE = sum((inputs + 1) * outputs for inputs, outputs in pairwise(WIDTHS))


def loss_gradient(
    parameters: Features, features: Features, counts: NDArray[np.int64], chosen: NDArray[np.int64]
) -> Features:
    """Of the mean cross-entropy between each step's softmax and its choice, by backpropagation."""
    steps, options, _ = features.shape
    layers, gradient = _layers(parameters), np.empty_like(parameters)
    values = _forward(layers, features.reshape(steps * options, -1))
    present = np.arange(options) < counts[:, None]
    error = softmax(np.where(present, values.pop().reshape(steps, options), -np.inf))
    error[np.arange(steps), chosen] -= 1
    error = error.reshape(-1, 1) / np.float32(steps)
    for (weights, _), (by_weights, by_biases) in zip(
        layers[::-1], _layers(gradient)[::-1], strict=True
    ):
        inputs = values.pop()
        by_weights[:], by_biases[:] = inputs.T @ error, error.sum(axis=0)
        if values:
            error = error @ weights.T * (inputs > 0)
    return gradient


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
