"""Time on a link that drops, delays and reorders, to a robot whose clock may do anything."""

import math
from typing import Generic, TypeVar

from dog_model.state import TICK

Value = TypeVar("Value")

_OVERTAKEN = 0.04
"""A sample with an older stamp is a straggler if a newer one came this recently, s."""
_SLACK = 0.999
"""Running a little slow keeps the count of ticks from creeping ahead of the robot's clock."""
_LEAP = 0.2
"""A stamp this much older than the last means that the clock was set back, s."""


class Stream(Generic[Value]):
    """The newest sample of one sensor. Arrivals are on the steady clock, s."""

    def __init__(self) -> None:
        self.value: Value | None = None
        self.stamp = -math.inf
        self.arrival = -math.inf

    def put(self, value: Value, stamp: float, now: float) -> None:
        """A repeated stamp is no news. Zero means that the sensor gives none."""
        straggler = self.stamp - _LEAP < stamp < self.stamp and now - self.arrival < _OVERTAKEN
        if not stamp or not (straggler or stamp == self.stamp):
            self.value, self.stamp, self.arrival = value, stamp, now


class RobotClock:
    """The robot's own time in even ticks: it bridges lost samples, and waits for a slow robot."""

    def __init__(self, most_lead: float) -> None:
        """It runs at most `most_lead`, s, past the newest stamp."""
        self.time = -math.inf
        self._most_lead = most_lead

    def tick(self, newest_stamp: float) -> bool:
        """Whether a tick has passed for the robot."""
        lead = self.time + _SLACK * TICK - newest_stamp
        if self._most_lead < lead < self._most_lead + _LEAP:
            return False
        self.time = newest_stamp + (lead if 0 < lead <= self._most_lead else 0.0)
        return True
