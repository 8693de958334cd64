"""The square of floor within which a robot adapts."""

import math

import numpy as np
from numpy.typing import NDArray

from dog_model.geometry.arrays import Array
from dog_model.robot import Robot
from dog_model.state import BodyVelocity, Pose2D, RobotState, rotate

SIDE = 1.5
"""m at size 1."""

_BRAKING_TIME = 0.3
"""At size 1, s: a robot that stops now travels as far as it would in this time."""


class FloorArea:
    """It is centred on the robot's first pose and turned with it. The whole body stays inside."""

    def __init__(self, robot: Robot, center: Pose2D) -> None:
        self._center = center
        self._braking_time = _BRAKING_TIME * math.sqrt(robot.size)
        self._room = SIDE * robot.size / 2 - 1.45 * robot.stance_radius

    def must_turn_back(self, state: RobotState) -> bool:
        x, y, _ = self._local(state.pose)
        vx, vy = rotate(state.velocity[0], state.velocity[1], -self._center.yaw)
        return max(abs(x + vx * self._braking_time), abs(y + vy * self._braking_time)) > self._room

    def way_back(self, pose: Pose2D, within: float) -> tuple[float, float] | None:
        """The direction to the centre in the body's frame; None inside that share of the room."""
        x, y, yaw = self._local(pose)
        distance = math.hypot(x, y)
        return (
            rotate(-x / distance, -y / distance, -yaw) if distance > within * self._room else None
        )

    def fits(
        self,
        pose: Pose2D,
        velocity: BodyVelocity,
        manoeuvres: Array,
        ramp_times: Array,
        hold_time: float,
    ) -> NDArray[np.bool_]:
        """Which manoeuvres the robot can ramp to, hold, and brake from, with room to spare."""
        x, y, yaw = self._local(pose)
        steps = ((ramp_times + hold_time + self._braking_time) / 30)[:, None]
        reached = np.minimum(
            (np.arange(30) + 0.5) * steps / np.maximum(ramp_times, 1e-6)[:, None], 1
        )
        vx, vy, turn = (
            v + reached * (m[:, None] - v) for v, m in zip(velocity, manoeuvres.T, strict=True)
        )
        heading = yaw + (np.cumsum(turn, axis=1) - turn / 2) * steps
        place = complex(x, y) + np.cumsum((vx + 1j * vy) * np.exp(1j * heading), axis=1) * steps
        return np.asarray(
            np.maximum(abs(place.real), abs(place.imag)).max(axis=1) < 0.92 * self._room
        )

    def _local(self, pose: Pose2D) -> Pose2D:
        center = self._center
        return Pose2D(
            *rotate(pose.x - center.x, pose.y - center.y, -center.yaw), pose.yaw - center.yaw
        )
