"""Notices that the robot rests. The IMU then reads nothing but gravity and its own biases."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dog_model.geometry.arrays import Array

SAMPLES = 25
"""That a mean is taken over."""

_SPREAD = 0.015
"""rad, over all twelve joints."""
_RATE = 0.1
"""rad/s. Past this and its noise, someone is turning the robot by hand."""


class Means(NamedTuple):
    gyro: Array
    acceleration: Array


class Rest:
    def __init__(self, gyro_noise: float) -> None:
        self.resting = False
        self._most_rate = _RATE + 4 * gyro_noise
        self._joints: Sequence[float] = [math.inf] * 12
        self._samples: list[tuple[list[float], list[float]]] = []

    def update(self, joints: Sequence[float], gyro: Array, acceleration: Array) -> Means | None:
        """Now and then, the IMU's means. They are older ones, in case a motion has just begun."""
        if math.dist(joints, self._joints) > _SPREAD or math.hypot(*gyro) > self._most_rate:
            self._joints, self._samples, self.resting = list(joints), [], False
            return None
        self._samples.append((gyro.tolist(), acceleration.tolist()))
        if len(self._samples) < 1.5 * SAMPLES:
            return None
        older, self._samples, self.resting = self._samples[:SAMPLES], self._samples[SAMPLES:], True
        return Means(*np.mean(older, axis=0))
