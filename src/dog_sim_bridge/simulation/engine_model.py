"""What the engines' model files share."""

from collections.abc import Iterable

import numpy as np

from dog_model.description.rigid import Link
from dog_model.geometry.arrays import Array

FOOT_REACH = 1.15
"""A foot's sensor feels the shin too, out to this many foot radii: meshes often graze the ball."""


def numbers(values: Iterable[float]) -> str:
    """As an XML attribute."""
    return " ".join(f"{value:.9g}" for value in values)


def physical_inertia(link: Link) -> Array:
    """The link's inertia, with principal moments that are positive and can form a triangle.

    Published models often break both rules, and engines then refuse them or blow up.
    """
    moments, axes = np.linalg.eigh(link.inertia)
    moments = np.maximum(moments, link.mass * 0.003**2)
    moments[:2] += max(0.0, 1.001 * moments[2] - moments[0] - moments[1]) / 2
    return np.asarray(axes * moments @ axes.T)
