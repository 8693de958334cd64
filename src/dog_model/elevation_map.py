"""A height map with a variance for each cell."""

from typing import NamedTuple

from dog_model.arrays import Array
from dog_model.height_map import HeightMap


class ElevationMap(NamedTuple):
    height_map: HeightMap
    variances: Array
    """Of each height, m²; NaN where that is unknown."""
