"""Driving by keys or buttons, which counts only for as long as they keep repeating."""

import math

from dog_cli.option_values import DRIVING_SPEED
from dog_model.state import STILL, BodyVelocity

DIRECTIONS = {
    "forward": BodyVelocity(x=1.0),
    "back": BodyVelocity(x=-1.0),
    "left": BodyVelocity(y=1.0),
    "right": BodyVelocity(y=-1.0),
    "turn left": BodyVelocity(yaw=1.0),
    "turn right": BodyVelocity(yaw=-1.0),
}
_TURN_RATE = 0.8
"""rad/s."""


class HeldDrive:
    def __init__(self, hold: float, speed: float = DRIVING_SPEED) -> None:
        """A press lasts for `hold`, s."""
        self.speed, self._hold = speed, hold
        self._direction, self._until, self._moving = STILL, -math.inf, False

    def press(self, direction: str, now: float) -> None:
        self._direction, self._until = DIRECTIONS[direction], now + self._hold

    def let_go(self) -> None:
        self._until = -math.inf

    def velocity(self, now: float) -> BodyVelocity | None:
        """After one zero there is nothing to send, so that other drivers are left alone."""
        was_moving, self._moving = self._moving, now < self._until
        if not self._moving:
            return STILL if was_moving else None
        x, y, yaw = self._direction
        return BodyVelocity(self.speed * x, self.speed * y, _TURN_RATE * yaw)
