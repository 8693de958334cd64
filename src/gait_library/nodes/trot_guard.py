"""Tells the supervisor where the robot must not trot."""

from dataclasses import replace

from std_msgs.msg import String

from dog_model.height_map import HeightMap
from dog_model.state import RobotState
from dog_ros.node import DogNode
from dog_ros.qos import LATCHED
from gait_library.node_settings import GuardSettings
from gait_library.terrain.level_ground import LevelGround

_PERIOD = 0.045
"""s."""


class TrotGuard:
    def __init__(self, node: DogNode) -> None:
        self._settings = node.declare_settings(GuardSettings, self._on_settings)
        self._ground = LevelGround(node.robot)
        self._publisher = node.create_publisher(String, "trot_veto", LATCHED)
        self._veto: str | None = None
        self._time = -_PERIOD

    def watch(self, terrain: HeightMap, state: RobotState, trotting: bool) -> None:
        """Call at every tick, with the state in the terrain's frame."""
        if abs(state.time - self._time) < _PERIOD:
            return
        self._time, veto = state.time, ""
        if not trotting:  # The crawl's sway says nothing of where a trot would go.
            state = replace(state, velocity=(0.0, 0.0, 0.0))
        if self._settings.enabled:
            veto = self._ground.objection(terrain, state, self._settings.max_rise)
        if veto != self._veto:
            self._veto = veto
            self._publisher.publish(String(data=veto))

    def _on_settings(self, settings: GuardSettings) -> None:
        self._settings = settings
