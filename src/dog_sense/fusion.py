"""Odometry and outside fixes together, as a pose that never leaps."""

import math
from collections.abc import Sequence

from dog_model.height_map import HeightMap
from dog_model.robot import Robot
from dog_model.sensing.sensors import NoiseSettings
from dog_model.state import GRAVITY, TICK, ZERO, Fix, Pose2D, RobotState, wrap_angle
from dog_sense.odometry.fixes import Fixes
from dog_sense.odometry.floor import Floor
from dog_sense.odometry.kalman import Pose
from dog_sense.odometry.odometry import Odometry

_LONGEST_GAP = 5 * TICK
"""One sample of the IMU stands for no longer than this, s."""
_EASING_TIME = 0.1
"""The time constant with which a fix's correction is let into the pose, s."""
_EASING_SPEED, _EASING_TURN = 2.0, 2.0
"""At most: m/s at size 1, and rad/s. The gate would take more for a fault."""
_EASED = (0, 1, 2, 5)
"""The places of x, y, z and yaw in a `Pose`."""
_CAUGHT_UP = (0.0, 0.0, 0.0, 0.0)


class Fusion:
    def __init__(self, robot: Robot) -> None:
        noise = NoiseSettings.sized(robot.size, robot.sensors.noise)
        self._odometry = Odometry(robot, noise)
        self.fixes = Fixes(self._odometry.kalman, noise)
        self._floor = Floor(robot)
        self._most_speed = _EASING_SPEED * robot.size
        self._behind = _CAUGHT_UP
        """The given x, y, z and yaw, less the filter's."""

    @classmethod
    def compiled(cls, robot: Robot) -> "Fusion":
        """After a few ticks of another, so that the loop never waits for Numba."""
        trial, joints = cls(robot), robot.standing_joints
        raw = RobotState(0.0, ZERO, ZERO, ZERO, ZERO, (0, 0, GRAVITY), joints, [True] * 4, [1] * 4)
        trial.begin(raw, joints, Pose2D(), None)
        for tick in (1, 2):
            raw.joints = [angle + 0.001 for angle in raw.joints]
            raw.fix = Fix(-tick * TICK, ZERO, ZERO)
            trial.step(raw, joints, TICK)
        return cls(robot)

    def begin(
        self,
        raw: RobotState,
        command: Sequence[float] | None,
        start: Pose2D,
        terrain: HeightMap | None,
    ) -> RobotState:
        self._odometry.begin(raw, command, start, terrain)
        return self._given(raw, may_leap=True, elapsed=0.0)

    def step(self, raw: RobotState, command: Sequence[float] | None, elapsed: float) -> RobotState:
        """A clock that has been set back counts as one tick."""
        if elapsed > _LONGEST_GAP:
            self._odometry.miss(elapsed)
        elapsed = elapsed if 0 < elapsed <= _LONGEST_GAP else TICK
        self._odometry.advance(raw, command, elapsed)
        return self._given(raw, command is None, elapsed)

    def _given(self, raw: RobotState, may_leap: bool, elapsed: float) -> RobotState:
        pose = self._odometry.pose
        self.fixes.follow(raw.time, pose)
        if raw.fix and self.fixes.localise(raw.fix):
            self._hold_back(pose)
            if may_leap:
                self._behind = _CAUGHT_UP
            if not raw.fix.planar:
                self._floor.forget()
        if level := self._floor.update(raw.time, self.fixes.pose, self._odometry.feeling):
            pose = self.fixes.pose
            self.fixes.correct(level)
            self._hold_back(pose)
        pose, covariances = self.fixes.pose, self._odometry.covariances()
        if self._behind is not _CAUGHT_UP:
            pose = self._eased(pose, elapsed)
            for i, gap in zip(_EASED, self._behind, strict=True):
                covariances.pose[i, i] += gap * gap
        return self._odometry.completed(raw, pose, self._behind[3], covariances)

    def _hold_back(self, before: Pose) -> None:
        """A fix has just moved the filter from there."""
        moves = zip(self._behind, _EASED, strict=True)
        x, y, z, yaw = (gap + before[i] - self.fixes.pose[i] for gap, i in moves)
        self._behind = x, y, z, wrap_angle(yaw)

    def _eased(self, pose: Pose, elapsed: float) -> Pose:
        x, y, z, yaw = self._behind
        time = max(_EASING_TIME, math.hypot(x, y, z) / self._most_speed, abs(yaw) / _EASING_TURN)
        kept = 1 - elapsed / time
        self._behind = x, y, z, yaw = kept * x, kept * y, kept * z, kept * yaw
        return pose[0] + x, pose[1] + y, pose[2] + z, pose[3], pose[4], wrap_angle(pose[5] + yaw)
