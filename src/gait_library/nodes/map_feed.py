"""What is made of the newest map on the topics terrain and elevation_map, off the 100 Hz loop."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from grid_map_msgs.msg import GridMap
from omnidog import msg
from rclpy.qos import QoSProfile
from rclpy.serialization import deserialize_message
from std_msgs.msg import String

from dog_model.errors import InputError, RobotError, naming
from dog_model.height_map import HeightMap
from dog_model.io.maps.messages import terrain_from_grid_map
from dog_ros.background import Background
from dog_ros.messages import terrain_from_message
from dog_ros.node import MAP, DogNode
from dog_ros.qos import LATCHED, SENSOR

Made = TypeVar("Made")
Maker = Callable[[HeightMap, str], Made]
"""Takes a map and its frame, on the worker's thread."""

_FIRST_MAP_TIMEOUT = 3.0
"""How long a request waits for the first map, s: discovery may still be under way."""
_DISCOVERY_PERIOD = 0.25
"""s."""
_TOPICS = {
    "terrain": (msg.HeightMap, terrain_from_message),
    "elevation_map": (GridMap, terrain_from_grid_map),
}


class _Arrival(NamedTuple):
    topic: str
    data: bytes
    mapper_fault: str = ""
    """While the mapper is blind, its last map can't be trusted."""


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
        self._data = _Arrival("", b"")
        self._mapper_fault = ""
        self._arrived = threading.Event()
        self._made_from: tuple[_Arrival, Maker[Made]] | None = None
        self._made: Made | InputError
        self._preparing = False
        self._heard = {(SENSOR.reliability, SENSOR.durability)}
        """The qualities of service with which it listens on elevation_map."""
        self._listen("terrain", LATCHED)
        self._listen("elevation_map", SENSOR)
        node.create_subscription(String, "mapper_fault", self._on_fault, LATCHED)
        node.every(_DISCOVERY_PERIOD, self._match_publishers)

    def remake(self, make: Maker[Made]) -> None:
        self._make = make
        self._refresh()

    async def newest(self) -> Made:
        """Once the jobs before it are done. A bad map raises, until a good one replaces it."""
        if isinstance(made := await self._outcome(), InputError):
            raise InputError(str(made))
        return made

    @property
    def grows(self) -> bool:
        """The newest map is a mapper's, so more ground may yet be seen."""
        return self._data.topic == "elevation_map"

    @property
    def _is_current(self) -> bool:
        return self._made_from == (self._data, self._make)

    def _listen(self, topic: str, qos: QoSProfile) -> None:
        on_map = partial(self._on_map, topic)
        self._node.create_subscription(_TOPICS[topic][0], topic, on_map, qos, raw=True)

    def _match_publishers(self) -> None:
        """Mappers differ, and only a subscription like the publisher gets all that it offers."""
        for publisher in self._node.get_publishers_info_by_topic("elevation_map"):
            reliability, durability = (
                publisher.qos_profile.reliability,
                publisher.qos_profile.durability,
            )
            if (reliability, durability) not in self._heard:
                self._heard.add((reliability, durability))
                qos = QoSProfile(depth=1, reliability=reliability, durability=durability)
                self._listen("elevation_map", qos)

    def _on_map(self, topic: str, data: bytes) -> None:
        self._take(_Arrival(topic, data, self._mapper_fault))

    def _on_fault(self, fault: String) -> None:
        self._mapper_fault = fault.data
        self._take(self._data._replace(mapper_fault=fault.data))

    def _take(self, arrival: _Arrival) -> None:
        # A fault that ends before the first map has come stays the reason why there is none.
        if arrival != self._data and (arrival.data or arrival.mapper_fault):
            self._data = arrival
            self._arrived.set()
            self._refresh()

    def _refresh(self) -> None:
        if self._arrived.is_set() and not self._preparing and not self._is_current:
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
        if not self._arrived.wait(_FIRST_MAP_TIMEOUT):
            raise RobotError(
                "no map has arrived on terrain or elevation_map; give the driver a terrain file,"
                " or start a mapper"
            )
        arrival, make = self._data, self._make
        if self._made_from != (arrival, make):
            try:
                self._made = _made_of(arrival, make)
            except InputError as error:
                self._made = error
            self._made_from = (arrival, make)
        return self._made


def _made_of(arrival: _Arrival, make: Maker[Made]) -> Made:
    if arrival.mapper_fault:
        raise InputError(f"elevation_mapper: {arrival.mapper_fault}")
    kind, read = _TOPICS[arrival.topic]
    message: Any = deserialize_message(arrival.data, kind)
    with naming(arrival.topic):
        return make(read(message), message.header.frame_id.lstrip("/") or MAP)
