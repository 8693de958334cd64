"""Mahalanobis metrics, fitted to the leave-one-out error of the nearest neighbour.

The neighbour is made soft, so that the error has a gradient: each other context is taken with a
probability that falls with its squared distance.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from dog_model.geometry.arrays import Array
from gait_library.learned.features import Features
from gait_library.learned.ranker import softmax

_SAMPLE = 1000
"""The time that a fit takes grows with the square of this many contexts."""
_ITERATIONS = 25


def soft_error(points: Features, misses: Features) -> tuple[float, Features]:
    """The mean error, and its gradient by `points`. `misses[i, j]` is that of taking j for i."""
    closeness = 2 * points @ points.T - (points**2).sum(axis=1)
    np.fill_diagonal(closeness, -np.inf)
    chances = softmax(closeness)
    errors = (chances * misses).sum(axis=1, keepdims=True)
    pulls = chances * (errors - misses) / len(points)
    pulls += pulls.T
    return float(errors.mean()), 2 * (pulls.sum(axis=1, keepdims=True) * points - pulls @ points)


def fit_metric(contexts: Features, footsteps: Array, start: Features) -> Features:
    """A weight for each dimension if `start` is a vector; a projection if it is a matrix."""
    rows = np.random.default_rng(0).permutation(len(contexts))[:_SAMPLE]
    sample = contexts[rows] - contexts.mean(axis=0)
    misses = cdist(footsteps[rows], footsteps[rows]).astype(np.float32)
    misses /= misses.mean() + 1e-9

    def objective(flat: Array) -> tuple[float, Array]:
        metric = flat.reshape(start.shape).astype(np.float32)
        error, slope = soft_error(apply_metric(sample, metric), misses)
        slope = (sample * slope).sum(axis=0) if metric.ndim == 1 else sample.T @ slope
        return error, slope.ravel().astype(float)

    limits = {"maxiter": _ITERATIONS, "maxfun": _ITERATIONS}
    found = minimize(objective, start.ravel(), jac=True, method="L-BFGS-B", options=limits)
    return np.asarray(found.x.reshape(start.shape), np.float32)


def apply_metric(contexts: Features, metric: Features) -> Features:
    """Points whose plain distances are the metric's."""
    return contexts * metric if metric.ndim == 1 else contexts @ metric
