"""What both followers share: how a path ends."""

from abc import ABC, abstractmethod
from enum import Enum

from dog_model.path import PlanarPath
from dog_model.state import BodyVelocity, RobotState


class FollowerStatus(Enum):
    UNDER_WAY = "under way"
    ARRIVED = "arrived"
    STUCK = "failed to make progress"


class Follower(ABC):
    """Turns the robot's pose into a velocity command along one path."""

    def __init__(self, patience: float, least_progress: float) -> None:
        """It gives up after `patience` seconds in which it gains less than `least_progress`, m."""
        self.outcome = FollowerStatus.UNDER_WAY
        self.distance_to_goal = 0.0
        """Along the path, m."""
        self.speed = 0.0
        """The speed that it asks for, m/s."""
        self._patience, self._least_progress = patience, least_progress
        self._progress = self._checkpoint = self._waited = 0.0
        self._last_time: float | None = None

    def step(self, state: RobotState) -> BodyVelocity:
        """The command; zero once the `outcome` is settled. Only time and pose are read."""
        last, self._last_time = self._last_time, state.time
        elapsed = 0.0 if last is None else max(0.0, min(state.time - last, 0.1))
        if self.outcome is FollowerStatus.UNDER_WAY:
            command = self._steer(state, elapsed)
            self._waited += elapsed
            if self._progress > self._checkpoint + self._least_progress:
                self._checkpoint, self._waited = self._progress, 0.0
            if self._waited > self._patience:
                self.outcome = FollowerStatus.STUCK
            if self.outcome is FollowerStatus.UNDER_WAY:
                return command
        self.speed = 0.0
        return BodyVelocity()

    def renewed(self, path: PlanarPath, state: RobotState) -> "Follower | None":
        """A follower that goes on from this one, if `path` is a new plan for the same goal."""
        return None

    @abstractmethod
    def _steer(self, state: RobotState, elapsed: float) -> BodyVelocity:
        """Also advances `_progress`, m, and declares the arrival."""
