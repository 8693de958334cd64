"""Puts a physical robot's separate sensors together into one estimate, and says which are stale."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from dog_model.allowance import Allowance
from dog_model.errors import InputError
from dog_model.robot import Robot
from dog_model.state import LEGS, UNKNOWN, ZERO, Fix, RobotState, Vector3
from dog_sense.estimator import Estimator
from dog_sim_bridge.driver_settings import HardwareSettings, SensorSettings
from dog_sim_bridge.estimation import ContactSwitch
from dog_sim_bridge.hardware.feet import FootMonitor
from dog_sim_bridge.hardware.imu_stream import ImuStream
from dog_sim_bridge.hardware.streams import RobotClock, Stream
from dog_sim_bridge.monitors.tilt import is_planar
from dog_sim_bridge.postures import Postures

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
    """Its streams hold values in the body's frame and in SI units. Feed those of `sensors`."""

    def __init__(self, robot: Robot, settings: HardwareSettings, sensors: SensorSettings) -> None:
        if sensors.release > sensors.press:
            raise InputError("hardware_driver.sensors.release must not be above press")
        self._robot = robot = settings.sensed(robot)
        self.sensors = robot.sensors
        self.joints: Stream[Sequence[float]] = Stream()
        self.imu = ImuStream()
        self.pose: Stream[tuple[Vector3, Vector3]] = Stream()
        """The position, then roll, pitch and yaw."""
        self.pose_deviations: Sequence[float] | None = None
        """Those of a localiser's newest pose, if it gives any, as in `Fix`."""
        self.epoch = 0.0
        """The stamps' clock less the steady one, s, for a robot that has no stamps of its own."""
        self.feet: list[Stream[float]] = [Stream() for _ in LEGS]
        self._settings = settings
        self._has_feet = self.sensors.feet and settings.contact_source != "none"
        self._estimator = Estimator(robot)
        self._filter: Estimator | None = None
        self.command: Sequence[float] | None = None
        """The last that went to the servos, rad; None while they are let go."""
        self._seated = Postures.of(robot).seated
        """Where joints without encoders are taken to be at first."""
        self._fix_arrival = self._fix_time = -math.inf
        self._planar = True
        """No pose so far has had a tilt, so the IMU gives that, and the legs the height."""
        self._foot_timeout = max(_FOOT_TIMEOUT, settings.state_timeout)
        self._silent_feet: list[int] = []
        self._switch = ContactSwitch(sensors.press * robot.weight, sensors.release * robot.weight)
        self._clock = RobotClock(settings.state_timeout)
        self._foot_monitor = FootMonitor(robot)
        self._let_go = False
        self._last_pose: tuple[Vector3, Vector3] | None = None
        self._joints_at_pose: Sequence[float] = ()
        self._pose_seen = -math.inf

    @property
    def feels_ground(self) -> bool:
        return self._has_feet and not self._silent_feet

    def commanded(self, joint_targets: Sequence[float] | None) -> None:
        """Call with each command that goes to the servos, rad; with None once they are let go."""
        if joint_targets is None:
            self._foot_monitor = FootMonitor(self._robot)
        self.command, self._let_go = joint_targets, joint_targets is None

    def read(self, now: float, crawling: bool = False) -> Reading | None:
        """Call every tick of the steady clock, s. None if no tick has passed for the robot."""
        if not self.sensors.encoders:
            return self._read_without_joints(now)
        if self.joints.value is None:
            return Reading(None, "no joint states have arrived", blind=True)
        if self._has_feet:
            # Against the joints' arrival, so that a dead link is not blamed on the feet.
            heard = self.joints.arrival - self._foot_timeout
            self._silent_feet = [leg for leg, foot in enumerate(self.feet) if foot.arrival < heard]
        blind = now - self.joints.arrival > self._settings.state_timeout
        missing = "the joint states are stale" if blind else self._failed_sensor(now)
        if not (self._clock.tick(self.joints.stamp) or missing):
            return None
        return Reading(self._estimate(self._clock.time, crawling), missing, blind)

    def warnings(self) -> list[str]:
        silent = self.sensors.imu and self.imu.value is None
        fault = self.sensors.localiser and self._estimator.localiser_fault
        return self._foot_faults() + ["the IMU is silent"] * silent + ([fault] if fault else [])

    def restricted(self, allowance: Allowance) -> Allowance:
        """Less what these sensors rule out."""
        feet = "; ".join(self._foot_faults())
        flat = self.sensors.pose and self._planar and self.pose.value is not None
        planar = "its pose has no height or tilt" * flat
        return replace(
            allowance,
            no_crawl=allowance.no_crawl or planar or feet,
            no_learning=allowance.no_learning or feet,
        )

    def _read_without_joints(self, now: float) -> Reading | None:
        missing = self._failed_sensor(now)
        if self.sensors.imu and self.imu.value is None:
            return Reading(None, missing)
        stamp = self.imu.stamp if self.sensors.imu else 0.0
        if not (self._clock.tick(stamp or self.epoch + now) or missing):
            return None
        return Reading(self._estimate(self._clock.time, False), missing)

    def _foot_faults(self) -> list[str]:
        if not self._has_feet:
            return []
        stuck = [leg for leg in self._foot_monitor.stuck if leg not in self._silent_feet]
        faults = [f"the {LEGS[leg]} foot's sensor is stuck" for leg in stuck]
        faults += [f"the {LEGS[leg]} foot's sensor is silent" for leg in self._silent_feet]
        if swapped := ", ".join(LEGS[leg] for leg in self._foot_monitor.swapped):
            faults.append(f"the foot sensors {swapped} are swapped or inverted; check topics.feet")
        return faults

    def _failed_sensor(self, now: float) -> str:
        sensors = self.sensors
        # With a whole pose from outside, a robot that has no IMU at all can walk.
        if sensors.imu and not sensors.pose and self.imu.value is None:
            return "no IMU sample has arrived"
        if self.imu.value is not None and now - self.imu.arrival > self._settings.state_timeout:
            return "the IMU is stale"
        if sensors.pose:
            return self._failed_pose(now)
        if sensors.localiser and self.pose.value is None:
            return "no pose has arrived from the localiser"
        monitor = self._foot_monitor  # The estimator does without one stuck foot.
        lost = self._silent_feet or monitor.swapped or len(monitor.stuck) > 1
        return "; ".join(self._foot_faults()) if lost else ""

    def _failed_pose(self, now: float) -> str:
        if self.pose.value is None:
            return "no pose has arrived"
        joints, timeout = self.joints.value or (), self._settings.pose_timeout
        if self.pose.value != self._last_pose:
            self._last_pose, self._joints_at_pose = self.pose.value, joints
        # Some trackers repeat the last pose when they lose the markers.
        if math.dist(joints, self._joints_at_pose) < _FROZEN_POSE:
            self._pose_seen = self.pose.arrival
        if now - self.pose.arrival > timeout:
            return "the pose is stale"
        frozen = now - self._pose_seen > timeout
        return "the pose never changes, though the legs move" if frozen else ""

    def _estimate(self, time: float, crawling: bool) -> RobotState | None:
        gyro, acceleration = self.imu.value or (ZERO, ZERO)
        joints, forces = self.joints.value or (), [foot.value or 0.0 for foot in self.feet]
        contacts = self._switch.update(forces)
        if self._has_feet and not self._let_go:  # Limp legs that are handled take no steps.
            self._foot_monitor.update(joints, contacts, crawling)
        position, rpy = self.pose.value or (ZERO, ZERO)
        self._planar &= is_planar(rpy)
        raw = RobotState(time, position, rpy, UNKNOWN, gyro, acceleration, joints, contacts, forces)
        if self.sensors.pose and not (self._planar and self.pose.value and self.imu.value):
            return self._estimator.step(raw)
        if self.sensors.imu and not self.imu.value:
            return None
        if self.sensors.pose:  # A pose without a tilt is no more than a localiser's.
            name = "onboard" if self._has_feet else "encoders"
            self._filter = self._filter or Estimator(self._robot.with_sensors(name, True))
        estimator = self._filter or self._estimator
        stuck = self._foot_monitor.stuck
        raw.foot_forces = [0.0 if leg in stuck else force for leg, force in enumerate(forces)]
        raw.fix = self._fix(time)
        elapsed = time - estimator.state.time if estimator.state else math.inf
        raw.gyro, raw.acceleration = self.imu.mean(elapsed) or (ZERO, ZERO)
        limp = None if estimator.state or self.sensors.encoders else self._seated
        return estimator.step(raw, self.command or limp)

    def _fix(self, time: float) -> Fix | None:
        """One without a stamp is taken to be of the tick in which it came."""
        if self.pose.value is None:
            return None
        if self.pose.arrival != self._fix_arrival:
            self._fix_arrival, self._fix_time = self.pose.arrival, self.pose.stamp or time
        position, rpy = self.pose.value
        return Fix(self._fix_time, position, rpy, is_planar(rpy), self.pose_deviations)
