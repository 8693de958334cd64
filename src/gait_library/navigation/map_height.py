"""Ties an estimated height to the map. The crawl falls by a drift of a few millimetres."""

from collections.abc import Collection
from dataclasses import replace
from statistics import median

from dog_model.robot import Robot
from dog_model.state import TICK, RobotState, clamp
from gait_library.plan import Stance
from gait_library.terrain.layers import REST, UNMAPPED, Terrain

_TIME_CONSTANT = 0.15
"""s."""
_MOST_MISS = 0.005
"""m at size 1. A foot that is further off stands on an edge, or on something unmapped."""


class MapHeight:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self.offset = 0.0
        """The body's height over the map's zero, less the estimate's, m."""

    def corrected(self, state: RobotState) -> RobotState:
        x, y, z = state.position
        return replace(state, position=(x, y, z + self.offset))

    def stand(self, state: RobotState, terrain: Terrain) -> None:
        """At rest, however far it has drifted."""
        self.offset += self._miss(state, terrain, range(4))

    def walk(self, state: RobotState, terrain: Terrain, bearing: Collection[int]) -> None:
        """Once a tick, with the legs that stand firmly."""
        miss = clamp(self._miss(state, terrain, bearing), _MOST_MISS * self._robot.size)
        self.offset += miss * TICK / _TIME_CONSTANT

    def _miss(self, state: RobotState, terrain: Terrain, legs: Collection[int]) -> float:
        down = [leg for leg in legs if state.contacts[leg]]
        x, y, z = Stance.measured(self._robot, state).feet[down].T
        misses = (terrain.values_at(x, y, REST) - z)[terrain.values_at(x, y, UNMAPPED) == 0]
        return float(median(misses.tolist())) - self.offset if len(misses) >= 2 else 0.0
