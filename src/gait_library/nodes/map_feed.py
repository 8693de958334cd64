"""What is made of the newest map on the topic terrain, off the 100 Hz loop."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from omnidog import msg
from rclpy.serialization import deserialize_message

from dog_model.errors import InputError, RobotError
from dog_model.height_map import HeightMap
from dog_ros.background import Background
from dog_ros.messages import terrain_from_message
from dog_ros.node import MAP, DogNode
from dog_ros.qos import LATCHED

Made = TypeVar("Made")
Maker = Callable[[HeightMap, str], Made]
"""Takes a map and its frame, on the worker's thread."""

_PATIENCE = 3.0
"""How long a request waits for the first map, s: discovery may still be under way."""


class MapFeed(Generic[Made]):
    """Maps that arrive while the worker is busy are skipped, all but the last."""

    def __init__(
        self,
        node: DogNode,
        background: Background,
        make: Maker[Made],
        on_news: Callable[[Made | InputError], None],
    ) -> None:
        """`on_news` is told what was made of each map, or why it was refused."""
        self._node, self._background = node, background
        self._make, self._on_news = make, on_news
        self._data = b""
        self._arrived = threading.Event()
        self._made_from: tuple[bytes, Maker[Made]] | None = None
        self._made: Made | InputError
        self._preparing = False
        node.create_subscription(msg.HeightMap, "terrain", self._on_map, LATCHED, raw=True)

    def remake(self, make: Maker[Made]) -> None:
        self._make = make
        self._refresh()

    async def newest(self) -> Made:
        """Once the jobs before it are done. A bad map raises, until a good one replaces it."""
        if isinstance(made := await self._outcome(), InputError):
            raise InputError(str(made))
        return made

    @property
    def _is_current(self) -> bool:
        return self._made_from == (self._data, self._make)

    def _on_map(self, data: bytes) -> None:
        if data != self._data:
            self._data = data
            self._arrived.set()
            self._refresh()

    def _refresh(self) -> None:
        if self._data and not self._preparing and not self._is_current:
            self._preparing = True
            self._node.executor.create_task(self._announce())

    async def _announce(self) -> None:
        announced = None
        while announced != (wanted := (self._data, self._make)):
            self._on_news(await self._outcome())
            announced = wanted
        self._preparing = False

    async def _outcome(self) -> Made | InputError:
        return self._made if self._is_current else await self._background.run(self._prepare)

    def _prepare(self) -> Made | InputError:
        if not self._arrived.wait(_PATIENCE):
            raise RobotError("no map has arrived on terrain; give the driver a terrain file")
        data, make = self._data, self._make
        if self._made_from != (data, make):
            message = deserialize_message(data, msg.HeightMap)
            frame = message.header.frame_id.lstrip("/") or MAP
            try:
                self._made = make(terrain_from_message(message), frame)
            except InputError as error:
                self._made = InputError(f"terrain: {error}")
            self._made_from = (data, make)
        return self._made
