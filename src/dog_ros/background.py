"""Keeps slow work, such as files, fits and plans, out of the 100 Hz loop."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from rclpy.task import Future

from dog_ros.node import DogNode

Result = TypeVar("Result")


class Background:
    """One worker thread. Jobs run in the order given, and must not touch the node."""

    def __init__(self, node: DogNode) -> None:
        self._pool = ThreadPoolExecutor(1, node.get_name())
        self._node = node

    async def run(self, work: Callable[[], Result]) -> Result:
        """For an `async def` callback to await. What `work` raises is raised here."""
        executor = self._node.executor
        job, woken = self._pool.submit(work), Future(executor=executor)
        job.add_done_callback(lambda _: executor.create_task(woken.set_result, None))
        await woken
        return job.result()
