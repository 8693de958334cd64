"""Estimates the body's pose from the legs and the IMU, for a robot without motion capture."""

import math
from collections.abc import Sequence

import numpy as np

from dog_model.arrays import Array
from dog_model.description.kinematics import leg_points
from dog_model.robot import Robot
from dog_model.rotations import axis_matrix, matrix_rpy, rpy_matrix
from dog_model.state import GRAVITY, Vector3

_LEVELLING_TIME = 4.0
"""This and the next are time constants, s: of the pull of gravity on roll and pitch."""
_BIAS_TIME = 5.0
_REST_TIME = 0.3
"""After this long with the joints still, s, the gyro reads only its own bias."""
_REST_SPREAD = 0.015
"""rad, over all twelve joints."""
_REST_RATE = 0.1
"""rad/s. Past this, someone is turning the robot by hand."""
_LONGEST_FLIGHT = 0.1
"""With no foot loaded, the body coasts for this long, s. After that it has been lifted."""


class LegOdometry:
    """The gyro turns the body, gravity levels it, and it moves as the loaded feet push it."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._turn: Array | None = None
        self._position, self._step = np.zeros(3), np.zeros(3)
        self._time = 0.0
        self._gyro = self._bias = np.zeros(3)
        self._feet, self._shins = np.zeros((4, 3)), np.zeros((3, 4, 3))
        self._loads = np.zeros(4)
        self._rest_joints: Sequence[float] = [0.0] * 12
        self._rested = self._bias_time = self._flight = 0.0

    def update(
        self,
        time: float,
        joints: Sequence[float],
        gyro: Vector3,
        acceleration: Vector3,
        loads: Sequence[float],
    ) -> tuple[Vector3, Vector3]:
        """Position, m, and roll, pitch and yaw, rad. `loads` are 0 in the air, in any unit."""
        elapsed, self._time = max(0.0, min(time - self._time, 0.1)), time
        if self._turn is None:
            ax, ay, az = acceleration
            self._turn = rpy_matrix(math.atan2(ay, az), math.atan2(-ax, math.hypot(ay, az)), 0.0)
        resting = self._rests(joints, gyro, elapsed)
        self._turn = turn = self._turned(self._turn, gyro, acceleration, elapsed, resting)
        feet, shins = self._feet_and_shins(joints, turn)
        weights = np.minimum(loads, self._loads)
        self._flight = 0.0 if weights.any() else self._flight + elapsed
        if weights.any():
            # A round foot rolls as its shin turns.
            shin_turns = np.cross(self._shins, shins).sum(axis=0) / 2
            roll = self._robot.foot_radius * np.cross(shin_turns, (0, 0, 1))
            self._step = weights @ (self._feet - feet + roll) / weights.sum()
        if self._flight <= _LONGEST_FLIGHT:
            self._position += self._step
        self._position[2] = self._robot.foot_radius - feet[:, 2].min()
        self._feet, self._shins, self._loads = feet, shins, np.array(loads)
        x, y, z = self._position.tolist()
        return (x, y, z), matrix_rpy(turn)

    def _feet_and_shins(self, joints: Sequence[float], turn: Array) -> tuple[Array, Array]:
        """In odom's axes: the feet from the body's origin, m, and three axes of each shin."""
        points = [
            leg_points(leg, (joints[3 * i], joints[3 * i + 1], joints[3 * i + 2]))
            for i, leg in enumerate(self._robot.legs)
        ]
        hips, knees, feet = np.swapaxes(points, 0, 1) @ turn.T
        along, across = knees - feet, np.cross(knees - feet, hips - knees)
        axes = np.array([along, across, np.cross(along, across)])
        return feet, axes / np.maximum(np.linalg.norm(axes, axis=2, keepdims=True), 1e-12)

    def _rests(self, joints: Sequence[float], gyro: Vector3, elapsed: float) -> bool:
        self._rested += elapsed
        if math.dist(joints, self._rest_joints) > _REST_SPREAD or math.hypot(*gyro) > _REST_RATE:
            self._rest_joints, self._rested = joints, 0.0
        if self._rested < _REST_TIME or not elapsed:
            return False
        self._bias_time = min(self._bias_time + elapsed, _BIAS_TIME)
        self._bias = self._bias + elapsed / self._bias_time * (gyro - self._bias)
        return True

    def _turned(
        self,
        turn: Array,
        gyro: Vector3,
        acceleration: Vector3,
        elapsed: float,
        resting: bool,
    ) -> Array:
        before, self._gyro = self._gyro, np.zeros(3) if resting else gyro - self._bias
        levelling = np.cross(acceleration, turn[2]) / (GRAVITY * _LEVELLING_TIME)
        x, y, z = ((before + self._gyro) / 2 + levelling) * elapsed
        angle = math.hypot(x, y, z)
        return turn @ axis_matrix(np.array([x, y, z]) / angle, angle) if angle else turn
