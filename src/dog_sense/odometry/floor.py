"""Keeps the height from drifting on a level floor. The legs alone gain or lose 1 % of the way."""

import math

from dog_model.robot import Robot
from dog_model.state import TICK, Fix
from dog_sense.legs.feeling import Feeling
from dog_sense.odometry.kalman import Pose

_INTERVAL = 7 * TICK
"""Between two looks, s. It keeps in step with no gait."""
_LOADED = 0.15
"""As a share of the weight."""
_UNEVEN, _STRETCH, _DOUBT = 0.08, 10.0, 0.02
"""In leg lengths: a step between feet; how far it walks before it judges; a height's deviation."""
_STEEPEST = 0.025
"""Rise over run. A gentler slope than this can't be told from drift, and is taken for level."""


class Floor:
    """Ground that has had no step and no slope for some way is at the height where that began."""

    def __init__(self, robot: Robot) -> None:
        self._length = robot.leg_length
        self._looked, self._place = -math.inf, (0.0, 0.0)
        self._height: float | None = None
        """Of the feet's centres in odom, m. None on uneven ground."""
        self._way = 0.0

    def forget(self) -> None:
        """Something else has told of the height."""
        self._height = None

    def update(self, time: float, pose: Pose, feeling: Feeling) -> Fix | None:
        """Call once a tick. Now and then, the body's true height."""
        if abs(time - self._looked) < _INTERVAL - TICK / 2:
            return None
        feet = zip(feeling.feet[:, 2].tolist(), feeling.loads.tolist(), strict=True)
        heights = [pose[2] + z for z, load in feet if load > _LOADED]
        if len(heights) < 2:
            return None
        self._way += math.dist(pose[:2], self._place)
        self._looked, self._place, height = time, pose[:2], sum(heights) / len(heights)
        uneven = _UNEVEN * self._length
        if max(heights) - min(heights) > uneven:
            self._height = None
        elif self._height is None or abs(height - self._height) > uneven + _STEEPEST * self._way:
            self._height, self._way = height, 0.0
        elif self._way > _STRETCH * self._length:
            self._way, unknown = 0.0, math.inf
            deviations = (unknown, unknown, _DOUBT * self._length, unknown, unknown, unknown)
            place = (0.0, 0.0, pose[2] + self._height - height)
            return Fix(time, place, pose[3:], planar=False, deviations=deviations)
        return None
