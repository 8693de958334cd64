"""Tells how near the body is to tipping, ducks when it is near, and learns where it balances."""

import math

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.robot import Robot
from dog_model.state import rotate
from gait_library.settings import CrawlSettings
from gait_library.walking.body import Body
from gait_library.walking.motion import pendulum_lag

_SMOOTHING = 0.015
"""The time constant of the filter on the tipping, s."""
_MOST_OFFSET = 0.02
"""m at size 1."""
_DUCKING_SPEED, _RISING_SPEED = 0.2, 0.06
"""m/s at size 1. A faster drop would take the load off the feet."""
_DUCKING_TILTS = (0.09, 0.24)
"""From the first it ducks, and at the second fully, rad."""


class Balance:
    def __init__(self, robot: Robot) -> None:
        self.offset = np.zeros(2)
        """How far ahead and to the left of its path the body balances on two feet, m."""
        self._robot, self._lag = robot, pendulum_lag(robot)
        self._capture = np.zeros(2)

    @property
    def tipping(self) -> float:
        """How far the tilt and its rate put the capture point off its path, m."""
        return math.hypot(*self._capture)

    def update(
        self, body: Body, on_two_feet: bool, settings: CrawlSettings, elapsed: float
    ) -> None:
        """Once a tick. It sets the body's `aim`. Only a robot on two feet has anything to learn."""
        lean, leaning = self._overhang(body.error), self._overhang(body.rate_error)
        share = elapsed / (_SMOOTHING + elapsed)
        self._capture += share * (lean + self._lag * leaning - self._capture)
        most, learning_rate = _MOST_OFFSET * self._robot.size, settings.centering_rate * on_two_feet
        self.offset = (self.offset - learning_rate * elapsed * lean).clip(-most, most)
        forward, left = self.offset.tolist()
        body.aim[:2] = rotate(forward, left, body.pose[5])
        overhang = max(self.tipping, math.hypot(*lean))
        body.aim[2] = self._ducked(body.aim[2], overhang, settings.duck, elapsed)

    def _ducked(self, height: float, overhang: float, deepest: float, elapsed: float) -> float:
        """A low body needs more tilt to topple, and at worst comes down on its belly."""
        size, (least, full) = self._robot.size, _DUCKING_TILTS
        share = (overhang / self._robot.hip_height - least) / (full - least)
        wanted, time = -deepest * min(max(share, 0.0), 1.0), math.sqrt(size) * elapsed
        return min(max(wanted, height - _DUCKING_SPEED * time), height + _RISING_SPEED * time)

    def _overhang(self, pose: Array) -> Array:
        """How far ahead and to the left a pitch and a roll about the feet move the body."""
        return np.asarray(self._robot.hip_height * np.array([pose[4], -pose[3]]))
