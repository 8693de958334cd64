"""Compares each state with the last: for repeated samples, a leap of the pose, and lost ground."""

import math

from dog_model.state import RobotState, wrap_angle

_AIRBORNE_TICKS = 30
"""A robot that steps for this long with no foot loaded has been lifted."""
_MOST_REPEATS = 3
"""Of one sample of the joints. After that they say nothing of the servos."""


class ReadingMonitor:
    def __init__(self, max_jump: float, max_turn: float) -> None:
        """In a tick: m and rad."""
        self.state: RobotState | None = None
        self.jumped = False
        self._max_jump, self._max_turn = max_jump, max_turn
        self._airborne = self._repeats = 0

    @property
    def fresh(self) -> bool:
        """Whether the joints' angles are recent."""
        return self._repeats <= _MOST_REPEATS

    def update(self, state: RobotState) -> None:
        last, self.state = self.state, state
        # A link that bridges lost samples gives the very same list again.
        self._repeats = self._repeats + 1 if last and state.joints is last.joints else 0
        self.jumped = last is not None and (
            math.dist(state.position, last.position) > self._max_jump
            or abs(wrap_angle(state.rpy[2] - last.rpy[2])) > self._max_turn
        )

    def steps_in_the_air(self, state: RobotState, stepping: bool) -> bool:
        """Call once a tick, after `update`."""
        airborne = stepping and math.isfinite(sum(state.foot_forces)) and not any(state.contacts)
        # A sample that a dead link leaves standing may have been taken in a moment of flight.
        self._airborne = self._airborne + (not self._repeats) if airborne else 0
        return self._airborne >= _AIRBORNE_TICKS
