"""How the hardware's joints and sensors are mounted, as against the URDF."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from dog_model.errors import InputError
from dog_model.geometry.rotations import matrix_rpy, rpy_matrix
from dog_model.robot import Robot
from dog_model.state import Vector3
from dog_sim_bridge.driver_settings import JointSettings, LinkName, SensorSettings
from dog_sim_bridge.hardware.go2.messages import JOINT_MOTORS
from dog_sim_bridge.hardware.imu_units import ACCELEROMETER_UNITS, GYRO_UNITS

UNCALIBRATED = "the servos' signs and zeros are not known; run omnidog calibrate"

_BUS_NAMES = tuple(f"servo_{servo}" for servo in range(1, 13))
_USUAL_NAMES = {"go2": JOINT_MOTORS, "feetech": _BUS_NAMES, "dynamixel": _BUS_NAMES}


class JointMap:
    """hardware angle = sign * URDF angle + offset."""

    def __init__(self, robot: Robot, settings: JointSettings, link: LinkName = "topics") -> None:
        self.names = settings.names or list(_USUAL_NAMES.get(link, robot.joint_names))
        """The hardware's, in the order of `Robot.joint_names`."""
        self.uncalibrated = not settings.offsets and self.names != list(robot.joint_names)
        """Its servos have names of their own, and nothing is said of their zeros."""
        self.command_names = settings.command_order or self.names
        self._signs = _sized(settings.signs or [1.0] * 12, 12, "joints.signs")
        self._offsets = _sized(settings.offsets, 12, "joints.offsets")
        if not len(self.names) == len(set(self.names)) == 12:
            raise InputError("hardware_driver.joints.names needs 12 different names")
        if any(abs(sign) != 1 for sign in self._signs):
            raise InputError("hardware_driver.joints.signs are each 1 or -1")
        if sorted(self.command_names) != sorted(self.names):
            raise InputError(
                "hardware_driver.joints.command_order must hold each of these once: "
                + ", ".join(self.names)
            )
        self._command_places = list(map(self.names.index, self.command_names))

    def from_hardware(self, angles: Sequence[float]) -> list[float]:
        """Of the angles of `names`, rad."""
        terms = zip(angles, self._signs, self._offsets, strict=True)
        return [sign * (angle - offset) for angle, sign, offset in terms]

    def to_servos(self, joints: Sequence[float]) -> list[float]:
        """In the order of `names`, rad."""
        terms = zip(joints, self._signs, self._offsets, strict=True)
        return [sign * joint + offset for joint, sign, offset in terms]

    def to_hardware(self, joints: Sequence[float]) -> list[float]:
        """In the order of `command_names`, rad."""
        angles = self.to_servos(joints)
        return [angles[place] for place in self._command_places]


class Mounts:
    """Takes each sensor's reading to the body's frame and to SI units."""

    def __init__(self, settings: SensorSettings) -> None:
        self._marker_turn = rpy_matrix(*_angles(settings.marker_rpy, "sensors.marker_rpy"))
        self._marker_place = np.array(
            _sized(settings.marker_position, 3, "sensors.marker_position")
        )
        imu_turn = rpy_matrix(*_angles(settings.imu_rpy, "sensors.imu_rpy"))
        self._from_gyro = imu_turn * GYRO_UNITS[settings.gyro_unit]
        self._from_accelerometer = imu_turn * ACCELEROMETER_UNITS[settings.accelerometer_unit]
        self.knows_force_zeros = bool(settings.force_zeros)
        self._force_zeros = _sized(settings.force_zeros, 4, "sensors.force_zeros")
        self._force_scale = settings.force_scale

    def body_pose(self, position: Vector3, rpy: Vector3) -> tuple[Vector3, Vector3]:
        """From the tracked frame's pose."""
        turn = rpy_matrix(*rpy) @ self._marker_turn.T
        x, y, z = (position - turn @ self._marker_place).tolist()
        return (x, y, z), matrix_rpy(turn)

    def imu(self, gyro: ArrayLike, acceleration: ArrayLike) -> tuple[Vector3, Vector3]:
        p, q, r = self._from_gyro.dot(gyro).tolist()
        x, y, z = self._from_accelerometer.dot(acceleration).tolist()
        return (p, q, r), (x, y, z)

    def force(self, leg: int, reading: float) -> float:
        """N."""
        return self._force_scale * (reading - self._force_zeros[leg])


def _sized(values: list[float], count: int, name: str) -> list[float]:
    if values and len(values) != count:
        raise InputError(f"hardware_driver.{name} needs {count} numbers, not {len(values)}")
    return values or [0.0] * count


def _angles(values: list[float], name: str) -> list[float]:
    if any(abs(value) > 6.3 for value in values):
        raise InputError(f"hardware_driver.{name} is in radians, and these look like degrees")
    return _sized(values, 3, name)
