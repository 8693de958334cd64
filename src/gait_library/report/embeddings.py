"""The spaces in which contexts are compared. Each is fitted to one foot's training contexts."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from gait_library.learned.features import Features
from gait_library.report.contexts import Contexts
from gait_library.report.metric import apply_metric, fit_metric

Embedding = Callable[[Contexts], Features]

COMPONENTS = 50
_RANK = 12
_LEAST_SPREAD = 0.003
"""m. Standardising must not blow up a number that hardly varies."""


class Principal(NamedTuple):
    mean: Features
    axes: Features
    """(d, `COMPONENTS`), the most important first."""
    importance: Features
    """Each axis's variance over the first one's."""

    @classmethod
    def of(cls, rows: Features) -> "Principal":
        mean, last = rows.mean(axis=0), rows.shape[1] - 1
        scatter = (rows - mean).T @ (rows - mean)
        variances, axes = eigh(scatter, subset_by_index=(last + 1 - COMPONENTS, last))
        return cls(mean, axes[:, ::-1].copy(), variances[::-1].clip(0) / max(variances[-1], 1e-12))

    def coefficients(self, rows: Features) -> Features:
        return (rows - self.mean) @ self.axes


class Embeddings:
    """What several methods share is fitted once."""

    def __init__(self, training: Contexts) -> None:
        self.training = training

    @cached_property
    def eigen_heightmaps(self) -> Principal:
        return Principal.of(self.training.patch())

    def raw(self) -> Embedding:
        return lambda contexts: contexts.vectors

    def edges(self, name: str) -> Embedding:
        """The edges in place of the heights."""
        weight = self._edge_weight(name)
        return lambda contexts: np.hstack([weight * contexts.patch(name), contexts.motion])

    def pca(self, power: float) -> Embedding:
        """The eigen-heightmaps' coefficients, each times its importance to `power`."""
        found = self.eigen_heightmaps
        return lambda contexts: np.hstack(
            [found.coefficients(contexts.patch()) * found.importance**power, contexts.motion]
        )

    def canny_pca(self) -> Embedding:
        weight, pca = self._edge_weight("canny"), self.pca(0.5)
        return lambda contexts: np.hstack([weight * contexts.patch("canny"), pca(contexts)])

    @cached_property
    def context_pca(self) -> Embedding:
        """Of all 960 numbers, with the patch as a whole weighing as much as feet and path do."""
        weight = _spread(self.training.motion) / _spread(self.training.patch())

        def balanced(contexts: Contexts) -> Features:
            return np.hstack([weight * contexts.patch(), contexts.motion])

        found = Principal.of(balanced(self.training))
        return lambda contexts: found.coefficients(balanced(contexts))

    def diagonal(self) -> Embedding:
        vectors = self.training.vectors
        scale = vectors.std(axis=0) + _LEAST_SPREAD
        start = np.repeat(np.array([0.1, 0.5], np.float32), [vectors.shape[1] - 60, 60])
        metric = fit_metric(vectors / scale, self.training.footsteps, start) / scale
        return lambda contexts: apply_metric(contexts.vectors, metric)

    def low_rank(self) -> Embedding:
        """A projection of the context, by way of the eigen-heightmaps, which curb overfitting."""
        pca = self.pca(0.0)
        rows = pca(self.training)
        scale = rows.std(axis=0) + _LEAST_SPREAD
        start = np.random.default_rng(0).normal(0, 0.05, (rows.shape[1], _RANK)).astype(np.float32)
        metric = fit_metric(rows / scale, self.training.footsteps, start) / scale[:, None]
        return lambda contexts: apply_metric(pca(contexts), metric)

    def _edge_weight(self, name: str) -> float:
        """Edges have no unit; they get the same weight against feet and path as heights have."""
        return _spread(self.training.patch()) / _spread(self.training.patch(name))


def _spread(rows: Features) -> float:
    return float(np.sqrt(rows[:2000].var(axis=0).sum())) + 1e-6
