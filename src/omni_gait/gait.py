"""What both trots share: the clock, the centre offset, and what they tell the learner."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, NamedTuple

from dog_model.robot import Robot
from dog_model.servos.actuator import ServoFit
from dog_model.settings import SettingsT
from dog_model.state import LONGEST_TICK, TICK, UPRIGHT, BodyVelocity, RobotState, clamp
from omni_gait.policies.policy import Offset, Policy

PAIRS = ((0, 3), (1, 2))
"""The front and the back leg of each diagonal. They swing in this order, half a cycle apart."""

MAX_WARP = 0.03
"""In leg lengths."""

POLICY_BLEND = 0.5
"""How long a new policy takes to replace the old one, s."""
_MAX_OFFSET = 0.3
"""In leg lengths. No policy can push the body further than this."""


class GaitStatus(NamedTuple):
    time: float = 0.0
    """The stamp of the state that the gait last answered, s."""
    stepping: bool = False
    phase: float = 0.0
    """The share of the cycle that has passed. The pairs lift at 0 and at 0.5."""
    swing: float = 0.5
    """The share of the cycle that a foot spends in the air."""
    velocity: BodyVelocity = BodyVelocity()
    """The command, after limits."""
    offset: Offset = (0.0, 0.0)
    """The policy's centre offset plus the correction, m, in the body's frame."""
    warp: float = 0.0
    """The policy's warp plus the learner's, m."""
    capped: bool = False
    """The command was past the gait's limits."""
    delay: float = 0.0
    """The share of a cycle by which the sensors lag behind the phase."""
    command: Sequence[float] = ()
    """The joint targets, rad."""


class Trial(NamedTuple):
    """What `adapt` asks of the gait, beside a velocity."""

    bob: float = 0.0
    """Added to the body's height, m."""
    servo: ServoFit | None = None
    """In place of the policy's."""


class Gait(ABC, Generic[SettingsT]):
    """Turns a velocity command into joint targets. It begins and ends in `Robot.stance`."""

    def __init__(self, robot: Robot, settings: SettingsT, policy: Policy | None = None) -> None:
        self.robot = robot
        self.settings = settings
        """May be replaced at any time; the change is taken up between swings."""
        self.correction: Offset = (0.0, 0.0)
        """Added to the policy's offset, m. The balance learner sets it."""
        self.warp = 0.0
        """Added to the policy's warp, m, by the default trot. The learner sets this too."""
        self.steered = True
        """False when no follower corrects its course. The default trot then holds its heading."""
        self.body_pose = UPRIGHT
        """The default trot carries the body so, as far as the legs allow."""
        self.trial = Trial()
        self.status = GaitStatus()
        self._policy = policy
        self._policy_gap: Offset = (0.0, 0.0)
        self._blend_left = 0.0
        self._last_time: float | None = None

    @property
    def policy(self) -> Policy | None:
        return self._policy

    @policy.setter
    def policy(self, policy: Policy | None) -> None:
        """A new policy blends in, so it may arrive mid-stride."""
        old_x, old_y = self._policy_offset(self.status.velocity, 0.0)
        self._policy, self._blend_left = policy, 0.0
        new_x, new_y = self._policy_offset(self.status.velocity, 0.0)
        self._policy_gap, self._blend_left = (old_x - new_x, old_y - new_y), 1.0

    @property
    @abstractmethod
    def standing(self) -> bool:
        """Whether it is at rest in `Robot.stance`."""

    @abstractmethod
    def step(self, state: RobotState, command: BodyVelocity) -> list[float]:
        """Twelve joint targets, rad. A zero or non-finite command brings it to a stand."""

    def afresh(self) -> "Gait[SettingsT]":
        """Standing, with the same balance. What it felt of the ground during a stop was false."""
        gait = type(self)(self.robot, self.settings, self.policy)
        gait.correction, gait.warp = self.correction, self.warp
        return gait

    def _elapsed(self, time: float) -> float:
        """Since the last state, s. Phase follows stamps, so a slow simulator changes nothing."""
        last, self._last_time = self._last_time, time
        return TICK if last is None else max(0.0, min(time - last, LONGEST_TICK))

    def _center_offset(self, velocity: BodyVelocity, elapsed: float) -> Offset:
        x, y = self._policy_offset(velocity, elapsed)
        most = _MAX_OFFSET * self.robot.leg_length
        return (
            clamp(x + self.correction[0], most),
            clamp(y + self.correction[1], most),
        )

    def _policy_offset(self, velocity: BodyVelocity, elapsed: float) -> Offset:
        x, y = self._policy.offset(velocity) if self._policy else (0.0, 0.0)
        self._blend_left = left = max(0.0, self._blend_left - elapsed / POLICY_BLEND)
        return x + left * self._policy_gap[0], y + left * self._policy_gap[1]
