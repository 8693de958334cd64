"""Walks the manoeuvres from which one robot's policy is fitted."""

from abc import ABC, abstractmethod
from statistics import fmean

from dog_model.errors import InputError, RobotError
from dog_model.robot import Robot
from dog_model.state import STILL, BodyVelocity, RobotState
from omni_gait.balance.floor_area import FloorArea
from omni_gait.balance.learner import Learner
from omni_gait.balance.measurement import Measurement
from omni_gait.gait import GaitStatus, Trial
from omni_gait.policies.basis import Basis
from omni_gait.policies.policy import Policy
from omni_gait.policies.response import Response
from omni_gait.policies.samples import Samples

DURATION = 60.0
"""The usual time on the robot, s."""
LONGEST_DURATION = 3600.0

_SHORTEST_DURATION = 5.0
_WELL_INSIDE = 0.4
"""The share of the floor area's room within which a robot that walks back has arrived."""


def check_duration(duration: float) -> None:
    if not _SHORTEST_DURATION <= duration <= LONGEST_DURATION:
        raise InputError(
            f"adapting takes {_SHORTEST_DURATION:g} to {LONGEST_DURATION:g} s, not {duration:g}"
        )


class Adaptation(ABC):
    """Its owner updates the learner and hands the correction to the gait, as in any walking.

    Each gait chooses its own manoeuvres. All walk back from the floor area's edge.
    """

    def __init__(
        self,
        robot: Robot,
        basis: Basis,
        learner: Learner,
        state: RobotState,
        deadline: float,
        return_speed: float,
    ) -> None:
        """It begins its last stop after `deadline`, s."""
        self.samples = Samples(basis.gait)
        self.elapsed = 0.0
        """Robot time so far, s."""
        self.done = False
        """The manoeuvres are over, and the robot has stopped stepping."""
        self.trial = Trial()
        """For `Gait.trial`."""
        self._basis, self._learner, self._floor = basis, learner, FloorArea(robot, state.pose)
        self._deadline, self._return_speed = deadline, return_speed
        self._last_time = state.time
        self._measurement: Measurement | None = None
        self._returning = False
        self._warps: list[float] = []

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return min(1.0, self.elapsed / self._deadline)

    @property
    def warp(self) -> float:
        """The mean at which the samples were taken, m."""
        return fmean(self._warps or [0.0])

    def step(self, state: RobotState, status: GaitStatus) -> BodyVelocity:
        """The command for the gait."""
        self.elapsed += max(0.0, min(state.time - self._last_time, 1.0))
        self._last_time = state.time
        if self._over:
            self.cancel()
            self.done = not status.stepping
            return STILL
        return self._walk(state, status)

    def cancel(self) -> None:
        """Leaves the learner as it is in ordinary walking."""
        self._measurement = None
        self._learner.restart(steady=False)

    def policy(self) -> Policy:
        """The fit. It includes what the learner has found, so fade that when installing it."""
        self.check_samples()
        return self._basis.fit(self.samples).with_findings(
            self.warp, self.trial.servo, self.response()
        )

    def response(self) -> Response | None:
        """How the body has answered the commands, if this gait learns that."""
        return None

    def check_samples(self) -> None:
        """Raises `RobotError` if they are too few for a fit."""
        if len(self.samples) < 3:
            raise RobotError(
                f"only {len(self.samples)} manoeuvres gave an offset, and a fit needs 3;"
                " adapt for longer, or check the foot contacts"
            )

    @property
    def _over(self) -> bool:
        return self.elapsed >= self._deadline

    def _walk(self, state: RobotState, status: GaitStatus) -> BodyVelocity:
        self._returning |= self._floor.must_turn_back(state)
        if self._returning and (way := self._way_back(state)):
            self._interrupt()
            return BodyVelocity(self._return_speed * way[0], self._return_speed * way[1])
        self._returning = False
        measurement = self._measurement = self._measurement or self._choose(state, status)
        if measurement is None:
            return status.velocity
        command = measurement.step(status)
        if measurement.done:
            self._measurement = None
            if measurement.offset is not None:
                self.samples = self.samples.plus(measurement.manoeuvre, measurement.offset)
                self._warps.append(status.warp)
            self._conclude(measurement)
        return command

    def _way_back(self, state: RobotState) -> tuple[float, float] | None:
        return self._floor.way_back(state.pose, _WELL_INSIDE)

    @abstractmethod
    def _choose(self, state: RobotState, status: GaitStatus) -> Measurement | None:
        """The next manoeuvre, if there is one yet."""

    @abstractmethod
    def _interrupt(self) -> None:
        """The robot must leave its manoeuvre, to walk back."""

    @abstractmethod
    def _conclude(self, measurement: Measurement) -> None:
        """A manoeuvre is over, and its offset, if any, among the samples."""
