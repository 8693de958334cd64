"""Time on a link that drops, delays and reorders, to a robot whose clock may do anything."""

import math
from typing import Generic, TypeVar

from dog_model.state import TICK, clamp

Value = TypeVar("Value")

_OVERTAKEN = 0.04
"""A sample with an older stamp is a straggler if a newer one came this recently, s."""
_SLACK = 0.999
"""Running a little slow keeps the count of ticks from creeping ahead of the robot's clock."""
_LEAP = 0.2
"""A stamp this much older than the last means that the clock was set back, s."""
_MOST_DRIFT = 0.001
"""Between two computers' clocks, s/s."""


class Stream(Generic[Value]):
    """The newest sample of one sensor. Arrivals are on the steady clock, s."""

    def __init__(self) -> None:
        self.value: Value | None = None
        self.stamp = -math.inf
        self.arrival = -math.inf

    def put(self, value: Value, stamp: float, now: float) -> bool:
        """Whether it is news, which a repeated stamp is not. Zero means that it has no stamp."""
        straggler = self.stamp - _LEAP < stamp < self.stamp and now - self.arrival < _OVERTAKEN
        if news := not stamp or not (straggler or stamp == self.stamp):
            self.value, self.stamp, self.arrival = value, stamp, now
        return news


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


class RemoteClock:
    """Stamps on this computer's clock, for a robot that counts its own time from anywhere."""

    def __init__(self) -> None:
        self._last, self._offset = -math.inf, 0.0

    def stamp(self, theirs: float, arrival: float) -> float | None:
        """None for a straggler or a repeat. A robot whose clock is zero has none. All are in s."""
        if not theirs:
            return arrival
        if -_LEAP < (step := theirs - self._last) <= 0:
            return None
        error = arrival - theirs - self._offset
        self._offset += clamp(error, _MOST_DRIFT * step) if abs(step) < _LEAP else error
        self._last = theirs
        return theirs + self._offset
