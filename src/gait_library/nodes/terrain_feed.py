"""The newest map on the topic terrain, prepared for planning."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_ros.background import Background
from dog_ros.node import DogNode
from gait_library.library import Library
from gait_library.nodes.map_feed import MapFeed
from gait_library.planner import Planner, warm_up
from gait_library.settings import PlannerSettings

_warm_up_once = cache(warm_up)


@dataclass(frozen=True)
class Ground:
    planner: Planner
    frame: str


class TerrainFeed(MapFeed[Ground]):
    def __init__(
        self,
        node: DogNode,
        background: Background,
        on_ground: Callable[[Ground], None] = lambda ground: None,
        library: Library | None = None,
    ) -> None:
        """`on_ground` is told of each prepared map."""
        self._on_ground, self._library = on_ground, library
        self._settings = PlannerSettings.of(node.robot)
        self._planner: Planner | None = None
        super().__init__(node, background, partial(self._ground, self._settings), self._report)

    def configure(self, settings: PlannerSettings) -> None:
        if settings != self._settings:
            self._settings = settings
            self.remake(partial(self._ground, settings))

    def _ground(self, settings: PlannerSettings, height_map: HeightMap, frame: str) -> Ground:
        _warm_up_once(self._node.robot)
        if self._planner and self._planner.settings == settings:
            self._planner = self._planner.on(height_map)
        else:
            self._planner = Planner(self._node.robot, height_map, self._library, settings)
        return Ground(self._planner, frame)

    def _report(self, news: Ground | InputError) -> None:
        if isinstance(news, InputError):
            self._node.get_logger().error(str(news))
        else:
            self._on_ground(news)
