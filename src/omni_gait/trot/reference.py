"""The motion that the body should make: the command, ramped, and made up for slip."""

import math
from collections.abc import Sequence

from dog_model.robot import Robot
from dog_model.state import STILL, BodyVelocity, clamp
from omni_gait.policies.policy import Policy
from omni_gait.registry import kit_type
from omni_gait.trot.parameters.settings import TrotSettings
from omni_gait.trot.parameters.speed_limits import SpeedLimits

_LEAST_PULL = 0.2
"""The share of its acceleration that is left at any speed."""
_SMOOTHING = 0.07
"""Of the acceleration, s at size 1. It hides a follower's feedback on the sway."""
_SLIP_EASING, _MOST_MAKE_UP = 0.03, 0.3
"""s; and a share of the speed limits."""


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


class SlipMakeUp:
    """Adds the policy's slip to the velocity. It eases, so a policy may arrive in mid-stride."""

    def __init__(self) -> None:
        self.extra = STILL

    def advance(
        self, policy: Policy | None, velocity: BodyVelocity, limits: SpeedLimits, elapsed: float
    ) -> None:
        goal: Sequence[float] = STILL
        if policy is not None and policy.slip is not None and velocity != STILL:
            excess = max(1.0, limits.use(velocity))  # Nothing is known past the ellipsoid.
            known = BodyVelocity(velocity.x / excess, velocity.y / excess, velocity.yaw / excess)
            goal = policy.slip.dot(kit_type(policy.gait).features(known)).tolist()
        elif self.extra == STILL:
            return
        share = min(1.0, elapsed / _SLIP_EASING)
        (x, y, yaw), (forward, sideways, turn) = self.extra, limits
        self.extra = BodyVelocity(
            x + share * (clamp(goal[0], _MOST_MAKE_UP * forward) - x),
            y + share * (clamp(goal[1], _MOST_MAKE_UP * sideways) - y),
            yaw + share * (clamp(goal[2], _MOST_MAKE_UP * turn) - yaw),
        )
