"""Joins two streams by their stamps. A busy executor delivers each in bursts, out of step."""

from typing import Generic, TypeVar

First = TypeVar("First")
Second = TypeVar("Second")

_MOST_WAITING = 50


class StampPairs(Generic[First, Second]):
    """Each call returns the pair of that stamp once both halves have come."""

    def __init__(self) -> None:
        self._firsts: dict[float, First] = {}
        self._seconds: dict[float, Second] = {}

    def add_first(self, stamp: float, value: First) -> tuple[First, Second] | None:
        self._firsts[stamp] = value
        return self._take(stamp)

    def add_second(self, stamp: float, value: Second) -> tuple[First, Second] | None:
        self._seconds[stamp] = value
        return self._take(stamp)

    def _take(self, stamp: float) -> tuple[First, Second] | None:
        if stamp in self._firsts and stamp in self._seconds:
            return self._firsts.pop(stamp), self._seconds.pop(stamp)
        for waiting in (self._firsts, self._seconds):
            if len(waiting) > _MOST_WAITING:  # Its other half was lost.
                del waiting[next(iter(waiting))]
        return None
