"""The array type, and the two operations that every curve given by points needs."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def running_total(steps: Array) -> Array:
    """From zero, so one longer than `steps`."""
    return np.concatenate([[0.0], np.cumsum(steps)])


def rows_at(places: Array | float, knots: Array, rows: Array) -> Array:
    """Linear between `rows`, which lie at the ascending `knots`."""
    return np.stack([np.interp(places, knots, column) for column in rows.T], axis=-1)
