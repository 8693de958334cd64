"""The model of a robot's servos, and its named kinds. Each joint obeys

armature · acceleration = clip(stiffness · (command − angle), ±stall)
                          − damping · speed − dry friction + load
"""

import math
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

from dog_model.errors import InputError
from dog_model.settings import Settings, setting
from dog_model.state import TICK

IDEAL_TIME_CONSTANT = 0.015
"""s."""

FIT_RANGE = 3.0
"""What is found on a robot lies within this factor of the figures that it was told."""

_IDEAL_SATURATING_ERROR = 0.015
"""The ideal servo gives its full torque at this error, rad."""
IDEAL_EFFORT = 1.5
"""The full torque, N m, for which its figures are given. A stronger joint is stiffer."""


@dataclass(frozen=True)
class Actuator:
    name: str
    stiffness: float
    """N m/rad."""
    damping: float
    """N m s/rad."""
    armature: float = 0.0
    """The rotor's inertia as the joint feels it, kg m²."""
    dry_friction: float = 0.0
    """Of the hips, N m."""
    knee_dry_friction: float = 0.0
    stall: float | None = None
    """N m; None for the URDF's effort."""
    backlash: float = 0.0
    """The link is free within this to either side, rad."""
    latency: float = TICK
    """From a sensor's sample to the arrival of the command that answers it, s."""
    command_rate: float = 1 / TICK
    """Hz."""
    ideal: bool = False
    """It is rigid up to its stall torque, keeps to the URDF's velocity, and barely varies."""
    scale: float | None = None
    """If omnidog chose this kind for the robot: its torques over the named kind's."""
    speed: float | None = None
    """The most that it is driven at, rad/s; None for the URDF's velocity."""

    @property
    def dry_frictions(self) -> tuple[float, ...]:
        """Of the twelve joints, N m."""
        return (self.dry_friction, self.dry_friction, self.knee_dry_friction) * 4

    def scaled(self, torque: float, size: float) -> "Actuator":
        """The same servo for a robot of `torque` times the load and `size` times the size."""
        return replace(
            self,
            stiffness=torque * self.stiffness,
            damping=torque * math.sqrt(size) * self.damping,
            armature=torque * size * self.armature,
            dry_friction=torque * self.dry_friction,
            knee_dry_friction=torque * self.knee_dry_friction,
            stall=self.stall and torque * self.stall,
            scale=torque,
        )

    def changed(self, figures: "ActuatorSettings") -> "Actuator":
        """With the figures that are set."""
        given = figures.model_dump(exclude_none=True)
        if self.ideal and (spring := given.keys() - {"stall", "speed", "latency", "command_rate"}):
            raise InputError(
                f"actuator.{min(spring)}: the {self.name} servo is ideal, and has none;"
                f" choose {' or '.join(REAL_KINDS)}"
            )
        if "dry_friction" in given:
            given.setdefault("knee_dry_friction", given["dry_friction"])
        return replace(self, **given)


class ServoFit(NamedTuple):
    """The figures of an `Actuator` that can be found on a robot."""

    stiffness: float
    damping: float
    armature: float
    dry_friction: float
    knee_dry_friction: float
    latency: float

    @classmethod
    def of(cls, actuator: Actuator) -> "ServoFit":
        return cls(*(getattr(actuator, name) for name in cls._fields))

    def laid_over(self, actuator: Actuator) -> Actuator:
        """A fit of other servos is refused."""
        for name, found, told in zip(self._fields, self, ServoFit.of(actuator), strict=True):
            low, high = (0.0, 0.1) if name == "latency" else (told / FIT_RANGE, told * FIT_RANGE)
            if not low - 1e-9 <= found <= high + 1e-9:
                raise InputError(
                    f"the policy's servos have a {name.replace('_', ' ')} of {found:.3g}, and"
                    f" {actuator.name} has {told:.3g}; it was made for another actuator"
                )
        return replace(actuator, **self._asdict())


ACTUATORS = {
    each.name: each
    for each in (
        Actuator(
            "littledog",
            stiffness=IDEAL_EFFORT / _IDEAL_SATURATING_ERROR,
            damping=IDEAL_EFFORT / _IDEAL_SATURATING_ERROR * IDEAL_TIME_CONSTANT,
            ideal=True,
        ),
        Actuator("unitree", 35.0, 0.5, 0.005, 0.3, 1.0),
        Actuator("sts3215", 17.8, 0.61, 0.028, 0.052, 0.052, 3.25, 0.0075, 0.02),
        Actuator("pwm", 22.0, 0.31, 0.005, 0.06, 0.06, 2.0, 0.012, 0.02, command_rate=50.0),
    )
}
REAL_KINDS = tuple(name for name, each in ACTUATORS.items() if not each.ideal)


def actuator_named(name: str) -> Actuator:
    if name.lower() not in ACTUATORS:
        raise InputError(f"no actuator is named {name[:60]!r}; choose {', '.join(ACTUATORS)}")
    return ACTUATORS[name.lower()]


class ActuatorSettings(Settings):
    """Each replaces that figure of the named actuator."""

    section: ClassVar[str] = "/**.actuator"

    stiffness: float | None = setting(None, "N m/rad", "The position gain, kp.", 0.01, 10_000)
    damping: float | None = setting(None, "N m s/rad", "kd, plus viscous friction.", 0, 1000)
    armature: float | None = setting(None, "kg m²", "The rotor's inertia, geared.", 0, 10)
    dry_friction: float | None = setting(None, "N m", "Of every joint.", 0, 100)
    knee_dry_friction: float | None = setting(None, "N m", "Of the knees, if it differs.", 0, 100)
    stall: float | None = setting(None, "N m", "The most torque.", 0.001, 10_000)
    speed: float | None = setting(None, "rad/s", "In place of the URDF's velocity.", 0.1, 100)
    backlash: float | None = setting(None, "rad", "Free play, to either side.", 0, 0.1)
    latency: float | None = setting(
        None, "s", "From a sample to the command that answers it.", TICK, 0.1
    )
    command_rate: float | None = setting(None, "Hz", "How often it takes a command.", 20, 1 / TICK)
