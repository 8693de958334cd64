"""Finds a few combinations of features that serve every simulated world.

X is (manoeuvres, features) and Y is (manoeuvres, worlds). Each method returns the paper's A,
(features, rank). All solve by SVD, since the paper's features are nearly dependent.
"""

from collections.abc import Sequence

import numpy as np

from dog_model.geometry.arrays import Array

_CUTOFF = 1e-9
"""Singular values below this share of the largest count as zero."""


def least_squares(x: Array, y: Array) -> Array:
    """The shortest θ that minimises ‖y - Xθ‖."""
    return np.asarray(np.linalg.lstsq(x, y, rcond=_CUTOFF)[0])


def ridge(x: Array, y: Array, penalty: float) -> Array:
    """The θ that minimises ‖y - Xθ‖² + penalty ‖θ‖²."""
    count = x.shape[1]
    padding = np.zeros((count, *y.shape[1:]))
    return least_squares(np.vstack([x, penalty**0.5 * np.eye(count)]), np.concatenate([y, padding]))


def reduced_rank(x: Array, y: Array, rank: int) -> Array:
    """The A that minimises ‖Y - XAB‖, in closed form. B's rows are orthonormal."""
    full = least_squares(x, y)
    return full @ _principal_rows(x @ full, rank).T


def alternating(
    xs: Sequence[Array], ys: Sequence[Array], rank: int, tolerance: float = 1e-9
) -> Array:
    """As `reduced_rank`, for worlds that each have their own manoeuvres. A local optimum."""
    # Whitened features keep the normal equations for A well conditioned.
    _, scales, turn = np.linalg.svd(np.vstack(xs), full_matrices=False)
    kept = scales > _CUTOFF * scales[0]
    whiten = turn[kept].T / scales[kept]
    xs = [x @ whiten for x in xs]
    grams = np.array([x.T @ x for x in xs])
    moments = np.array([x.T @ y for x, y in zip(xs, ys, strict=True)])
    a, previous = _principal_rows(moments, rank).T, np.inf
    for _ in range(500):
        b = np.array([least_squares(x @ a, y) for x, y in zip(xs, ys, strict=True)])
        error = sum(np.sum((y - x @ a @ row) ** 2) for x, y, row in zip(xs, ys, b, strict=True))
        if error >= previous * (1 - tolerance):
            break
        normal = np.einsum("wij,wk,wl->ikjl", grams, b, b, optimize=True).reshape(a.size, a.size)
        a, previous = least_squares(normal, (moments.T @ b).ravel()).reshape(a.shape), error
    _, scales, turn = np.linalg.svd(b, full_matrices=False)
    return np.asarray(whiten @ a @ turn.T * scales)


def coefficient_pca(x: Array, y: Array, rank: int) -> Array:
    """The paper's first alternative: principal components of each world's own coefficients."""
    full = least_squares(x, y)
    return full @ _principal_rows(full, rank).T


def output_pca(x: Array, y: Array, rank: int) -> Array:
    """Its second: principal components of the offsets, carried to new manoeuvres by regression."""
    return least_squares(x, y @ _principal_rows(y, rank).T)


def _principal_rows(matrix: Array, count: int) -> Array:
    return np.asarray(np.linalg.svd(matrix, full_matrices=False)[2][:count])
