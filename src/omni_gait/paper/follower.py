"""Kolter and Ng's follower: head for a point further along, and turn toward another's heading."""

import math
from typing import ClassVar

from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.settings import Settings, setting
from dog_model.state import BodyVelocity, RobotState, rotate, wrap_angle
from omni_gait.following.base import Follower, FollowerStatus
from omni_gait.following.tracked_path import TrackedPath


class PaperFollowerSettings(Settings):
    section: ClassVar[str] = "path_follower.paper"

    look_ahead: float = setting(0.0417, "m", "d_dist, for the direction.", 0.01, 2.0, scaled=True)
    turn_look_ahead: float = setting(0.0634, "m", "d_ang, for the heading.", 0.0, 2.0, scaled=True)
    turn_gain: float = setting(2.68, "", "c_ω, the skew for each radian of error.", 0.05, 20.0)
    goal_tolerance: float = setting(0.015, "m", "Close enough to the goal.", 0.001, 1.0)
    patience: float = setting(
        10.0, "s", "It gives up after this long without progress.", 0.5, 600.0
    )


class PaperFollower(Follower):
    """Its command is for `PaperGait`: a unit direction, and the skew in place of a turn rate."""

    def __init__(
        self, robot: Robot, settings: PaperFollowerSettings, path: PlanarPath, state: RobotState
    ) -> None:
        radius = robot.stance_radius
        super().__init__(settings.patience, least_progress=0.1 * radius)
        self._settings = settings
        # This gait can't turn on the spot, so headings count for nothing in its progress.
        self._course = TrackedPath(path, state.pose, radius, turn_weight=0.0)
        self.distance_to_goal = self._course.length

    def _steer(self, state: RobotState, elapsed: float) -> BodyVelocity:
        settings, course, (x, y, yaw) = self._settings, self._course, state.pose
        here = course.at(self._progress)
        passed = (x - here[0]) * here[3] + (y - here[1]) * here[4]
        target = course.at(self._progress + settings.look_ahead)
        distance = math.hypot(target[0] - x, target[1] - y)
        if distance < settings.look_ahead / 2:  # At a reversal the nearest point never moves on.
            passed = max(passed, course.spacing / 2)
        self._progress = min(self._progress + max(0.0, passed), course.length)
        self.distance_to_goal = max(course.length - self._progress, distance)
        self.speed = math.hypot(state.velocity[0], state.velocity[1])
        if (
            self._progress + settings.look_ahead >= course.length
            and distance <= settings.goal_tolerance
        ):
            self.outcome = FollowerStatus.ARRIVED
        heading = course.at(self._progress + settings.turn_look_ahead)[2]
        forward, left = rotate(1.0, 0.0, math.atan2(target[1] - y, target[0] - x) - yaw)
        return BodyVelocity(forward, left, settings.turn_gain * wrap_angle(heading - yaw))
