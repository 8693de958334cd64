"""Where no follower steers, the trot chases the pose that the command alone would have reached."""

from dog_model.robot import Robot
from dog_model.state import BodyVelocity, RobotState, clamp, rotate, wrap_angle
from omni_gait.trot.parameters.settings import TrotSettings

_PULL, _HEADING_PULL = 0.3, 0.2
"""The feedback answers no larger errors than these: leg lengths, and rad."""
_SIDE_MEMORY, _HEADING_MEMORY = 1.0, 1.2
"""A straight course is regained from this far off, in the same units. More is forgotten."""
_CURVING = 0.3
"""From this turn rate on, rad/s, it remembers no more than it answers."""
_MOST_SLIP, _ROOM = 0.45, 1.45
"""Soft legs lose this share of a speed. It is made up, to `_ROOM` times the top side speed."""
_ASTRAY, _LEAST_SHARE = 0.4, 0.3
"""This far past the heading that it answers, rad, it would stop; but it keeps that share."""


class CourseHold:
    def __init__(self, robot: Robot, state: RobotState) -> None:
        self._length, self._yaw = robot.leg_length, state.rpy[2]
        self._ahead = self._left = self._turned = 0.0
        """That pose less the robot's, along the course and across it: m, and rad."""

    def slowed(self, goal: BodyVelocity) -> BodyVelocity:
        """A robot that has lost its heading regains it before its speed, or it would spin on."""
        excess = abs(self._turned) - _HEADING_PULL
        if excess <= 0.0:
            return goal
        share = max(_LEAST_SHARE, 1 - excess / _ASTRAY)
        return BodyVelocity(share * goal.x, share * goal.y, goal.yaw)

    def feedback(
        self, velocity: BodyVelocity, state: RobotState, settings: TrotSettings, elapsed: float
    ) -> BodyVelocity:
        """What to add to `velocity`. A motion that was blocked is not made up for later."""
        straightness = max(0.0, 1 - abs(velocity.yaw) / _CURVING)
        turned, self._yaw = wrap_angle(state.rpy[2] - self._yaw), state.rpy[2]
        turned = self._turned + velocity.yaw * elapsed - turned
        self._turned = clamp(turned, max(_HEADING_PULL, straightness * _HEADING_MEMORY))
        made_x, made_y = rotate(state.velocity[0], state.velocity[1], -self._yaw - self._turned)
        ahead, left = rotate(self._ahead, self._left, -velocity.yaw * elapsed)

        pull = _PULL * self._length
        slip = min(_MOST_SLIP * abs(velocity.x), _ROOM * settings.max_side_speed - abs(velocity.x))
        forward_pull = max(pull, slip / max(settings.course_hold, 1.0))
        lengthwise = abs(velocity.x) > abs(velocity.y)
        memory = max(pull, lengthwise * straightness * _SIDE_MEMORY * self._length)
        self._ahead = clamp(ahead + (velocity.x - made_x) * elapsed, forward_pull)
        self._left = clamp(left + (velocity.y - made_y) * elapsed, memory)
        x, y = rotate(self._ahead, self._left, self._turned)
        return BodyVelocity(
            settings.course_hold * clamp(x, forward_pull),
            settings.course_hold * clamp(y, pull),
            settings.heading_hold * clamp(self._turned, _HEADING_PULL),
        )
