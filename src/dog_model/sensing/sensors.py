"""What a robot can sense: the named sets of sensors, and how far they are trusted."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

from dog_model.allowance import Allowance
from dog_model.errors import InputError
from dog_model.settings import Settings, setting

_UNSENSED_SHARE = 0.4
"""Of its speeds, for a robot that can't feel its own tilt."""


class NoiseSettings(Settings):
    """Standard deviations, for the estimator and the covariances that it gives."""

    section: ClassVar[str] = "/**.noise"

    gyro: float = setting(0.01, "rad/s", "Of one gyro sample at 100 Hz.", 1e-4, 1.0)
    gyro_bias: float = setting(0.002, "rad/s", "Of its bias, until the robot has rested.", 1e-5, 1)
    accelerometer: float = setting(0.1, "m/s²", "Of one accelerometer sample at 100 Hz.", 1e-3, 10)
    accelerometer_bias: float = setting(0.05, "m/s²", "Of its bias.", 1e-4, 2.0)
    fix_position: float = setting(
        0.01, "m", "Of a localiser's pose that has no covariance.", 1e-4, 10.0, scaled=True
    )
    fix_angle: float = setting(0.02, "rad", "Of that pose's angles.", 1e-4, 1.0)


@dataclass(frozen=True)
class Sensors:
    name: str
    pose: bool = False
    """A whole pose at every tick, good enough to be taken as it comes."""
    imu: bool = False
    encoders: bool = False
    feet: bool = False
    """Foot forces, or contact switches."""
    localiser: bool = False
    """An outside pose at any rate and lag, which the estimator fuses."""
    noise: dict[str, float] = field(default_factory=dict, compare=False)
    """The `NoiseSettings` that are not at their defaults."""

    @property
    def notice(self) -> str:
        """What can't be guarded against with these; empty if all can."""
        if self.feet:
            return ""
        blind = ["that it has been lifted"]
        blind += ["that a servo is dead, jammed or without power"] * (not self.encoders)
        blind += ["that it tips or has fallen, so it trots slowly"] * (not self.imu)
        return f"with the sensors {self.name}, the robot can't tell {'; or '.join(blind)}"

    def restricted(self, allowance: Allowance) -> Allowance:
        """Less what these sensors rule out."""
        share, lack = 1.0 if self.imu else _UNSENSED_SHARE, f"its sensors ({self.name}) have no"
        return replace(
            allowance,
            speed_share=min(allowance.speed_share, share),
            cruise_share=min(allowance.cruise_share, share),
            no_crawl=allowance.no_crawl or f"{lack} foot contacts" * (not self.feet),
            no_learning=allowance.no_learning or f"{lack} IMU" * (not self.imu),
        )


SENSORS = {
    each.name: each
    for each in (
        Sensors("mocap", pose=True, imu=True, encoders=True, feet=True),
        Sensors("onboard", imu=True, encoders=True, feet=True),
        Sensors("encoders", imu=True, encoders=True),
        Sensors("imu", imu=True),
        Sensors("none"),
    )
}


def sensors_named(name: str) -> Sensors:
    if name.lower() not in SENSORS:
        raise InputError(f"no sensors are named {name[:60]!r}; choose {', '.join(SENSORS)}")
    return SENSORS[name.lower()]
