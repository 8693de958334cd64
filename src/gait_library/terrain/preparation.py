"""From a map as it arrives to the terrain that planners use."""

from dataclasses import replace

import numpy as np

from dog_model.height_map import HeightMap
from dog_model.robot import Robot
from gait_library.settings import PlannerSettings
from gait_library.terrain.layers import Terrain
from gait_library.terrain.mending import MENDING_REACH, mended, noise_of
from gait_library.terrain.resampling import window_in
from gait_library.terrain.windows import Window, covering, differing, patch, reframed


class MendedTerrain(Terrain):
    """It remembers the map that it was mended from, so that the next can be compared with it."""

    def __init__(
        self,
        robot: Robot,
        height_map: HeightMap,
        settings: PlannerSettings,
        previous: Terrain | None,
    ) -> None:
        self.given: HeightMap = height_map
        self.noise: float = noise_of(height_map, robot.size)
        ground = None
        if isinstance(previous, MendedTerrain) and _alike(self.noise, previous.noise):
            self.noise = previous.noise
            ground = previous._mended_again(height_map)
        ground = ground or mended(height_map, robot.size, self.noise)
        super().__init__(robot, ground, settings, previous)

    def _mended_again(self, new: HeightMap) -> HeightMap | None:
        if (window := window_in(self.given, new)) is None:
            return None
        size = self.robot.size

        def mend(part: Window) -> np.ndarray:
            heights = new.heights[part.cells]
            if np.isnan(heights).all():
                return heights
            return mended(replace(new, heights=heights), size, self.noise).heights

        reach = max(round(MENDING_REACH * size / min(new.cell)), 2)
        changed = differing(new.heights, reframed(self.given.heights, window, np.nan))
        heights = reframed(self.ground.heights, window, np.nan)
        patch(heights, covering(changed, 2 * reach), reach, mend)
        return replace(new, heights=heights)


def prepare(
    robot: Robot, height_map: HeightMap, settings: PlannerSettings, previous: Terrain | None = None
) -> Terrain:
    """Mends a map and computes its layers. With `previous`, which stays as it is, only the cells
    that differ from it are computed."""
    return MendedTerrain(robot, height_map, settings, previous)


def _alike(noise: float, other: float) -> bool:
    """Its estimate varies from map to map, which is no reason to smooth everything afresh."""
    return abs(noise - other) <= 0.3 * max(noise, other)
