"""How the body departs from its reference, looked ahead to when a command will act."""

import math
from collections import deque

from dog_model.robot import Robot
from dog_model.state import TICK, BodyPose, BodyVelocity, RobotState, clamp, rotate
from omni_gait.trot.parameters.settings import TrotSettings

_GYRO_SHARE = 0.7
"""Of each new sample in the smoothed rate."""
_MAX_RATE = 3.0
"""rad/s. Feedback from a knock or a faulty gyro stays bounded."""
_SPEED_SMOOTHING, _SHORTFALL_SMOOTHING = 0.005, 0.2
"""s at size 1."""
_BODY_LAG = 0.12
"""A body follows its legs by up to this, s at size 1. That is no shortfall."""
_CREEP = 0.1
"""m/s at size 1. Falling short of a speed below this means little."""


class BodyError:
    """In the body's level frame. All is zero while the robot stands."""

    def __init__(self, robot: Robot) -> None:
        self.roll = self.pitch = 0.0
        """As measured, less the body pose's, rad."""
        self.coming_roll = self.coming_pitch = self.roll_rate = self.pitch_rate = 0.0
        """As expected once the command acts, rad and rad/s."""
        self.turn_rate = 0.0
        """rad/s."""
        self.vx = self.vy = 0.0
        """m/s."""
        self.velocity = (0.0, 0.0, 0.0)
        """Not an error, but as measured, m/s."""
        self.shortfall = 0.0
        """The share of its speed that it has lately failed to make."""
        self._pace = math.sqrt(robot.size)
        self._gyro = self._due = (0.0, 0.0)
        self._under_way: deque[tuple[float, float]] = deque()
        """Changes of the rates that the damping has asked for, and the gyro has yet to show."""

    def update(
        self,
        state: RobotState,
        velocity: BodyVelocity,
        pose: BodyPose,
        delay: float,
        settings: TrotSettings,
        elapsed: float,
    ) -> None:
        (roll, pitch, yaw), (roll_rate, pitch_rate, turn_rate) = state.rpy, state.gyro
        vx, vy = rotate(state.velocity[0], state.velocity[1], -yaw)
        self.velocity = (vx, vy, state.velocity[2])
        self.roll, self.pitch = roll - pose.roll, pitch - pose.pitch
        self.turn_rate = turn_rate - velocity.yaw

        x, y, pace = vx - velocity.x, vy - velocity.y, self._pace
        share = elapsed / (_SPEED_SMOOTHING * pace + elapsed)
        self.vx += share * (x - self.vx)
        self.vy += share * (y - self.vy)
        (x, y), share = self._due, elapsed / (_BODY_LAG * pace + delay)
        self._due = x, y = x + share * (velocity.x - x), y + share * (velocity.y - y)
        shortfall = min(
            _shortfall(vx, vy, x, y, pace), _shortfall(vx, vy, velocity.x, velocity.y, pace)
        )
        self.shortfall += elapsed / (_SHORTFALL_SMOOTHING * pace) * (shortfall - self.shortfall)

        x, y = self._gyro
        x += _GYRO_SHARE * (clamp(roll_rate, _MAX_RATE) - x)
        y += _GYRO_SHARE * (clamp(pitch_rate, _MAX_RATE) - y)
        self._gyro, under_way = (x, y), self._under_way
        while len(under_way) > delay / TICK - 0.5:
            under_way.popleft()
        for roll_change, pitch_change in under_way:
            x, y = x + roll_change, y + pitch_change
        self.roll_rate, self.pitch_rate = x, y
        ahead = settings.look_ahead * delay
        self.coming_roll, self.coming_pitch = self.roll + ahead * x, self.pitch + ahead * y
        trust = -settings.damping_trust * elapsed
        under_way.append((trust * settings.roll_damping * x, trust * settings.pitch_damping * y))


def _shortfall(vx: float, vy: float, due_x: float, due_y: float, pace: float) -> float:
    missing = (due_x - vx) * due_x + (due_y - vy) * due_y
    return missing / (due_x * due_x + due_y * due_y + (_CREEP * pace) ** 2)
