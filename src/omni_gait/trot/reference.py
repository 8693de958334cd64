"""The motion that the body should make: the command, ramped, and held on course."""

import math

from dog_model.robot import Robot
from dog_model.state import STILL, BodyVelocity, RobotState, clamp, rotate, wrap_angle
from omni_gait.trot.settings import TrotSettings

_LEAST_PULL = 0.2
"""The share of its acceleration that is left at any speed."""
_SMOOTHING = 0.07
"""Of the acceleration, s at size 1. It hides a follower's feedback on the sway."""
_LEASH, _HEADING_LEASH = 0.3, 0.2
"""Leg lengths, and rad. Larger errors are forgotten, so a blocked motion is not made up later."""
_MOST_SLIP, _ROOM = 0.45, 1.45
"""Soft legs lose this share of a speed. It is made up, to `_ROOM` times the top side speed."""


class VelocityRamp:
    def __init__(self, robot: Robot) -> None:
        self.velocity = STILL
        self.acceleration = (0.0, 0.0)
        """Of the body over the ground, along its level x and y, m/s²."""
        self._smoothing, self._change = _SMOOTHING * math.sqrt(robot.size), (0.0, 0.0)

    def advance(self, goal: BodyVelocity, settings: TrotSettings, elapsed: float) -> None:
        """Straight toward `goal`. It gains the last of its speed gently."""
        vx, vy, turn = self.velocity
        x, y, yaw, speed = goal[0] - vx, goal[1] - vy, goal[2] - turn, math.hypot(vx, vy)
        # A turning body sees a steady course as a changing velocity.
        linear = settings.max_acceleration + abs(turn) * speed
        pull = max(_LEAST_PULL, 1 - settings.acceleration_fade * speed / settings.fast_speed)
        needed = max(
            math.hypot(x / linear, y / linear, yaw / settings.max_turn_acceleration),
            (x * vx + y * vy) / ((speed + 1e-9) * pull * settings.max_acceleration),
        )
        share = elapsed / needed if needed > elapsed else 1.0
        x, y = share * x, share * y
        self.velocity = goal if share == 1.0 else BodyVelocity(vx + x, vy + y, turn + share * yaw)
        (ax, ay), lag = self._change, self._smoothing
        self._change = ax, ay = (lag * ax + x) / (lag + elapsed), (lag * ay + y) / (lag + elapsed)
        vx, vy, turn = self.velocity
        self.acceleration = (ax - turn * vy, ay + turn * vx)


class CourseHold:
    """Where no follower steers, it chases the pose that the command alone would have reached."""

    def __init__(self, robot: Robot, state: RobotState) -> None:
        self._leash, self._yaw = _LEASH * robot.leg_length, state.rpy[2]
        self._ahead = self._left = self._turned = 0.0

    def corrected(
        self, velocity: BodyVelocity, state: RobotState, settings: TrotSettings, elapsed: float
    ) -> BodyVelocity:
        turned, self._yaw = wrap_angle(state.rpy[2] - self._yaw), state.rpy[2]
        self._turned = clamp(self._turned + velocity.yaw * elapsed - turned, _HEADING_LEASH)
        wanted_x, wanted_y = rotate(velocity.x, velocity.y, self._turned)
        made_x, made_y = rotate(state.velocity[0], state.velocity[1], -self._yaw)
        ahead, left = rotate(self._ahead, self._left, -turned)
        slip = min(_MOST_SLIP * abs(velocity.x), _ROOM * settings.max_side_speed - abs(velocity.x))
        leash = max(self._leash, slip / max(settings.course_hold, 1.0))
        self._ahead = clamp(ahead + (wanted_x - made_x) * elapsed, leash)
        self._left = clamp(left + (wanted_y - made_y) * elapsed, self._leash)
        return BodyVelocity(
            velocity.x + settings.course_hold * self._ahead,
            velocity.y + settings.course_hold * self._left,
            velocity.yaw + settings.heading_hold * self._turned,
        )
