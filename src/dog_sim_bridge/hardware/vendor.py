"""A vendor's SDK, plugged in as a `Plant` through an entry point."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import entry_points
from typing import Any

from dog_model.errors import InputError, RobotError
from dog_model.plant import Plant
from dog_model.robot import Robot
from dog_model.sensing.sensors import Sensors
from dog_model.state import RobotState
from dog_sense.estimator import Estimator
from dog_sim_bridge.driver_settings import HardwareSettings
from dog_sim_bridge.hardware.link import HardwareLink
from dog_sim_bridge.hardware.senses import Reading
from dog_sim_bridge.postures import Postures

ENTRY_POINTS = "omnidog.plants"
"""Each names a callable that takes the `Robot` and returns a `Plant` or a `HardwarePlant`."""


class VendorLink(HardwareLink):
    """A plant that raises, or gives nonsense, or whose time stands still, counts as stale."""

    def __init__(self, robot: Robot, settings: HardwareSettings) -> None:
        name = settings.plant
        found = entry_points(group=ENTRY_POINTS)
        if name not in found.names:
            choices = ", ".join(sorted(found.names)) or "none"
            raise InputError(f"no plant is named {name!r} in {ENTRY_POINTS}; installed: {choices}")
        self._plant: Plant = found[name].load()(robot)
        self._arm = getattr(self._plant, "arm", None)
        self._go_safe = getattr(self._plant, "go_safe", None)
        self._settings, self._sensors, self._estimator = settings, robot.sensors, Estimator(robot)
        self._seated = Postures.of(robot).seated
        """Where joints without encoders are taken to be at first."""
        self._command: Sequence[float] | None = None
        self._state: RobotState | None = None
        self._arrival = -math.inf
        self._fault = ""

    def read(self, now: float, crawling: bool = False) -> Reading:
        with self._guarded():
            state = _checked(self._plant.read(), self._sensors)
            if self._state is None or state.time != self._state.time:
                limp = None if self._state or self._sensors.encoders else self._seated
                self._state = self._estimator.step(state, self._command or limp)
                self._arrival = now
        fault, self._fault = self._fault, ""
        stale = now - self._arrival > self._settings.state_timeout
        return Reading(self._state, fault or "the plant's state is stale" * stale, stale)

    def write(self, joint_targets: Sequence[float]) -> None:
        self._command = joint_targets
        with self._guarded():
            self._plant.write(joint_targets)

    @property
    def feels_ground(self) -> bool:
        return self._sensors.feet and self._settings.contact_source != "none"

    @property
    def lets_go(self) -> bool:
        return self._go_safe is not None

    def arm(self) -> None:
        try:
            if self._arm:
                self._arm()
        except Exception as error:
            self.go_safe()  # It may have turned some of its servos on.
            raise RobotError(f"the plant won't arm: {error}") from None

    def go_safe(self) -> None:
        if self._go_safe:
            self._command = None
            with self._guarded():
                self._go_safe()

    def close(self) -> None:
        self._plant.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """Whatever the SDK raises, the robot must come to a safe stop."""
        try:
            yield
        except Exception as error:
            self._fault = f"the plant failed: {error}"


def _checked(state: RobotState, sensors: Sensors) -> RobotState:
    """A copy in plain numbers, since an SDK may hand out arrays that it goes on changing."""

    def numbers(values: Sequence[float], count: int, given: bool) -> Any:
        if not given:
            return (math.nan,) * count
        if len(plain := tuple(map(float, values))) != count:
            raise ValueError("its state is incomplete")
        if not math.isfinite(sum(plain)):
            raise ValueError("its state is not finite")
        return plain

    return RobotState(
        numbers([state.time], 1, True)[0],
        position=numbers(state.position, 3, sensors.pose),
        rpy=numbers(state.rpy, 3, sensors.pose),
        velocity=numbers(state.velocity, 3, sensors.pose),
        gyro=numbers(state.gyro, 3, sensors.imu),
        acceleration=numbers(state.acceleration, 3, sensors.imu),
        joints=numbers(state.joints, 12, sensors.encoders),
        contacts=[touch > 0 for touch in numbers(state.contacts, 4, sensors.feet)],
        foot_forces=numbers(state.foot_forces, 4, sensors.feet),
        fix=state.fix,
    )
