"""What a `Controller` can be asked to do. Each request steers the gait, a tick at a time."""

from abc import ABC, abstractmethod
from typing import Any, cast

from dog_model.errors import RobotError
from dog_model.path import PlanarPath
from dog_model.state import STILL, BodyVelocity, RobotState
from omni_gait.balance.adaptation import Adaptation, check_duration
from omni_gait.balance.learner import Learner
from omni_gait.balance.measurement import Measurement
from omni_gait.following.base import Follower, FollowerStatus
from omni_gait.gait import Gait, Trial
from omni_gait.kit import Kit
from omni_gait.policies.basis import Basis


class Request(ABC):
    steers = True
    """Whether it corrects the robot's course. If not, the gait holds it."""
    learns = False
    """Whether it needs the learner, even when that is frozen."""
    on_map = False
    """Whether it takes states in the map frame."""
    plans_steps = False
    """Whether the navigator has the legs, in place of the gait."""
    done = False

    @abstractmethod
    def step(self, state: RobotState, gait: Gait[Any]) -> BodyVelocity:
        """The command for the gait. A failure is raised as a `RobotError`."""


class Driving(Request):
    steers = False

    def __init__(self, velocity: BodyVelocity) -> None:
        self._velocity, self.done = velocity, velocity == STILL

    def step(self, state: RobotState, gait: Gait[Any]) -> BodyVelocity:
        return self._velocity


class Following(Request):
    def __init__(self, kit: Kit, path: PlanarPath, earlier: Follower | None) -> None:
        self.follower = earlier
        self._kit = kit
        self._path: PlanarPath | None = path

    def step(self, state: RobotState, gait: Gait[Any]) -> BodyVelocity:
        if path := self._path:
            renewed = self.follower.renewed(path, state) if self.follower else None
            self.follower = renewed or self._kit.fitted(gait.policy).follower(path, state)
            self._path = None
        follower = cast(Follower, self.follower)
        velocity = follower.step(state)
        if follower.outcome is FollowerStatus.STUCK:
            raise RobotError(f"the robot {follower.outcome.value}")
        self.done = follower.outcome is FollowerStatus.ARRIVED
        return velocity


class Measuring(Request):
    learns = True

    def __init__(self, measurement: Measurement) -> None:
        self._measurement = measurement

    def step(self, state: RobotState, gait: Gait[Any]) -> BodyVelocity:
        velocity = self._measurement.step(gait.status)
        self.done = self._measurement.done
        return velocity


class Adapting(Request):
    """Begins where the robot comes to stand, and ends by giving the gait the fitted policy."""

    learns = True

    def __init__(self, kit: Kit, basis: Basis, learner: Learner, duration: float) -> None:
        check_duration(duration)
        self.adaptation: Adaptation | None = None
        self._kit, self._basis, self._learner, self._duration = kit, basis, learner, duration

    def step(self, state: RobotState, gait: Gait[Any]) -> BodyVelocity:
        if self.adaptation is None:
            if not gait.standing:
                return STILL
            self.adaptation = self._kit.adaptation(
                self._basis, self._learner, state, self._duration
            )
        velocity = self.adaptation.step(state, gait.status)
        gait.trial = self.adaptation.trial
        if self.adaptation.done:
            gait.policy, self.done = self.adaptation.policy(), True
            gait.trial = Trial()
            self._learner.fade()
        return velocity
