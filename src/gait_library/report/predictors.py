"""From one foot's contexts to its footsteps."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from dog_model.errors import from_extra
from dog_model.geometry.arrays import Array
from gait_library.learned.features import Features
from gait_library.report.contexts import Contexts
from gait_library.report.embeddings import Embedding

Predictor = Callable[[Contexts], Array]

_CHUNK = 1000


class Nearest:
    """The footstep of the nearest recorded context."""

    def __init__(self, training: Contexts, embedding: Embedding) -> None:
        self._embedding, self.footsteps = embedding, training.footsteps
        self._points = embedding(training)

    def __call__(self, contexts: Contexts) -> Array:
        return self.look_up(contexts)[0]

    def look_up(self, contexts: Contexts) -> tuple[Array, Array]:
        """The footsteps, and how far away their contexts are."""
        queries = self._embedding(contexts)
        if len(queries) == 1:
            distances, found = self._tree.query(queries)
        else:
            distances, found = self._scan(queries)
        return self.footsteps[found], distances

    def leave_one_out(self) -> tuple[Array, Array]:
        """As `look_up`, for the first recorded contexts, each without itself."""
        distances, found = self._scan(self._points[:_CHUNK], skip_own=True)
        return self.footsteps[found], distances

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self._points)

    def _scan(self, queries: Features, skip_own: bool = False) -> tuple[Array, NDArray[np.intp]]:
        """The tree's answer. For many queries in this many dimensions, one product is faster."""
        mean = self._points.mean(axis=0)
        points, found = self._points - mean, []
        halves = (points**2).sum(axis=1) / 2
        for start in range(0, len(queries), _CHUNK):
            closeness = (queries[start : start + _CHUNK] - mean) @ points.T
            closeness -= halves
            if skip_own:
                np.fill_diagonal(closeness, -np.inf)
            found.append(closeness.argmax(axis=1))
        nearest = np.concatenate(found)
        return np.linalg.norm(queries - self._points[nearest], axis=1), nearest


def mean_step(training: Contexts) -> Predictor:
    mean = training.footsteps.mean(axis=0)
    return lambda contexts: np.tile(mean, (len(contexts.legs), 1))


def with_fallback(nearest: Nearest, by_context: bool) -> Predictor:
    """Takes the mean step when the neighbour's step is far from that, or its context is far away.

    What counts as far is the threshold with the least leave-one-out error.
    """
    mean = nearest.footsteps.mean(axis=0)

    def doubts(footsteps: Array, distances: Array) -> Array:
        return distances if by_context else np.asarray(np.linalg.norm(footsteps - mean, axis=1))

    guesses, distances = nearest.leave_one_out()
    truth, doubt = nearest.footsteps[: len(guesses)], doubts(guesses, distances)
    losses = np.linalg.norm(guesses - truth, axis=1) - np.linalg.norm(mean - truth, axis=1)
    order = np.argsort(doubt)
    threshold = doubt[order[np.argmin(np.cumsum(losses[order]))]]

    def predict(contexts: Contexts) -> Array:
        footsteps, distances = nearest.look_up(contexts)
        return np.where((doubts(footsteps, distances) <= threshold)[:, None], footsteps, mean)

    return predict


def support_vectors(training: Contexts, embedding: Embedding) -> Predictor:
    """Regression with a Gaussian kernel, one machine for each axis."""
    with from_extra("train"):
        from sklearn.svm import SVR
    points = embedding(training)
    machines = [SVR(C=0.03, epsilon=0.005).fit(points, axis) for axis in training.footsteps.T]
    return lambda contexts: np.column_stack([m.predict(embedding(contexts)) for m in machines])
