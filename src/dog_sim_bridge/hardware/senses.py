"""Puts a physical robot's separate sensors together into one state, and says which are stale."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from dog_model.errors import InputError
from dog_model.robot import Robot
from dog_model.state import LEGS, ZERO, RobotState, Vector3
from dog_sim_bridge.driver_settings import HardwareSettings, SensorSettings
from dog_sim_bridge.estimation import ContactSwitch, VelocityFilter
from dog_sim_bridge.hardware.feet import StuckFeet
from dog_sim_bridge.hardware.odometry import LegOdometry
from dog_sim_bridge.hardware.streams import RobotClock, Stream

_FROZEN_POSE = 0.05
"""The joints have moved this far, rad, while the pose stayed the same to the last digit."""


class Reading(NamedTuple):
    state: RobotState | None
    """None until every sensor has spoken."""
    missing: str = ""
    """Which sensor is stale."""
    blind: bool = False
    """The joints are."""


class Senses:
    """Its streams hold values in the body's frame and in SI units."""

    def __init__(self, robot: Robot, settings: HardwareSettings, sensors: SensorSettings) -> None:
        if sensors.release > sensors.press:
            raise InputError("hardware_driver.sensors.release must not be above press")
        if (settings.pose_source, settings.contact_source) == ("legs", "none"):
            raise InputError("hardware_driver.pose_source legs needs foot contacts")
        self.joints: Stream[Sequence[float]] = Stream()
        self.imu: Stream[tuple[Vector3, Vector3]] = Stream()
        """The gyro, then the accelerometer."""
        self.pose: Stream[tuple[Vector3, Vector3]] = Stream()
        """The position, then roll, pitch and yaw."""
        self.feet: list[Stream[float]] = [Stream() for _ in LEGS]
        self._settings = settings
        self._odometry = LegOdometry(robot) if settings.pose_source == "legs" else None
        self._switch = ContactSwitch(sensors.press * robot.weight, sensors.release * robot.weight)
        self._clock = RobotClock(settings.state_timeout)
        self._velocity, self._stuck_feet = VelocityFilter(), StuckFeet()
        self._last_pose: tuple[Vector3, Vector3] | None = None
        self._joints_at_pose: Sequence[float] = ()
        self._pose_seen = -math.inf

    def read(self, now: float) -> Reading | None:
        """Call every tick of the steady clock, s. None if no tick has passed for the robot."""
        blind = now - self.joints.arrival > self._settings.state_timeout
        missing = "the joint states are stale" if blind else self._stale_sensor(now)
        if self.joints.value is None:
            return Reading(None, "no joint states have arrived", blind=True)
        if not (self._clock.tick(self.joints.stamp) or missing):
            return None
        return Reading(self._state(self._clock.time, self.joints.value), missing, blind)

    def warnings(self) -> list[str]:
        found = [f"the {LEGS[leg]} foot's sensor is stuck" for leg in self._stuck_feet.stuck]
        if self._settings.contact_source != "none":
            silent = (leg for leg, foot in zip(LEGS, self.feet, strict=True) if foot.value is None)
            found += [f"the {leg} foot's sensor is silent" for leg in silent]
        if self.imu.value is None:
            found.append("the IMU is silent")
        return found

    def _stale_sensor(self, now: float) -> str:
        settings = self._settings
        # With a pose from outside, a robot that has no IMU at all can walk.
        needs_imu = self._odometry is not None or self.imu.value is not None
        if needs_imu and now - self.imu.arrival > settings.state_timeout:
            return "the IMU is stale"
        if self._odometry:
            heard = all(foot.value is not None for foot in self.feet)
            return "" if heard else "a foot's sensor is silent"
        joints = self.joints.value or ()
        if self.pose.value != self._last_pose or not self._joints_at_pose:
            self._last_pose, self._joints_at_pose = self.pose.value, joints
        # Some trackers repeat the last pose when they lose the markers.
        if math.dist(joints, self._joints_at_pose) < _FROZEN_POSE:
            self._pose_seen = self.pose.arrival
        return "the pose is stale" if now - self._pose_seen > settings.pose_timeout else ""

    def _state(self, time: float, joints: Sequence[float]) -> RobotState:
        gyro, acceleration = self.imu.value or (ZERO, ZERO)
        forces = [foot.value or 0.0 for foot in self.feet]
        contacts = self._switch.update(forces)
        self._stuck_feet.update(contacts)
        position, rpy = self.pose.value or (ZERO, ZERO)
        if self._odometry and self.imu.value:
            stuck = self._stuck_feet.stuck
            loads = [forces[leg] * (contacts[leg] and leg not in stuck) for leg in range(4)]
            position, rpy = self._odometry.update(time, joints, gyro, acceleration, loads)
        velocity = self._velocity.update(time, position)
        return RobotState(
            time, position, rpy, velocity, gyro, acceleration, joints, contacts, forces
        )
