"""Tells joint commands that move from those that rest, and from those that have ceased."""

import math
from collections.abc import Sequence

_REST_STEP = 0.002
"""Commands that differ by less than this, rad, are at rest."""
_REST_COMMANDS = 10
"""How many in a row it takes."""


class CommandMonitor:
    def __init__(self, joints: Sequence[float], timeout: float) -> None:
        """`timeout` is in s."""
        self.silent = True
        """Whether they have ceased, or never begun."""
        self._last, self._timeout = joints, timeout
        self._age, self._resting = 0.0, _REST_COMMANDS

    @property
    def at_rest(self) -> bool:
        return self._resting >= _REST_COMMANDS

    def put(self, command: Sequence[float]) -> None:
        self._resting = self._resting + 1 if math.dist(command, self._last) < _REST_STEP else 0
        self._last, self._age, self.silent = command, 0.0, False

    def overdue(self, elapsed: float) -> bool:
        """Call once a tick. True from the timeout until its owner has set `silent`."""
        self._age += elapsed
        return self._age > self._timeout and not self.silent
