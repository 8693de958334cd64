"""What every plant derives from raw sensors: contacts from forces, velocity from positions."""

from collections.abc import Sequence

from dog_model.robot import Robot
from dog_model.state import Vector3

PRESS, RELEASE = 0.045, 0.025
"""The usual thresholds of a contact, as shares of the robot's weight."""


class ContactSwitch:
    """Turns four foot forces into contacts, with hysteresis."""

    def __init__(self, press: float, release: float) -> None:
        """A contact begins above `press` and ends below `release`, both in the forces' unit."""
        self._press, self._release = press, release
        self._contacts = [False] * 4

    @classmethod
    def for_robot(cls, robot: Robot) -> "ContactSwitch":
        """For forces in newtons."""
        return cls(PRESS * robot.weight, RELEASE * robot.weight)

    def update(self, forces: Sequence[float]) -> list[bool]:
        self._contacts = [
            force > (self._release if touching else self._press)
            for force, touching in zip(forces, self._contacts, strict=True)
        ]
        return self._contacts


class VelocityFilter:
    """Differentiates a measured position through a first-order low-pass filter."""

    def __init__(self, time_constant: float = 0.02) -> None:
        self._time_constant = time_constant
        self._last: tuple[float, Vector3] | None = None
        self._velocity: Vector3 = (0.0, 0.0, 0.0)

    def update(self, time: float, position: Vector3) -> Vector3:
        """m/s."""
        if self._last is not None and time > self._last[0]:
            (x, y, z), (vx, vy, vz), lag = self._last[1], self._velocity, self._time_constant
            span = lag + time - self._last[0]
            self._velocity = (
                (lag * vx + position[0] - x) / span,
                (lag * vy + position[1] - y) / span,
                (lag * vz + position[2] - z) / span,
            )
        self._last = time, position
        return self._velocity
