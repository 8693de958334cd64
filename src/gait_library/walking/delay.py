"""Finds how late the servos and the link are, from how the swinging legs follow their targets."""

from collections.abc import Sequence

import numpy as np

from dog_model.robot import Robot
from dog_model.state import TICK

LONGEST = 14
"""Ticks."""
_MEMORY = 0.99
"""The share of the evidence that outlives a tick of swinging."""
_PRIOR = 1e-3
"""rad² for a squared tick off the actuator's figure."""


class Delay:
    """Unknown, it would pass for the body trailing its path, and misplace every foot."""

    def __init__(self, robot: Robot) -> None:
        self.ticks = min(round(robot.actuator.latency / TICK) + 1, LONGEST)
        """From a command until the sensors show its effect."""
        self._misfits = _PRIOR * (np.arange(1.0, LONGEST + 1) - self.ticks) ** 2
        self._targets = np.tile(robot.standing_joints, (LONGEST, 1))
        """The newest first."""

    @property
    def answered(self) -> list[float]:
        """The targets that the newest measurement answers, rad."""
        return list(self._targets[self.ticks - 1].tolist())

    def update(self, targets: Sequence[float], measured: Sequence[float], legs: list[int]) -> None:
        """Once a tick, with the joint angles, rad, and the `legs` that are in the air."""
        if legs:
            misses = ((self._targets - measured) ** 2).reshape(LONGEST, 4, 3)
            self._misfits = _MEMORY * self._misfits + misses[:, legs].sum(axis=(1, 2))
            self.ticks = 1 + int(self._misfits.argmin())
        self._targets[1:] = self._targets[:-1]
        self._targets[0] = targets
