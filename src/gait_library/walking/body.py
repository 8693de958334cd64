"""The body's reference along a motion, and how far the robot is off it."""

import math
from collections import deque

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import rpy_matrix
from dog_model.robot import Robot
from dog_model.state import TICK, RobotState, wrap_angle
from gait_library.settings import CrawlSettings
from gait_library.walking.delay import LONGEST
from gait_library.walking.motion import Motion, pendulum_lag

_SMOOTHING = 0.01
"""The time constant of the filter on the pose's error, s."""
_CLOSING = 0.5
"""The rate at which the gap to a new motion closes, over that at which the robot would tip."""
_MAX_PUSH = 3.0
"""m/s². Any harder, the feet would tip or slip."""
_MAX_RATE_ERROR = 2.0
"""m/s and rad/s. Feedback from a knock stays bounded."""


class Body:
    """Poses are x, y, z, roll, pitch and yaw in the map frame, and rates are theirs."""

    def __init__(self, robot: Robot, motion: Motion) -> None:
        self.pose = self.sensed_pose = motion.body[0]
        """The reference now; and that which the newest measurement answers."""
        self.velocity, self.acceleration = np.zeros((2, 6))
        self.error, self.rate_error = np.zeros((2, 6))
        """As measured, less the reference that the measurement answers."""
        self.aim = np.zeros(6)
        """The error that feedback aims for."""
        self._gap, self._gap_rate, self._overshoot = np.zeros((3, 6))
        self._lag = pendulum_lag(robot)
        self._motion = motion
        self._coming: tuple[Motion, float] | None = None
        self._past = deque([(self.pose, self.velocity)] * LONGEST, LONGEST)

    def join(self, clock: float, state: RobotState, delay: int) -> None:
        """At that time of the clock, the reference starts from where a moving body now is."""
        planned, later = self._motion.body_at(clock), self._motion.body_at(clock + TICK)
        self.velocity = np.array([*state.velocity[:2], 0.0, 0.0, 0.0, 0.0])
        measured = np.array([*state.position, *planned[3:5], state.rpy[2]])
        self._gap = measured + delay * TICK * self.velocity - planned
        self._gap[5] = wrap_angle(self._gap[5])
        self._gap_rate, self.pose = self.velocity - (later - planned) / TICK, planned + self._gap
        self._overshoot, self.error = np.zeros((2, 6))
        ages = TICK * np.arange(LONGEST, 0, -1)
        self._past.extend((self.pose - age * self.velocity, self.velocity) for age in ages)

    @property
    def detour(self) -> float:
        """How far the reference's capture point is off the motion's, m."""
        return math.hypot(*(self._gap + self._lag * self._gap_rate)[:2])

    def switch(self, motion: Motion, time: float) -> None:
        """At that time of the clock, the reference passes to a new motion without a jolt."""
        self._coming = motion, time

    def advance(self, clock: float, waiting: bool, elapsed: float) -> None:
        """While the clock is `waiting`, the body coasts to rest at its capture point.

        The pressure then stays within the feet, and the motion can go on from there at any time.
        """
        if self._coming and clock >= self._coming[1]:
            old, self._motion, self._coming = self._motion, self._coming[0], None
            gap, later = (old.body_at(t) - self._motion.body_at(t) for t in (clock - TICK, clock))
            self._gap, self._gap_rate = self._gap + gap, self._gap_rate + (later - gap) / TICK
        before, now, after = (self._motion.body_at(clock + ticks * TICK) for ticks in (-1, 0, 1))
        # This puts the pressure just beyond the gap's capture point, and so within the feet.
        pull = -((1 + _CLOSING) * self._gap_rate + _CLOSING * self._gap / self._lag) / self._lag
        self._gap_rate = self._gap_rate + pull * elapsed
        self._gap = self._gap + self._gap_rate * elapsed
        self._past.append((self.pose, self.velocity))
        rate, bend = (after - before) / (2 * TICK), (after - 2 * now + before) / TICK**2
        speed = rate - self._overshoot / self._lag
        coasting = speed if waiting else speed - rate
        self._overshoot = self._overshoot + coasting * elapsed
        self.pose = now + self._gap + self._overshoot
        self.velocity = speed + self._gap_rate
        self.acceleration = (not waiting) * bend - coasting / self._lag + pull

    def measure(self, state: RobotState, delay: int, elapsed: float) -> None:
        """The state answers the reference of `delay` ticks ago."""
        self.sensed_pose, velocity = self._past[-delay]
        error = np.array([*state.position, *state.rpy]) - self.sensed_pose
        error[5] = wrap_angle(error[5])
        self.error = self.error + (error - self.error) * elapsed / (_SMOOTHING + elapsed)
        (roll, pitch, _), (p, q, r) = state.rpy, state.gyro
        turn = (q * math.sin(roll) + r * math.cos(roll)) / math.cos(pitch)
        rates = p + turn * math.sin(pitch), q * math.cos(roll) - r * math.sin(roll), turn
        self.rate_error = (np.array([*state.velocity, *rates]) - velocity).clip(
            -_MAX_RATE_ERROR, _MAX_RATE_ERROR
        )

    def wanted_acceleration(self, settings: CrawlSettings) -> Array:
        """By a PD law. The servos' own stiffness holds height and heading, and has no delay."""
        level, tilt = settings.position_stiffness, settings.tilt_stiffness
        stiffness = (level, level, 0.0, tilt, tilt, 0.0)
        damping = (
            *(settings.speed_damping, settings.speed_damping, settings.height_damping),
            *(settings.roll_damping, settings.pitch_damping, settings.yaw_damping),
        )
        feedback = stiffness * (self.error - self.aim) + damping * self.rate_error
        feedback[:2] = feedback[:2].clip(-_MAX_PUSH, _MAX_PUSH)
        return np.asarray(self.acceleration - feedback)

    def displacement(self, points: Array, error: Array) -> Array:
        """How far a small error of the pose moves (n, 3) points that are fixed to the body."""
        moved = rpy_matrix(*(self.pose[3:] + error[3:])) @ rpy_matrix(*self.pose[3:]).T
        arms = points - self.pose[:3]
        return np.asarray(error[:3] + arms @ moved.T - arms)
