"""The paper's fit: plain least squares within a basis of rank two."""

import math
from functools import cached_property

import numpy as np

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from omni_gait.policies.basis import Basis
from omni_gait.policies.features import feature_matrix
from omni_gait.policies.policy import Policy
from omni_gait.policies.regression import least_squares
from omni_gait.policies.samples import Samples


class PaperBasis(Basis):
    """It has neither a mean nor a prior."""

    usual_rank = 2
    mean_is_trusted = False

    @cached_property
    def prior(self) -> Array:
        return self.vectors

    @property
    def mean_policy(self) -> Policy:
        rows = np.nonzero(self.measured)
        return Policy(self.gait, least_squares(self.features[rows[1]], self.offsets[rows]).T)

    def fit(self, samples: Samples) -> Policy:
        rank = self.vectors.shape[2]
        if len(samples) <= rank:
            raise InputError(f"a rank {rank} fit needs {rank + 1} samples, not {len(samples)}")
        x, offsets = feature_matrix(self.gait, samples.manoeuvres), samples.offsets.T
        fits = np.array(
            [a @ least_squares(x @ a, y) for a, y in zip(self.vectors, offsets, strict=True)]
        )
        noise = math.sqrt(np.sum((offsets - fits @ x.T) ** 2) / (2 * (len(samples) - rank)))
        return Policy(self.gait, fits, self._uncertainty(x, noise))

    @staticmethod
    def _common(features: Array, offsets: Array) -> Array:
        return np.zeros((2, features.shape[1]))

    @staticmethod
    def _noise(residuals: Array) -> float:
        return 0.0
