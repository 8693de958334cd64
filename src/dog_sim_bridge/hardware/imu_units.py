"""Tells, from a robot at rest, an IMU whose unit is not the one that the settings name."""

import math
from collections import deque
from statistics import median

from dog_model.sensing.sensors import Sensors
from dog_model.state import GRAVITY, Vector3

ACCELEROMETER_UNITS = {"m/s2": 1.0, "g": GRAVITY}
GYRO_UNITS = {"rad/s": 1.0, "deg/s": math.pi / 180}
"""Each in SI units."""

_TOLERANCE = 0.15
"""Of gravity."""
_MOST_RATE = 0.1
"""rad/s. A gyro's bias and noise are well below this, but in deg/s they seldom are."""
_SAMPLES = 25


def accelerometer_unit(strength: float) -> str:
    """The unit in which `strength` is gravity; empty if there is none."""
    errors = {name: strength * size / GRAVITY - 1 for name, size in ACCELEROMETER_UNITS.items()}
    return next((name for name, error in errors.items() if abs(error) < _TOLERANCE), "")


def accelerometer_fault(strength: float) -> str:
    """Of what it reads at rest, taken for m/s². Empty if that is gravity."""
    if (unit := accelerometer_unit(strength)) == "m/s2":
        return ""
    setting = "hardware_driver.sensors.accelerometer_unit"
    advice = f"it is in g, so set {setting}" if unit else f"leave gravity in, and check {setting}"
    return f"the IMU's accelerometer reads {strength:.2f} at rest, not {GRAVITY} m/s²; {advice}"


def gyro_fault(rate: float) -> str:
    """Of what it reads at rest, taken for rad/s."""
    return (
        f"the IMU's gyro reads {rate:.2f} rad/s at rest; keep the robot still, take out the gyro's"
        " bias, or if it is in deg/s, set hardware_driver.sensors.gyro_unit"
    ) * (rate > _MOST_RATE)


class ImuAtRest:
    def __init__(self, sensors: Sensors) -> None:
        self._sensors = sensors
        self._rates: deque[float] = deque(maxlen=_SAMPLES)
        self._strengths: deque[float] = deque(maxlen=_SAMPLES)

    def put(self, gyro: Vector3, acceleration: Vector3) -> None:
        """In what the settings take for SI units."""
        absent = self._sensors.pose and not any(acceleration)  # A whole pose needs no IMU.
        if self._sensors.imu and not absent:
            self._rates.append(math.hypot(*gyro))
            self._strengths.append(math.hypot(*acceleration))

    @property
    def objection(self) -> str:
        """Empty if the readings are those of a resting robot, or if there are none."""
        if not self._rates:
            return ""
        return accelerometer_fault(median(self._strengths)) or gyro_fault(median(self._rates))
