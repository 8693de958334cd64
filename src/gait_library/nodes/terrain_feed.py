"""The newest map on the topic terrain, prepared off the 100 Hz loop."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from omnidog import msg
from rclpy.serialization import deserialize_message

from dog_model.errors import InputError, RobotError
from dog_ros.background import Background
from dog_ros.messages import terrain_from_message
from dog_ros.node import MAP, DogNode
from dog_ros.qos import LATCHED
from gait_library.library import Library
from gait_library.planner import Planner, warm_up
from gait_library.settings import PlannerSettings

_PATIENCE = 3.0
"""How long a request waits for the first map, s: discovery may still be under way."""


@dataclass(frozen=True)
class Ground:
    planner: Planner
    frame: str


class TerrainFeed:
    """Maps that arrive while the worker is busy are skipped, all but the last."""

    def __init__(
        self,
        node: DogNode,
        background: Background,
        on_ground: Callable[[Ground], None],
        library: Library | None = None,
    ) -> None:
        """`on_ground` is told of each prepared map."""
        self._node, self._background = node, background
        self._on_ground, self._library = on_ground, library
        self._settings = PlannerSettings.sized(node.robot.size)
        self._data = b""
        self._arrived = threading.Event()
        self._made_from: tuple[bytes, PlannerSettings] | None = None
        self._made: Ground | InputError
        self._preparing = False
        node.create_subscription(msg.HeightMap, "terrain", self._on_map, LATCHED, raw=True)

    def configure(self, settings: PlannerSettings) -> None:
        self._settings = settings
        self._refresh()

    async def ground(self) -> Ground:
        """Once the jobs before it are done. A bad map raises, until a good one replaces it."""
        if self._is_current:
            return self._outcome()
        return await self._background.run(self._prepare)

    @property
    def _is_current(self) -> bool:
        return self._made_from == (self._data, self._settings)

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
        while announced != (wanted := (self._data, self._settings)):
            try:
                self._on_ground(await self.ground())
            except InputError as error:
                self._node.get_logger().error(str(error))
            announced = wanted
        self._preparing = False

    def _prepare(self) -> Ground:
        if not self._arrived.wait(_PATIENCE):
            raise RobotError("no map has arrived on terrain; give the driver a terrain file")
        data, settings = self._data, self._settings
        if self._made_from is None:
            warm_up(self._node.robot)
        if self._made_from != (data, settings):
            message = deserialize_message(data, msg.HeightMap)
            try:
                terrain = terrain_from_message(message)
                planner = Planner(self._node.robot, terrain, self._library, settings)
                self._made = Ground(planner, message.header.frame_id.lstrip("/") or MAP)
            except InputError as error:
                self._made = error
            self._made_from = (data, settings)
        return self._outcome()

    def _outcome(self) -> Ground:
        if isinstance(made := self._made, InputError):
            raise InputError(f"terrain: {made}")
        return made
