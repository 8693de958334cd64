"""Finds how far a map lies off the real ground, from where the feet have come to stand."""

import numpy as np

from dog_model.geometry.arrays import Array
from gait_library.terrain.layers import REST, Terrain

CONTACTS = 20
"""How many of the latest are compared."""
_REACH = 6
"""Planning cells, either way."""
_NOISE, _LIKELY_SHIFT = 0.002, 0.015
"""Of a contact's height, and of a map's place. These and the next are m at size 1."""
_LEAST_RISE = 0.005
_EVIDENCE = 4.0
"""By how much a shift must be likelier than none, as a logarithm."""


def map_shift(terrain: Terrain, contacts: Array) -> Array:
    """What to add to the map's x, y and heights, m, to fit (n, 3) centres of standing feet.

    All zero unless the contacts clearly call for it. Level ground tells of the height alone.
    """
    size, cells = terrain.robot.size, np.arange(-_REACH, _REACH + 1)
    x, y = (terrain.model.cell * part.reshape(-1, 1) for part in np.meshgrid(cells, cells))
    misses = contacts[:, 2] - terrain.values_at(contacts[:, 0] - x, contacts[:, 1] - y, REST)
    rises = np.median(misses, axis=1)
    # Heavy tails, since a foot may stand on an edge that the map rounds off.
    costs = 2 * np.log1p(((misses - rises[:, None]) / (_NOISE * size)) ** 2 / 3).sum(axis=1)
    costs += (x**2 + y**2).ravel() / (2 * (_LIKELY_SHIFT * size) ** 2)
    best, unshifted = int(costs.argmin()), len(costs) // 2
    if costs[best] < costs[unshifted] - _EVIDENCE:
        return np.array([x[best, 0], y[best, 0], rises[best]])
    rise = rises[unshifted]
    return np.array([0.0, 0.0, rise if abs(rise) > _LEAST_RISE * size else 0.0])
