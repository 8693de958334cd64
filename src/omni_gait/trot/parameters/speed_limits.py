"""Brings a velocity command within what the robot can do."""

import math
from typing import NamedTuple

import numpy as np

from dog_model.allowance import lowered
from dog_model.robot import Robot
from dog_model.state import STILL, BodyVelocity, clamp
from omni_gait.policies.features import feature_matrix
from omni_gait.policies.policy import Policy
from omni_gait.trot.parameters.settings import TrotSettings

_LONGEST_STRIDE = 1.1
"""How far a foot can travel under the body, in leg lengths."""
_NIMBLE = 1.4
"""Up to this multiple of its top speed sideways, it goes any way. Faster, only straight ahead."""
_CRUISING, _MOST_SLIP = 0.8, 0.2
"""Shares of the limits: at which the slip is judged, and the most that counts."""


class SpeedLimits(NamedTuple):
    """The half axes of the ellipsoid of feasible commands: m/s, m/s and rad/s."""

    forward: float
    sideways: float
    turn: float

    def use(self, velocity: BodyVelocity) -> float:
        """1 on the ellipsoid."""
        x, y, yaw = velocity
        return math.hypot(x / self.forward, y / self.sideways, yaw / self.turn)


class Envelope(NamedTuple):
    """The feasible commands: an ellipsoid, and a cone that reaches forward from it."""

    nimble: SpeedLimits
    top_speed: float
    """Straight ahead, m/s."""

    @classmethod
    def of(cls, robot: Robot, settings: TrotSettings) -> "Envelope":
        """The settings' limits, lowered where the legs' reach or the servos' speed require."""
        servo_bound = settings.servo_use * hip_speed(robot, settings.fast_period) * robot.hip_height
        share = min(1.0, servo_bound / min(settings.max_speed, _NIMBLE * settings.max_side_speed))
        stance_time = settings.fast_duty * settings.fast_period
        reach_bound = _LONGEST_STRIDE * robot.leg_length / stance_time
        top_speed = min(settings.max_speed, servo_bound, reach_bound)
        sideways = min(share * settings.max_side_speed, 0.6 * reach_bound)
        turn = min(share * settings.max_turn_rate, sideways / (0.8 * robot.stance_radius))
        return cls(SpeedLimits(min(top_speed, _NIMBLE * sideways), sideways, turn), top_speed)

    def scaled(self, command: BodyVelocity, share: float = 1.0) -> BodyVelocity:
        """The command within `share` of the limits, keeping its curve. Not finite means stop."""
        x, y, yaw = command
        if not math.isfinite(x + y + yaw):
            return STILL
        forward, sideways, turn = self.nimble
        aside = math.hypot(y / sideways, yaw / turn)
        use = math.hypot(x / forward, aside)
        excess = (min(use, x / self.top_speed + aside) if x > 0 else use) / share
        return command if excess <= 1.0 else BodyVelocity(x / excess, y / excess, yaw / excess)


def with_slip(robot: Robot, settings: TrotSettings, policy: Policy | None) -> TrotSettings:
    """The servos limit the legs' speed. A body that is known to outrun its legs may go faster."""
    if policy is None or policy.slip is None:
        return settings
    forward, sideways, _ = Envelope.of(robot, settings).nimble
    ways = np.array([(forward, 0, 0), (-forward, 0, 0), (0, sideways, 0), (0, -sideways, 0)])
    slips = feature_matrix(policy.gait, _CRUISING * ways) @ policy.slip.T
    share = np.mean((slips * ways).sum(axis=1) / (ways * ways).sum(axis=1)) / _CRUISING
    return lowered(settings, {"servo_use": 1 - clamp(float(share), _MOST_SLIP)})


def hip_speed(robot: Robot, period: float) -> float:
    """The peak speed, rad/s, at which the hips' servos can swing to and fro with that period, s."""
    actuator, hips = robot.actuator, [joint for joint in range(12) if joint % 3 < 2]
    rated = min(robot.rated_speeds[joint] for joint in hips)
    impedance = math.hypot(actuator.damping, actuator.armature * math.tau / period)
    if actuator.ideal or not impedance:
        return rated
    return min(rated, min(robot.joint_efforts[joint] for joint in hips) / impedance)
