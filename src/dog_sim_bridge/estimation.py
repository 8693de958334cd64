"""What a plant with foot sensors derives from them: contacts."""

from collections.abc import Sequence

from dog_model.robot import Robot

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
