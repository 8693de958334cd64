"""Does the navigator's slow work on a node's background thread."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from dog_model.errors import InputError, RobotError
from dog_ros.background import Background
from dog_ros.node import DogNode


class NodeWorker:
    def __init__(self, node: DogNode, background: Background) -> None:
        self._node, self._background = node, background

    def start(self, work: Callable[[], Any], time: float) -> None:
        self._future: Future[Any] = Future()
        self._node.executor.create_task(self._run(work, self._future))

    def ready(self, time: float) -> bool:
        return self._future.done()

    def result(self) -> Any:
        return self._future.result()

    async def _run(self, work: Callable[[], Any], future: Future[Any]) -> None:
        try:
            future.set_result(await self._background.run(work))
        except (InputError, RobotError) as error:
            future.set_exception(error)
