"""Maps, planners and recorded runs for the terrain tests."""

from functools import cache

import numpy as np

from dog_model.height_map import HeightMap
from gait_library.courses import Course
from gait_library.library import open_library
from gait_library.planner import Planner
from robots import littledog


def shaped(height, half_width=0.4):
    """The map of `height(x, y)`, with x from -0.7 to 0.7."""
    x, y = np.meshgrid(
        np.arange(-0.7, 0.701, 0.005), np.arange(-half_width, half_width + 1e-3, 0.005)
    )
    return HeightMap(height(x, y) + 0.0 * x, (-0.7, -half_width), (0.005, 0.005))


@cache
def shipped():
    return open_library(littledog())


@cache
def on_floor():
    return Planner(littledog(), shaped(lambda x, y: 0.0, 0.7), shipped())


@cache
def searched(seed, height=0.08):
    """A generated course, its planner, and the search's plan."""
    course = Course.generated(seed, height=height)
    planner = Planner(littledog(), course.height_map, shipped())
    return course, planner, planner.plan(course.start, course.goal, "search")


def support_margin(feet, point):
    """How far a point lies inside a triangle of feet, by SciPy's hull."""
    from scipy.spatial import ConvexHull

    return -(ConvexHull(feet[:, :2]).equations @ [*point[:2], 1.0]).max()
