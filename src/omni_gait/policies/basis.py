"""What many simulated worlds have in common, and the fit of one robot within it."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np

from dog_model.errors import InputError, RobotError
from dog_model.geometry.arrays import Array
from dog_model.robot import Robot
from omni_gait.policies.features import feature_matrix
from omni_gait.policies.gait_files import GaitFile
from omni_gait.policies.policy import Policy
from omni_gait.policies.regression import alternating, least_squares, reduced_rank, ridge
from omni_gait.policies.samples import Samples
from omni_gait.registry import kit_type

_FILE = GaitFile("basis", 1, ("manoeuvres", "offsets", "measured", "mean", "vectors", "noise"))
_SIMULATOR_GAP = 0.9
"""How far a real robot may lie outside the basis, in units of a sample's noise."""


@dataclass(frozen=True, eq=False)
class Basis:
    """A robot's coefficients are `mean + vectors @ weights`, for x and for y apart.

    The worlds are a prior, with weights of unit variance. A gait may bring a subclass of its own.
    """

    usual_rank: ClassVar[int] = 6
    mean_is_trusted: ClassVar[bool] = True
    """Whether the worlds' mean serves an unmeasured robot better than the rule of thumb."""

    gait: str
    manoeuvres: Array
    """(n, 3): the training manoeuvres."""
    offsets: Array
    """(worlds, n, 2), m: what each world learned."""
    measured: Array
    """(worlds, n): 0 where the world fell instead, else 1."""
    mean: Array
    """(2, features)."""
    vectors: Array
    """(2, features, rank)."""
    noise: float
    """A sample's standard deviation, m."""

    def __post_init__(self) -> None:
        count, width = self.features.shape
        shapes = (
            self.offsets.shape[1:],
            self.measured.shape,
            self.mean.shape,
            self.vectors.shape[:-1],
        )
        if shapes != ((count, 2), self.offsets.shape[:2], (2, width), (2, width)):
            raise InputError("the basis's arrays don't fit each other")

    @staticmethod
    def reduce(gait: str, manoeuvres: Array, offsets: Array, rank: int | None = None) -> "Basis":
        """From each world's offsets, which are NaN where it fell."""
        cls = kit_type(gait).basis_type
        rank, x = rank or cls.usual_rank, feature_matrix(gait, manoeuvres)
        offsets = offsets[np.isfinite(offsets[..., 0]).sum(axis=1) > len(x) / 2]
        if len(offsets) <= rank:
            raise RobotError(
                f"rank {rank} needs {rank + 1} worlds that stay on their feet; {len(offsets)} did"
            )
        measured = np.isfinite(offsets[..., 0])
        xs = [x[rows] for rows in measured]
        mean = cls._common(np.vstack(xs), offsets[measured])
        vectors, residuals = [], []
        for y in np.moveaxis(offsets - x @ mean.T, -1, 0):
            ys = [values[rows] for values, rows in zip(y, measured, strict=True)]
            a = reduced_rank(x, y.T, rank) if measured.all() else alternating(xs, ys, rank, 1e-6)
            vectors.append(a / math.sqrt(len(y)))
            residuals += [v - u @ a @ least_squares(u @ a, v) for u, v in zip(xs, ys, strict=True)]
        noise = cls._noise(np.concatenate(residuals))
        return cls(
            gait, manoeuvres, np.nan_to_num(offsets), 1.0 * measured, mean, np.array(vectors), noise
        )

    @property
    def known_offsets(self) -> Array:
        """As `reduce` takes them: NaN where a world fell."""
        return np.where(self.measured[..., None] > 0, self.offsets, np.nan)

    @cached_property
    def features(self) -> Array:
        return feature_matrix(self.gait, self.manoeuvres)

    @cached_property
    def prior(self) -> Array:
        """(2, features, m): a square root of the coefficients' covariance, before any sample."""
        _, scales, turn = np.linalg.svd(self.features, full_matrices=False)
        whiten = turn.T / np.maximum(scales, 1e-6 * scales[0])
        gap = _SIMULATOR_GAP * self.noise * math.sqrt(len(self.features) / len(scales)) * whiten
        return np.concatenate([self.vectors, [gap, gap]], axis=2)

    @property
    def mean_policy(self) -> Policy:
        """The best guess for a robot that has not been measured."""
        return self.fit(Samples(self.gait))

    def fit(self, samples: Samples) -> Policy:
        """The most probable policy of the robot that gave `samples`, with its uncertainty."""
        x = feature_matrix(self.gait, samples.manoeuvres)
        surprises = (samples.offsets - x @ self.mean.T).T
        changes = [
            a @ ridge(x @ a, y, self.noise**2) for a, y in zip(self.prior, surprises, strict=True)
        ]
        return Policy(self.gait, self.mean + changes, self._uncertainty(x, self.noise))

    def information(self, samples: Samples) -> Array:
        """For each training manoeuvre, how much a sample of it would lower the variance, m²."""
        covariance = self._covariance(feature_matrix(self.gait, samples.manoeuvres), self.noise)
        pull = self.features @ covariance
        gain = (pull @ self._gram * pull).sum(axis=2)
        return np.asarray(
            (gain / ((pull * self.features).sum(axis=2) + self.noise**2)).mean(axis=0)
        )

    def save(self, file: Path, robot: Robot) -> None:
        _FILE.save(file, robot, self)

    @staticmethod
    def load(file: Path, robot: Robot, gait: str) -> "Basis":
        return _FILE.load(file, robot, gait, kit_type(gait).basis_type)

    @staticmethod
    def _common(features: Array, offsets: Array) -> Array:
        """The coefficients that all worlds share."""
        return least_squares(features, offsets).T

    @staticmethod
    def _noise(residuals: Array) -> float:
        return max(float(residuals.std()), 1e-5)

    def _uncertainty(self, x: Array, noise: float) -> float:
        """The fit's standard deviation over the manoeuvres, m, after samples with features `x`."""
        return math.sqrt(np.trace(self._covariance(x, noise) @ self._gram, axis1=1, axis2=2).mean())

    @cached_property
    def _gram(self) -> Array:
        return self.features.T @ self.features / len(self.features)

    def _covariance(self, x: Array, noise: float) -> Array:
        """(2, features, features), of the coefficients after samples with the features `x`."""
        seen = x @ self.prior
        precision = seen.swapaxes(1, 2) @ seen + self.noise**2 * np.eye(seen.shape[2])
        return np.asarray(
            noise**2
            * self.prior
            @ np.linalg.pinv(precision, hermitian=True)
            @ self.prior.swapaxes(1, 2)
        )
