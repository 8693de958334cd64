"""A quadruped: its mechanism, its servos and its sensors."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from dog_model.description.loading import load_mechanism
from dog_model.description.mechanism import Mechanism
from dog_model.errors import InputError
from dog_model.sensing.sensors import SENSORS, NoiseSettings, Sensors, sensors_named
from dog_model.servos.actuator import Actuator, ActuatorSettings, ServoFit, actuator_named
from dog_model.servos.choice import likely_actuator
from dog_model.state import TICK

LITTLEDOG = Path(__file__).parent / "robots" / "littledog.urdf"

_TORQUE_PER_LOAD, _MOST_TORQUE_PER_LOAD = 0.35, 1.5
"""A servo's torque over weight times leg length: where the file gives none, and at most."""
_UNIT_JOINT_SPEED, _MOST_UNIT_JOINT_SPEED = 16.0, 60.0
"""A servo's speed at size 1, rad/s, likewise. Larger figures, such as 1000, are placeholders."""


@dataclass(frozen=True, eq=False)
class Robot(Mechanism):
    """It never changes: `with_actuator`, `with_sensors` and `fitted` give variants of it."""

    file: Path | None
    """None for the built-in LittleDog."""
    given_actuator: Actuator | None = None
    sensors: Sensors = SENSORS["mocap"]

    @cached_property
    def actuator(self) -> Actuator:
        """The one given, or else the likeliest for its mass and limits."""
        credible = [j.velocity for j in self.joints if j.velocity <= self._most_joint_speed]
        return self.given_actuator or likely_actuator(
            self.fingerprint,
            self.mass,
            self.weight * self.leg_length,
            self.leg_length,
            min(credible, default=0.0),
        )

    def with_actuator(
        self, actuator: str | Actuator | None, figures: Mapping[str, float | None] | None = None
    ) -> "Robot":
        """On other servos; None keeps its own. Servos too weak to stand on are refused."""
        kind = actuator_named(actuator) if actuator and isinstance(actuator, str) else actuator
        changed = (kind or self.actuator).changed(ActuatorSettings.sized(1.0, figures))
        robot = replace(self, given_actuator=changed)
        loads = np.abs(robot.standing_torques)
        weakest = int(np.argmax(loads - robot.joint_efforts))
        if (lack := loads[weakest] - robot.joint_efforts[weakest]) > 0:
            raise InputError(
                f"{self.name} is too weak to stand on {changed.name} servos:"
                f" {self.joint_names[weakest]} needs {loads[weakest]:.3g} N m, and lacks {lack:.3g}"
            )
        return robot

    def with_sensors(
        self,
        name: str | None,
        localiser: bool | None = None,
        noise: Mapping[str, float] | None = None,
    ) -> "Robot":
        """With other sensors, a localiser or none, and `NoiseSettings`. None keeps its own."""
        own = self.sensors
        sensors = replace(
            sensors_named(name or own.name),
            localiser=own.localiser if localiser is None else localiser,
            noise={**own.noise, **(noise or {})},
        )
        NoiseSettings.sized(self.size, sensors.noise)
        if sensors.pose and sensors.localiser:
            raise InputError(
                "mocap gives the pose itself, and takes no localiser; choose other sensors,"
                " such as onboard"
            )
        return replace(self, sensors=sensors)

    def fitted(self, fit: ServoFit | None) -> "Robot":
        """With the figures that `adapt` has found for its servos."""
        return replace(self, given_actuator=fit.laid_over(self.actuator)) if fit else self

    @cached_property
    def joint_speeds(self) -> tuple[float, ...]:
        """Each servo's top speed, rad/s: the URDF's, or less where damping takes all its torque."""
        damping = 0.0 if self.actuator.ideal else self.actuator.damping
        return tuple(
            min(speed, effort / damping) if damping else speed
            for speed, effort in zip(self.rated_speeds, self.joint_efforts, strict=True)
        )

    @cached_property
    def command_steps(self) -> tuple[float, ...]:
        """The most that a command may change in a tick, rad: motion, and a spring's full torque."""
        spring = 0.0 if self.actuator.ideal else 1 / self.actuator.stiffness
        return tuple(
            speed * TICK + spring * effort
            for speed, effort in zip(self.joint_speeds, self.joint_efforts, strict=True)
        )

    @property
    def _most_joint_speed(self) -> float:
        return _MOST_UNIT_JOINT_SPEED / math.sqrt(self.size)

    @cached_property
    def rated_speeds(self) -> tuple[float, ...]:
        """The actuator's, or the URDF's velocity limits, or else likely ones, rad/s."""
        if self.actuator.speed:
            return (self.actuator.speed,) * 12
        assumed, most = _UNIT_JOINT_SPEED / math.sqrt(self.size), self._most_joint_speed
        return tuple(min(j.velocity, most) if j.velocity > 0 else assumed for j in self.joints)

    @cached_property
    def joint_efforts(self) -> tuple[float, ...]:
        """Each servo's top torque, N m."""
        if self.actuator.stall:
            return (self.actuator.stall,) * 12
        load = self.weight * self.leg_length
        assumed, most = _TORQUE_PER_LOAD * load, _MOST_TORQUE_PER_LOAD * load
        return tuple(min(j.effort, most) if j.effort > 0 else assumed for j in self.joints)


def load_robot(
    file: str | Path | None = None,
    actuator: str | None = None,
    figures: Mapping[str, float | None] | None = None,
) -> Robot:
    """The robot of a URDF or xacro file, LittleDog by default, with `Robot.with_actuator`."""
    given = Path(file).expanduser() if file and file != "littledog" else None
    loaded = load_mechanism(given or LITTLEDOG)
    robot = Robot(loaded.urdf, loaded.body, loaded.limbs, loaded.legs, given)
    return robot.with_actuator(actuator, figures)
