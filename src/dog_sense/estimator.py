"""The stage that completes a robot's raw sensors: pose, velocity, joints and contacts."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from dog_model.height_map import HeightMap
from dog_model.robot import Robot
from dog_model.state import Pose2D, RobotState
from dog_sense.velocity import VelocityFilter

if TYPE_CHECKING:
    from dog_sense.fusion import Fusion


class Estimator:
    """It reads only what `robot.sensors` give. A pose from motion capture is taken as it comes."""

    def __init__(self, robot: Robot) -> None:
        self.state: RobotState | None = None
        """The last estimate."""
        self._start, self._velocity = Pose2D(), VelocityFilter()
        self._terrain: HeightMap | None = None
        self._fusion: Fusion | None = None
        if not robot.sensors.pose:
            from dog_sense import fusion  # Importing Numba takes half a second.

            self._fusion = fusion.Fusion.compiled(robot)

    @property
    def pose(self) -> Pose2D:
        return self.state.pose if self.state else self._start

    @property
    def localiser_fault(self) -> str:
        """Why the pose is going without the localiser; empty while that is heeded."""
        return self._fusion.fixes.fault if self._fusion else ""

    def start_at(self, start: Pose2D, terrain: HeightMap | None = None) -> None:
        """Before the first step: where it stands, if not at the origin on ground of height zero."""
        self._start, self._terrain = start, terrain

    def step(self, raw: RobotState, command: Sequence[float] | None = None) -> RobotState:
        """Once a tick, with the angles last sent to the servos, rad; None while they are limp.

        A second call with the same stamp changes nothing.
        """
        if self._fusion is None or raw.covariances:
            if not math.isfinite(sum(raw.velocity)):
                raw = replace(raw, velocity=self._velocity.update(raw.time, raw.position))
            self.state = raw
        elif self.state is None:
            self.state = self._fusion.begin(raw, command, self._start, self._terrain)
        elif raw.time != self.state.time:
            self.state = self._fusion.step(raw, command, raw.time - self.state.time)
        return self.state
