"""Puts a physical robot's separate sensors together into one state, and says which are stale."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from dog_model.allowance import Allowance
from dog_model.errors import InputError
from dog_model.robot import Robot
from dog_model.state import LEGS, ZERO, RobotState, Vector3
from dog_sim_bridge.driver_settings import HardwareSettings, SensorSettings
from dog_sim_bridge.estimation import ContactSwitch, VelocityFilter
from dog_sim_bridge.hardware.feet import FootMonitor
from dog_sim_bridge.hardware.odometry import LegOdometry
from dog_sim_bridge.hardware.streams import RobotClock, Stream
from dog_sim_bridge.monitors.tilt import is_planar

_FROZEN_POSE = 0.05
"""The joints have moved this far, rad, while the pose stayed the same to the last digit."""
_FOOT_TIMEOUT = 0.2
"""s."""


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
        self._odometry = LegOdometry(robot)
        self._planar = True
        """No pose so far has had a tilt, so the IMU gives that, and the legs the height."""
        self._foot_timeout = max(_FOOT_TIMEOUT, settings.state_timeout)
        self._silent_feet: list[int] = []
        self._switch = ContactSwitch(sensors.press * robot.weight, sensors.release * robot.weight)
        self._clock = RobotClock(settings.state_timeout)
        self._velocity, self._foot_monitor = VelocityFilter(), FootMonitor(robot)
        self._last_pose: tuple[Vector3, Vector3] | None = None
        self._joints_at_pose: Sequence[float] = ()
        self._pose_seen = -math.inf

    @property
    def feels_ground(self) -> bool:
        return self._settings.contact_source != "none" and not self._silent_feet

    def read(self, now: float, crawling: bool = False) -> Reading | None:
        """Call every tick of the steady clock, s. None if no tick has passed for the robot."""
        if self.joints.value is None:
            return Reading(None, "no joint states have arrived", blind=True)
        if self._settings.contact_source != "none":
            # Against the joints' arrival, so that a dead link is not blamed on the feet.
            heard = self.joints.arrival - self._foot_timeout
            self._silent_feet = [leg for leg, foot in enumerate(self.feet) if foot.arrival < heard]
        blind = now - self.joints.arrival > self._settings.state_timeout
        missing = "the joint states are stale" if blind else self._failed_sensor(now)
        if not (self._clock.tick(self.joints.stamp) or missing):
            return None
        return Reading(self._state(self._clock.time, self.joints.value, crawling), missing, blind)

    def warnings(self) -> list[str]:
        return self._foot_faults() + ["the IMU is silent"] * (self.imu.value is None)

    def restricted(self, allowance: Allowance) -> Allowance:
        """Less what these sensors rule out."""
        feet = "; ".join(self._foot_faults())
        planar = "its pose has no height or tilt" * (self._planar and self.pose.value is not None)
        return replace(
            allowance,
            no_crawl=allowance.no_crawl or planar or feet,
            no_learning=allowance.no_learning or feet,
        )

    def _foot_faults(self) -> list[str]:
        if self._settings.contact_source == "none":
            return []
        stuck = [leg for leg in self._foot_monitor.stuck if leg not in self._silent_feet]
        faults = [f"the {LEGS[leg]} foot's sensor is stuck" for leg in stuck]
        faults += [f"the {LEGS[leg]} foot's sensor is silent" for leg in self._silent_feet]
        if swapped := ", ".join(LEGS[leg] for leg in self._foot_monitor.swapped):
            faults.append(f"the foot sensors {swapped} are swapped or inverted; check topics.feet")
        return faults

    def _failed_sensor(self, now: float) -> str:
        settings, on_legs = self._settings, self._settings.pose_source == "legs"
        # With a whole pose from outside, a robot that has no IMU at all can walk.
        if on_legs and self.imu.value is None:
            return "no IMU sample has arrived"
        if self.imu.value is not None and now - self.imu.arrival > settings.state_timeout:
            return "the IMU is stale"
        if on_legs:  # The odometry does without one stuck foot.
            monitor = self._foot_monitor
            lost = self._silent_feet or monitor.swapped or len(monitor.stuck) > 1
            return "; ".join(self._foot_faults()) if lost else ""
        if self.pose.value is None:
            return "no pose has arrived"
        joints = self.joints.value or ()
        if self.pose.value != self._last_pose:
            self._last_pose, self._joints_at_pose = self.pose.value, joints
        # Some trackers repeat the last pose when they lose the markers.
        if math.dist(joints, self._joints_at_pose) < _FROZEN_POSE:
            self._pose_seen = self.pose.arrival
        if now - self.pose.arrival > settings.pose_timeout:
            return "the pose is stale"
        frozen = now - self._pose_seen > settings.pose_timeout
        return "the pose never changes, though the legs move" if frozen else ""

    def _state(self, time: float, joints: Sequence[float], crawling: bool) -> RobotState:
        gyro, acceleration = self.imu.value or (ZERO, ZERO)
        forces = [foot.value or 0.0 for foot in self.feet]
        contacts = self._switch.update(forces)
        self._foot_monitor.update(joints, contacts, crawling)
        position, rpy = self.pose.value or (ZERO, ZERO)
        self._planar &= is_planar(rpy)
        if self._planar and self.imu.value:
            stuck = self._foot_monitor.stuck
            loads = [forces[leg] * (contacts[leg] and leg not in stuck) for leg in range(4)]
            place, angles = self._odometry.update(time, joints, gyro, acceleration, loads)
            if self._settings.pose_source == "legs":
                position, rpy = place, angles
            else:
                position, rpy = (*position[:2], place[2]), (*angles[:2], rpy[2])
        velocity = self._velocity.update(time, position)
        return RobotState(
            time, position, rpy, velocity, gyro, acceleration, joints, contacts, forces
        )
