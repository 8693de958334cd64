"""An IMU at any rate and phase, as one mean a tick.

The estimator integrates what it is given. Were that just the newest sample, each one that is
skipped or taken twice would leave a footfall's worth of error in its velocity.
"""

from bisect import bisect
from collections.abc import Sequence

from dog_model.state import TICK, Vector3, clamp
from dog_sim_bridge.hardware.streams import Stream

ImuReading = tuple[Vector3, Vector3]
"""The gyro, then the accelerometer."""

_LONGEST = 5 * TICK
"""One sample stands for no longer than this, s."""
_FORGETTING = 0.05
"""The share of its lead over the ticks that is written off at each, since clocks differ."""
_RECENT = 25
"""Samples that are kept."""


class ImuStream(Stream[ImuReading]):
    def __init__(self) -> None:
        super().__init__()
        self._times: list[float] = []
        self._samples: list[Sequence[float]] = []
        self._integral, self._span = [0.0] * 6, 0.0
        """Of what has arrived but not been given out, and how long that lasted, s. Both are
        negative for what has been given out on credit."""

    def put(self, value: ImuReading, stamp: float, now: float) -> bool:
        """Each sample stands for the time since the one before it."""
        newest = super().put(value, stamp, now)
        sample, time, times = (*value[0], *value[1]), stamp or now, self._times
        place = bisect(times, time)
        if place and times[place - 1] == time:
            return newest
        if newest and not (times and 0 < time - times[-1] <= _LONGEST):
            self._times, self._samples = [time], [sample]
            self._integral, self._span = [TICK * part for part in sample], TICK
        elif newest or 0 < place < len(times):
            self._add(sample, elapsed := time - times[place - 1])
            if newest:
                self._span += elapsed
            else:  # A straggler takes over the time for which its successor has stood in.
                self._add(self._samples[place], -elapsed)
            times.insert(place, time)
            self._samples.insert(place, sample)
            del times[:-_RECENT], self._samples[:-_RECENT]
        return newest

    def mean(self, elapsed: float) -> ImuReading | None:
        """Over the next `elapsed`, s. The newest stands in for what is late, until that comes."""
        if not (self._samples and elapsed):
            return self.value
        if not 0 < elapsed <= _LONGEST:  # The estimator counts a gap as a tick, and so must this.
            self._integral, self._span = [0.0] * 6, 0.0
            return self.value
        newest, lead = self._samples[-1], self._span - elapsed
        terms = zip(self._integral, newest, strict=True)
        p, q, r, x, y, z = ((whole - lead * last) / elapsed for whole, last in terms)
        self._span = clamp((1 - _FORGETTING) * lead, _LONGEST)
        self._integral = [lead * last for last in newest]
        usual = [sum(part) / len(self._samples) for part in zip(*self._samples, strict=True)]
        self._add(usual, self._span - lead)
        return (p, q, r), (x, y, z)

    def _add(self, sample: Sequence[float], duration: float) -> None:
        terms = zip(self._integral, sample, strict=True)
        self._integral = [whole + duration * part for whole, part in terms]
