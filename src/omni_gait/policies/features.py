"""A gait's features, for many manoeuvres at once."""

import numpy as np
from numpy.typing import ArrayLike

from dog_model.geometry.arrays import Array
from dog_model.state import STILL, BodyVelocity
from omni_gait.registry import kit_type


def feature_matrix(gait: str, manoeuvres: ArrayLike) -> Array:
    """One row of features for each manoeuvre."""
    features = kit_type(gait).features
    rows = [features(BodyVelocity(*row)) for row in np.asarray(manoeuvres).tolist()]
    return np.reshape(rows, (len(rows), len(features(STILL))))
