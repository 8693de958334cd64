"""Whether a newer map still shows the ground that a plan was made on."""

import numpy as np

from dog_model.arrays import Array
from dog_model.height_map import HeightMap
from dog_model.robot import Robot

SAME_PLACE = 0.01
"""Feet or ground that have moved less than this are where a plan has them, m at size 1."""

_LEG_REACH = 0.75
"""How far a foot or a knee goes beyond the usual stance, in leg lengths."""
_SPACING = 0.05
"""Between the places round which the maps are compared, m at size 1."""


def ground_changed(robot: Robot, places: Array, old: HeightMap, new: HeightMap) -> bool:
    """Anywhere that the robot sweeps as its body passes `places`, (n, 2 or more), x and y first.

    Every sample of both maps is compared, so nothing is too thin to be seen.
    """
    reach = robot.stance_radius + _LEG_REACH * robot.leg_length
    spacing = _SPACING * robot.size
    for x, y in spacing * np.unique(np.round(places[:, :2] / spacing), axis=0):
        for one, other in ((old, new), (new, old)):
            rows, columns = np.abs(one.y - y) <= reach, np.abs(one.x - x) <= reach
            xs, ys = np.meshgrid(one.x[columns], one.y[rows])
            near = np.hypot(xs - x, ys - y) <= reach
            # A map may be coarser than the robot, so the body's own place is always looked at.
            xs, ys = np.append(xs[near], x), np.append(ys[near], y)
            heights = one.height_at(xs, ys), other.height_at(xs, ys)
            if not np.allclose(*heights, rtol=0.0, atol=SAME_PLACE * robot.size, equal_nan=True):
                return True
    return False
