"""A stop from a run. No posture holds a robot at that speed, so its gait must first slow it."""

import math

from dog_model.robot import Robot
from dog_model.state import GRAVITY, RobotState

_BRACING_FROUDE = 0.33
"""Bracing holds up to this speed, over the root of gravity times the leg's length."""
_REACTION, _LEAST_DECELERATION = 0.35, 1.5
"""s, and m/s². Commands that slow it less than this are not braking, and are cut off."""


class Braking:
    def __init__(self, robot: Robot) -> None:
        self.under_way = False
        self._bracing_speed = _BRACING_FROUDE * math.sqrt(GRAVITY * robot.leg_length)
        self._speed = self._most_speed = 0.0

    def watch(self, state: RobotState) -> None:
        """With each state that can be trusted."""
        self._speed = math.hypot(state.velocity[0], state.velocity[1])

    def begin(self) -> None:
        """It is under way only if the robot is too fast to brace."""
        self.under_way = self._speed > self._bracing_speed
        self._most_speed = self._speed + _REACTION * _LEAST_DECELERATION

    def goes_on(self, elapsed: float) -> bool:
        self._most_speed -= _LEAST_DECELERATION * elapsed
        return self._bracing_speed < self._speed < self._most_speed
