"""The default follower: feed-forward along the path, and feedback across it."""

import math
from typing import ClassVar

from dog_model.geometry.path_fitting import fitted
from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.settings import Settings, setting
from dog_model.state import BodyVelocity, RobotState, rotate, wrap_angle
from omni_gait.following.base import Follower, FollowerStatus
from omni_gait.following.joining import joined
from omni_gait.following.tracked_path import TrackedPath
from omni_gait.trot.parameters.speed_limits import SpeedLimits

_PROJECTION_RATE = 15.0
"""How quickly the reference slides along the path to stay beside the robot, 1/s."""
_LAG = 0.15
"""The pace runs at most this long, s, of acceleration ahead of the robot's real progress."""
_MOST_CORRECTION = 0.4
_MOST_BIAS = 0.25
"""This and the last are shares of the cruising speed and turn rate."""


class FollowerSettings(Settings):
    section: ClassVar[str] = "path_follower"

    speed: float = setting(0.53, "m/s", "The cruising speed.", 0.01, 4.0, scaled=True)
    side_share: float = setting(0.92, "", "The share of it that is used sideways.", 0.1, 1.0)
    turn_rate: float = setting(3.5, "rad/s", "The fastest turn.", 0.05, 6.0, scaled=True)
    acceleration: float = setting(1.4, "m/s²", "For starts, corners and the goal.", 0.05, 5.0)
    lead: float = setting(
        0.0149, "s", "The lag that feed-forward allows for, until `adapt`.", 0.0, 0.5
    )
    position_gain: float = setting(8.5, "1/s", "Feedback on distance.", 0.1, 30.0, scaled=True)
    heading_gain: float = setting(10.9, "1/s", "Feedback on heading.", 0.1, 30.0, scaled=True)
    bias_rate: float = setting(
        0.796, "1/s", "How quickly steady slip is learned and cancelled.", 0.0, 10.0, scaled=True
    )
    goal_tolerance: float = setting(0.008, "m", "Close enough to the goal.", 0.001, 1.0)
    heading_tolerance: float = setting(0.03, "rad", "Close enough to its heading.", 0.005, 3.2)
    patience: float = setting(5.0, "s", "It gives up after this long without progress.", 0.5, 600.0)


class PathFollower(Follower):
    def __init__(
        self,
        robot: Robot,
        settings: FollowerSettings,
        path: PlanarPath,
        state: RobotState,
        distance_left: float | None = None,
    ) -> None:
        """Building it takes time in proportion to the path's length; each `step` does not.

        With `distance_left`, m, the robot is already that near the path's end.
        """
        self._radius = robot.stance_radius
        super().__init__(settings.patience, least_progress=0.1 * self._radius)
        self._robot, self._settings, self._path = robot, settings, fitted(path)
        path = self._path
        if path.fitted or distance_left is not None:
            path = joined(path, state.pose, self._radius, distance_left)
        self._course = TrackedPath(path, state.pose, self._radius)
        limits = SpeedLimits(
            settings.speed, settings.side_share * settings.speed, settings.turn_rate
        )
        self._course.plan_speeds(limits, settings.acceleration)
        _, _, _, along_x, along_y, _, self.distance_to_goal, _ = self._course.at(0.0)
        # A path that replaces another is taken up at the robot's present speed.
        self._pace = max(0.0, along_x * state.velocity[0] + along_y * state.velocity[1])
        self._real_pace = self._pace
        self._bias = (0.0, 0.0, 0.0)
        self._behind = 0.0
        """How far the robot trails the reference, m."""

    def renewed(self, path: PlanarPath, state: RobotState) -> "PathFollower | None":
        moved = math.dist(path.goal[:2], self._path.goal[:2])
        if self.outcome is not FollowerStatus.UNDER_WAY or moved > self._radius:
            return None
        # Near the goal, a plan has too few steps to be known for one.
        path = fitted(path, planned=self._path.fitted)
        follower = PathFollower(self._robot, self._settings, path, state, self.distance_to_goal)
        follower._bias, follower._waited = self._bias, self._waited
        follower._checkpoint = self._checkpoint - (self._progress - self._behind)
        before, after = self._course.at(self._progress)[3:6], follower._course.at(0.0)[3:6]
        share = before[0] * after[0] + before[1] * after[1] + before[2] * after[2] * self._radius**2
        follower._pace = max(0.0, share) * self._pace
        follower._real_pace = max(0.0, share) * self._real_pace
        return follower

    def _steer(self, state: RobotState, elapsed: float) -> BodyVelocity:
        settings, yaw = self._settings, state.rpy[2]
        error_x, error_y, error_yaw = self._track(state, elapsed)
        distance = math.hypot(error_x, error_y)
        if (
            self._course.length - self._progress <= settings.goal_tolerance / 2
            and distance <= settings.goal_tolerance
            and abs(error_yaw) <= settings.heading_tolerance
        ):
            self.outcome = FollowerStatus.ARRIVED

        ahead = self._progress + self._pace * settings.lead
        _, _, _, along_x, along_y, along_yaw, _, safe_square = self._course.at(ahead)
        # Far from the path, getting back to it comes before getting on.
        astray = math.hypot(distance, self._radius * error_yaw) / (0.4 * self._radius)
        safe = math.sqrt(max(safe_square, 0.0)) / (1 + astray**4)
        # Asking for more than the gait gives would drown the feedback.
        self._pace = pace = min(
            safe,
            self._pace + settings.acceleration * elapsed,
            self._real_pace + max(settings.acceleration * _LAG, 0.3 * self._real_pace),
        )
        self.speed = pace * math.hypot(along_x, along_y)

        forward, left = rotate(along_x, along_y, -yaw - pace * along_yaw * settings.lead)
        fix_x, fix_y, fix_yaw = self._feedback(*rotate(error_x, error_y, -yaw), error_yaw, elapsed)
        return BodyVelocity(pace * forward + fix_x, pace * left + fix_y, pace * along_yaw + fix_yaw)

    def _track(self, state: RobotState, elapsed: float) -> tuple[float, float, float]:
        """Moves the reference on, never back, and returns it less the robot's pose.

        It only ever slides, so it can't jump to another part of a path that crosses itself.
        """
        course = self._course
        expected = min(self._progress + self._pace * elapsed, course.length)
        x, y, yaw, along_x, along_y, along_yaw, self.distance_to_goal, _ = course.at(expected)
        error_x, error_y = x - state.position[0], y - state.position[1]
        error_yaw = wrap_angle(yaw - state.rpy[2])
        behind = error_x * along_x + error_y * along_y + error_yaw * along_yaw * self._radius**2
        self._behind = behind - (expected - self._progress)
        slid = expected - min(1.0, _PROJECTION_RATE * elapsed) * behind
        fastest = self._progress + 2 * self._settings.speed * elapsed
        gained = max(0.0, min(slid, fastest, course.length) - self._progress)
        self._progress += gained
        self._real_pace = (_LAG / 3 * self._real_pace + gained) / (_LAG / 3 + elapsed)
        return error_x, error_y, error_yaw

    def _feedback(
        self, x: float, y: float, yaw: float, elapsed: float
    ) -> tuple[float, float, float]:
        """Proportional and integral, on errors in the body's frame, where slip is steady."""
        settings, (bias_x, bias_y, bias_yaw) = self._settings, self._bias
        speed, turn_rate, share = settings.speed, settings.turn_rate, settings.bias_rate * elapsed
        x, y = _limited(
            settings.position_gain * x, settings.position_gain * y, _MOST_CORRECTION * speed
        )
        yaw = _limited(settings.heading_gain * yaw, 0.0, _MOST_CORRECTION * turn_rate)[0]
        bias_x, bias_y = _limited(bias_x + share * x, bias_y + share * y, _MOST_BIAS * speed)
        bias_yaw = _limited(bias_yaw + share * yaw, 0.0, _MOST_BIAS * turn_rate)[0]
        self._bias = bias_x, bias_y, bias_yaw
        return x + bias_x, y + bias_y, yaw + bias_yaw


def _limited(x: float, y: float, most: float) -> tuple[float, float]:
    length = math.hypot(x, y)
    return (x, y) if length <= most else (x * most / length, y * most / length)
