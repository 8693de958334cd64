"""Keeps slow work, such as files, fits and plans, out of the 100 Hz loop."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar, cast

from rclpy.task import Future

from dog_ros.node import DogNode

Result = TypeVar("Result")


class Background:
    """One worker thread. Jobs run in the order given, and must not touch the node."""

    def __init__(self, node: DogNode) -> None:
        self._node = node
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future]] = SimpleQueue()
        # The executor resumes a coroutine only after a timer or a message, so one is kept at hand.
        self._nudge: Any = node.every(1e-4, lambda: self._nudge.cancel())
        # Unlike a pool's, a daemon thread doesn't make Ctrl-C wait for a long job.
        Thread(target=self._work, name=node.get_name(), daemon=True).start()

    async def run(self, work: Callable[[], Result]) -> Result:
        """For an `async def` callback to await. What `work` raises is raised here."""
        outcome = Future(executor=self._node.executor)
        self._jobs.put((work, outcome))
        return cast(Result, await outcome)

    def _work(self) -> None:
        while True:
            work, outcome = self._jobs.get()
            try:
                settle, value = outcome.set_result, work()
            except Exception as error:
                settle, value = outcome.set_exception, error
            if executor := self._node.executor:  # A task wakes it; the future alone would not.
                executor.create_task(self._hand_over, settle, value)

    def _hand_over(self, settle: Callable[[Any], None], value: Any) -> None:
        settle(value)
        if self._nudge in self._node.timers:  # Or else the node has been removed meanwhile.
            self._nudge.reset()


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work on a long message. A garbage collection would stop every thread to search it."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
