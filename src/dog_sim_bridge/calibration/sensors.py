"""The IMU's mounting and units, and the foot sensors' zeros and scale."""

import math
from itertools import product
from typing import Any

import numpy as np

from dog_model.errors import RobotError
from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import matrix_rpy, rpy_matrix
from dog_model.robot import Robot
from dog_sim_bridge.calibration.dialogue import Ask, ImuSample, Stand, agree, insist
from dog_sim_bridge.hardware.imu_units import GYRO_UNITS, accelerometer_unit

_LEAST_TILT = 0.2
"""rad."""
_SQUARE = 0.17
"""A mounting this near to right angles is taken to have them, rad. Hands tilt no more truly."""
_RESTING = 0.3
"""The end of a recording, s, in which the robot is held still."""


def find_imu(stand: Stand, ask: Ask) -> dict[str, Any]:
    """Values of `SensorSettings`."""
    ask("Set the body level, and let it rest; Enter.")
    bias, level = _rest(stand.imu())
    if not (unit := accelerometer_unit(strength := float(np.linalg.norm(level)))):
        raise RobotError(
            f"the accelerometer reads {strength:.2f} at rest, which is gravity neither in m/s²"
            " nor in g; publish it with gravity left in"
        )
    up = level / strength
    left, pitch, turned = _tilt(stand, ask, "its nose goes down", up, bias)
    axes = np.array([np.cross(left, up), left, up])
    ask("Set the body level again; Enter.")
    forward, roll, rolled = _tilt(stand, ask, "its right side goes down", up, bias)
    if forward @ axes[0] < 0.7:
        raise RobotError(
            "the two tilts don't fit one frame: a tilt went the wrong way, or the accelerometer's"
            " axes are mirrored; at rest it must read upward"
        )
    gains = turned @ left / pitch, rolled @ forward / roll
    units = [name for name, size in GYRO_UNITS.items() if all(0.6 < g * size < 1.6 for g in gains)]
    if not units:
        raise RobotError(
            f"the gyro read {gains[0]:.2f} and {gains[1]:.2f} times the two tilts, which fits"
            " neither rad/s nor deg/s; its axes must be the accelerometer's"
        )
    return {"imu_rpy": _angles(axes), "accelerometer_unit": unit, "gyro_unit": units[0]}


def find_feet(robot: Robot, stand: Stand, ask: Ask) -> dict[str, Any]:
    """Values of `SensorSettings`."""
    ask("Let all four feet hang free; Enter.")
    zeros = np.array(stand.foot_forces())
    found: dict[str, Any] = {"force_zeros": zeros.round(2).tolist()}
    if agree(ask, "Can it stand on its feet now, for their scale? If so, stand it up first."):
        loads = stand.foot_forces() - zeros
        if loads.min() <= 0.05 * abs(loads.sum()):
            raise RobotError(f"the feet's readings rose by {loads.round(1)}; each must bear weight")
        found["force_scale"] = float(f"{robot.weight / loads.sum():.4g}")
    return found


def _rest(samples: list[ImuSample]) -> tuple[Array, Array]:
    """The mean gyro and acceleration at their end."""
    last = [(s.gyro, s.acceleration) for s in samples if s.time >= samples[-1].time - _RESTING]
    gyro, acceleration = np.mean(last, axis=0)
    return gyro, acceleration


def _tilt(stand: Stand, ask: Ask, way: str, up: Array, bias: Array) -> tuple[Array, float, Array]:
    """The tilt's axis and angle by gravity, and the gyro's integral."""
    while True:
        stand.imu()
        ask(f"Tilt the body by about 30°, so that {way}. Hold it; Enter.")
        samples = stand.imu()
        tilted = _rest(samples)[1]
        axis = np.cross(tilted, up)
        angle = math.atan2(np.linalg.norm(axis), tilted @ up)
        if angle > _LEAST_TILT:
            rates = np.array([sample.gyro for sample in samples[1:]]) - bias
            turned = np.diff([sample.time for sample in samples]) @ rates
            return axis / np.linalg.norm(axis), angle, turned
        insist(ask, f"The IMU tilted by only {math.degrees(angle):.0f}°. Level it. Try again?")


def _angles(turn: Array) -> list[float]:
    quarters = [0.0, math.pi / 2, -math.pi / 2, math.pi]
    square = [(roll, pitch, yaw) for pitch, roll, yaw in product(quarters[:3], quarters, quarters)]
    near = (rpy for rpy in square if np.sum(rpy_matrix(*rpy) * turn) > 1 + 2 * math.cos(_SQUARE))
    return [round(angle, 4) for angle in next(near, matrix_rpy(turn))]
