"""Brings a velocity command within what the robot can do."""

import math
from typing import NamedTuple

from dog_model.robot import Robot
from dog_model.state import BodyVelocity
from omni_gait.trot.settings import TrotSettings

_LONGEST_STRIDE = 0.75
"""How far a foot can travel under the body, in leg lengths."""
_SERVO_USE = 0.65
"""A swinging foot's mean speed, as a share of what the hip's servos could give."""
_LEAST_PULL = 0.15
"""The share of its acceleration that is left at the top speed."""


class SpeedLimits(NamedTuple):
    """The half axes of the ellipsoid of feasible commands: m/s, m/s and rad/s."""

    forward: float
    sideways: float
    turn: float

    @classmethod
    def of(cls, robot: Robot, settings: TrotSettings) -> "SpeedLimits":
        """The settings' limits, lowered where the legs' reach or the servos' speed require."""
        hip_speed = min(*robot.joint_speeds[0::3], *robot.joint_speeds[1::3])
        stance_time = settings.duty * settings.period
        side_stride = 2 * (side_room(robot, settings) - max(0.0, usable_spread(robot, settings)))
        ground_speed = min(
            _LONGEST_STRIDE * robot.leg_length / stance_time,
            _SERVO_USE * hip_speed * robot.hip_height * (1 - settings.duty) / settings.duty,
        )
        return cls(
            min(settings.max_speed, ground_speed),
            min(settings.max_side_speed, ground_speed, side_stride / stance_time),
            min(settings.max_turn_rate, 0.6 * ground_speed / robot.stance_radius),
        )

    def scaled(self, command: BodyVelocity, share: float = 1.0) -> BodyVelocity:
        """The command within `share` of the limits, keeping its curve. Not finite means stop."""
        excess = self._use(command) / share
        if excess <= 1.0:
            return command
        if not math.isfinite(excess):
            return BodyVelocity()
        return BodyVelocity(command[0] / excess, command[1] / excess, command[2] / excess)

    def ramped(
        self, velocity: BodyVelocity, goal: BodyVelocity, settings: TrotSettings, elapsed: float
    ) -> BodyVelocity:
        """`velocity`, moved straight toward `goal` for `elapsed` seconds.

        Near the top speed it gains speed gently: leaning forward there trips the leading feet.
        """
        x, y, yaw = goal[0] - velocity[0], goal[1] - velocity[1], goal[2] - velocity[2]
        linear, angular = settings.max_acceleration, settings.max_turn_acceleration
        needed = math.hypot(x / linear, y / linear, yaw / angular)
        if needed == 0.0:
            return goal
        share = min(1.0, elapsed / needed)
        used = self._use(velocity)
        gained = (
            self._use((velocity[0] + share * x, velocity[1] + share * y, velocity[2] + share * yaw))
            - used
        )
        most = elapsed * linear / self.forward * max(_LEAST_PULL, 1 - used**3)
        if gained > most:
            share *= most / gained
        if share == 1.0:
            return goal
        return BodyVelocity(
            velocity[0] + share * x, velocity[1] + share * y, velocity[2] + share * yaw
        )

    def _use(self, velocity: tuple[float, float, float]) -> float:
        """1 on the ellipsoid."""
        x, y, yaw = velocity
        return math.hypot(x / self.forward, y / self.sideways, yaw / self.turn)


def side_room(robot: Robot, settings: TrotSettings) -> float:
    """How far outward of its stance a trotting foot can go before the hip's roll ends, m."""
    leg, drop = robot.legs[0], robot.hip_height + settings.rise
    roll = min(leg.upper[0], 1.0)
    room = (leg.hip[1] + drop * math.sin(roll)) / math.cos(roll) - leg.hip[1]
    return max(room, 0.05 * robot.leg_length)


def usable_spread(robot: Robot, settings: TrotSettings) -> float:
    """The setting `spread`, m, or less where it would leave too little room to step sideways."""
    return min(settings.spread, 0.5 * side_room(robot, settings))
