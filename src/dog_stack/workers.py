"""Two ways to do the navigator's slow work without ROS."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from time import monotonic, thread_time
from typing import Any

from dog_model.errors import InputError, RobotError

_JITTER = 0.03
"""By how much a real robot's stamps may run ahead of the clock, s."""


class ThreadWorker:
    """On a thread. A robot's loop never waits for it; a simulator's waits only so far that the
    work has had as much real time as the simulated robot has lived."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(1, "planner")

    def start(self, work: Callable[[], Any], time: float) -> None:
        self._future: Future[Any] = self._pool.submit(work)
        self._clock_offset = monotonic() - time

    def ready(self, time: float) -> bool:
        if (ahead := time + self._clock_offset - monotonic() - _JITTER) > 0.0:
            wait([self._future], ahead)
        return self._future.done()

    def result(self) -> Any:
        return self._future.result()


class ChargedWorker:
    """For headless runs. It works at once, and holds the result back for as much simulated time
    as the work took of the processor's. The first plan is free."""

    def __init__(self) -> None:
        self.seconds = self.total_seconds = 0.0
        """What the last work took, and all of it."""
        self._first = True

    def start(self, work: Callable[[], Any], time: float) -> None:
        began, self._future = thread_time(), Future[Any]()
        try:
            self._future.set_result(work())
        except (InputError, RobotError) as error:
            self._future.set_exception(error)
        self.seconds = thread_time() - began
        self.total_seconds += self.seconds
        self._due, self._first = time + (0.0 if self._first else self.seconds), False

    def ready(self, time: float) -> bool:
        return time >= self._due

    def result(self) -> Any:
        return self._future.result()
