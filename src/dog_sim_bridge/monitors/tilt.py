"""Tells a fall from the pose and from the IMU, since a 2-D localiser's pose is always level."""

import math

from dog_model.state import FALL_TILT, GRAVITY, TICK, ZERO, RobotState, Vector3

_LEVELLING_TIME = 0.5
"""The time constant with which the accelerometer corrects the gyro, s."""
_PLANAR = 1e-6
"""No measured roll and pitch are both this near zero, rad."""


def is_planar(rpy: Vector3) -> bool:
    return abs(rpy[0]) < _PLANAR and abs(rpy[1]) < _PLANAR


class TiltMonitor:
    def __init__(self) -> None:
        self.toppled = False
        self._up = ZERO
        """Gravity's reaction in the body's frame, m/s²."""
        self._state: RobotState | None = None

    @property
    def objection(self) -> str:
        """Why the robot must not stand up; empty if it may."""
        if self._state and self._state.toppled:
            return "the robot lies on its side or back; set it upright first"
        if self.toppled:
            return (
                "by its IMU, the robot lies on its side or back; set it upright first, or correct"
                " sensors.imu_rpy"
            )
        if self._state and is_planar(self._state.rpy) and not self._feels_gravity:
            return "nothing would tell of a fall: the pose has no tilt, and no IMU reads gravity"
        return ""

    def update(self, state: RobotState) -> None:
        """Call once a tick."""
        (p, q, r), (ax, ay, az), (x, y, z) = state.gyro, state.acceleration, self._up
        if math.isfinite(p + q + r + ax + ay + az):
            share = 1.0 if self._up == ZERO else TICK / _LEVELLING_TIME
            self._up = x, y, z = (
                x + TICK * (r * y - q * z) + share * (ax - x),
                y + TICK * (p * z - r * x) + share * (ay - y),
                z + TICK * (q * x - p * y) + share * (az - z),
            )
        tilt = max(abs(math.atan2(y, z)), abs(math.atan2(x, math.hypot(y, z))))
        self._state = state
        self.toppled = state.toppled or (tilt > FALL_TILT and self._feels_gravity)

    @property
    def _feels_gravity(self) -> bool:
        return math.hypot(*self._up) > GRAVITY / 3
