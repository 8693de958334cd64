"""Notices that the robot rests. The gyro then reads nothing but its own bias."""

import math
from collections.abc import Sequence

from dog_model.state import ZERO, Vector3

SAMPLES = 25
"""That a mean is taken over."""

_SPREAD = 0.015
"""rad, over all twelve joints."""
_RATE = 0.1
"""rad/s. Past this and its noise, someone is turning the robot by hand."""


class Rest:
    def __init__(self, gyro_noise: float) -> None:
        self.resting = False
        self._most_rate = _RATE + 4 * gyro_noise
        self._joints: Sequence[float] = [math.inf] * 12
        self._samples: list[Vector3] = []

    def update(self, joints: Sequence[float], gyro: Vector3) -> Vector3 | None:
        """Now and then, the gyro's mean. It is an older one, in case a motion has just begun."""
        if math.dist(joints, self._joints) > _SPREAD or math.dist(gyro, ZERO) > self._most_rate:
            self._joints, self._samples, self.resting = list(joints), [], False
            return None
        self._samples.append(gyro)
        if len(self._samples) < 1.5 * SAMPLES:
            return None
        older, self._samples, self.resting = self._samples[:SAMPLES], self._samples[SAMPLES:], True
        x, y, z = (sum(axis) / SAMPLES for axis in zip(*older, strict=True))
        return x, y, z
