"""Tells the trot, again and again, whether the ground ahead is fit for it."""

from dataclasses import replace
from typing import NamedTuple

from omnidog import msg

from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.state import ZERO, RobotState
from dog_ros.frames import Frames, seen_from
from dog_ros.messages import set_stamp
from dog_ros.node import DogNode
from dog_ros.qos import RELIABLE
from gait_library.node_settings import GuardSettings
from gait_library.terrain.level_ground import LevelGround

_PERIOD = 0.045
"""s."""


class FramedMap(NamedTuple):
    height_map: HeightMap
    frame: str


class TrotGuard:
    """It needs no planner, so it works while they compile, and on a map that they refuse."""

    def __init__(self, node: DogNode, frames: Frames) -> None:
        self.terrain: FramedMap | InputError | None = None
        """The newest map, or what is wrong with it."""
        self._settings = node.declare_settings(
            GuardSettings.of(node.robot),
            self._on_settings,
            lambda settings: settings.checked_for(node.robot.size),
        )
        self._ground, self._frames = LevelGround(node.robot), frames
        self._publisher = node.create_publisher(msg.GroundCheck, "ground_check", RELIABLE)
        self._check = msg.GroundCheck()
        self._time = -_PERIOD

    def watch(self, state: RobotState, trotting: bool) -> None:
        """Call at every tick, with the state in odom."""
        if self.terrain is None or abs(state.time - self._time) < _PERIOD:
            return
        self._time = state.time
        if not trotting:  # The crawl's sway says nothing of where a trot would go.
            state = replace(state, velocity=ZERO)
        set_stamp(self._check.stamp, state.time)
        self._check.objection = self._judge(self.terrain, state) if self._settings.enabled else ""
        self._publisher.publish(self._check)

    def _judge(self, terrain: FramedMap | InputError, state: RobotState) -> str:
        if isinstance(terrain, InputError):
            return f"the ground is unknown: {terrain}"
        try:
            odom = self._frames.locate("", terrain.frame)
        except InputError as error:
            return f"the robot's place on the map is unknown: {error}"
        seen = seen_from(odom, state)
        return self._ground.objection(terrain.height_map, seen, self._settings)

    def _on_settings(self, settings: GuardSettings) -> None:
        self._settings = settings
