"""A stream of velocity commands, which lapses when it pauses."""

import math

from dog_model.state import STILL, BodyVelocity


class VelocityStream:
    def __init__(self, timeout: float) -> None:
        """`timeout` is in s of the robot's time."""
        self.velocity = STILL
        self._timeout = timeout
        self._age = math.inf
        self._blocked = False

    def receive(self, velocity: BodyVelocity) -> None:
        self._age = 0.0
        self._blocked &= velocity != STILL
        self.velocity = STILL if self._blocked else velocity

    def block(self) -> None:
        """Ignores the stream until it says zero or pauses, so an old motion never resumes."""
        self._blocked, self.velocity = self._age < self._timeout, STILL

    def advance(self, elapsed: float) -> None:
        self._age += elapsed
        if self._age >= self._timeout:
            self._blocked, self.velocity = False, STILL
