"""A simulated 2-D localiser, such as AMCL: slow, late and noisy."""

from collections import deque

import numpy as np

from dog_model.plant import TrueState
from dog_model.state import Fix, wrap_angle

_PERIOD, _LAG = 10, 10
"""Ticks."""
_POSITION_NOISE, _YAW_NOISE = 0.01, 0.02
"""Standard deviations: m at size 1, and rad."""


class Localiser:
    def __init__(self, size: float, seed: int) -> None:
        """That of seed 0 has no noise or lag."""
        self._random = np.random.default_rng([seed, 5])
        self._noise = np.array([_POSITION_NOISE * size] * 2 + [_YAW_NOISE]) * bool(seed)
        self._past: deque[TrueState] = deque(maxlen=1 + _LAG * bool(seed))
        self._ticks = 0
        self._fix: Fix | None = None

    def update(self, truth: TrueState) -> Fix | None:
        """Call once a tick. The newest fix."""
        self._past.append(truth)
        if self._ticks % _PERIOD == 0:
            then = self._past[0]
            x, y, yaw = self._random.normal(then.pose, self._noise).tolist()
            self._fix = Fix(then.time, (x, y, 0.0), (0.0, 0.0, wrap_angle(yaw)))
        self._ticks += 1
        return self._fix
