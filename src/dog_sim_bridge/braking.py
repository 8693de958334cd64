"""A stop that must wait for the gait: no posture holds a robot at a run, or on two feet."""

import math

from dog_model.robot import Robot
from dog_model.state import GRAVITY, RobotState

_BRACING_FROUDE = 0.33
"""Bracing holds up to this speed, over the root of gravity times the leg's length."""
_REACTION, _LEAST_DECELERATION = 0.35, 1.5
"""s, and m/s². Commands that slow it less than this are not braking, and are cut off."""
_FREEZING_FROUDE, _RESTING_FROUDE = 0.12, 0.03
"""On rough ground, frozen legs hold up to the first speed; a landing is over at the second."""
_LONGEST_LANDING = 0.7
"""s at size 1."""


class Braking:
    def __init__(self, robot: Robot) -> None:
        self.under_way = False
        self._unit_speed = math.sqrt(GRAVITY * robot.leg_length)
        self._bracing_speed = _BRACING_FROUDE * self._unit_speed
        self._longest_landing = _LONGEST_LANDING * math.sqrt(robot.size)
        self._speed = self._most_speed = 0.0
        self._feet_down = 4
        self._landing_time: float | None = None
        """What is left of it, s. None while it slows from a run."""

    def watch(self, state: RobotState) -> None:
        """With each state that can be trusted."""
        self._speed = math.hypot(state.velocity[0], state.velocity[1])
        self._feet_down = sum(state.contacts)

    def begin(self) -> None:
        """It is under way only if the robot is too fast to brace."""
        self.under_way, self._landing_time = self._speed > self._bracing_speed, None
        self._most_speed = self._speed + _REACTION * _LEAST_DECELERATION

    def begin_landing(self) -> None:
        """It is under way only if the robot would topple with its legs frozen."""
        fast = self._speed > _FREEZING_FROUDE * self._unit_speed
        self.under_way = self._feet_down > 0 and (fast or self._feet_down < 3)
        self._landing_time = self._longest_landing

    def goes_on(self, elapsed: float) -> bool:
        if self._landing_time is not None:
            self._landing_time -= elapsed
            stands = self._feet_down == 4 and self._speed < _RESTING_FROUDE * self._unit_speed
            return self._landing_time > 0.0 and not stands
        self._most_speed -= _LEAST_DECELERATION * elapsed
        return self._bracing_speed < self._speed < self._most_speed
