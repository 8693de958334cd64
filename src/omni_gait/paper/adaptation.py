"""The paper's twelve manoeuvres on the robot, each with an equal share of the time."""

import math
from collections.abc import Sequence

from dog_model.robot import Robot
from dog_model.state import STILL, BodyVelocity, RobotState, wrap_angle
from omni_gait.balance.adaptation import Adaptation
from omni_gait.balance.learner import Learner
from omni_gait.balance.measurement import Measurement
from omni_gait.gait import GaitStatus
from omni_gait.policies.basis import Basis

MANOEUVRES = 12

_FEWEST_SWINGS = 8
"""Of one manoeuvre. Where the time is too short for that, some manoeuvres are left out."""
_SWINGS_TO_CONVERGE = 60
"""A manoeuvre ends early only after this many."""
_MEASURING_SHARE = 0.55
"""Of the time. The rest goes on settling, and on walking back from the edge of the floor."""
_STOPPING_CYCLES = 2
_RETRIES = 3
"""How many manoeuvres that gave no offset are walked again."""
_SHARPEST_TURN = math.pi / 4
"""The most that the direction changes without a stop, rad. The gait has no ramp of its own."""


class PaperAdaptation(Adaptation):
    def __init__(
        self,
        robot: Robot,
        basis: Basis,
        learner: Learner,
        state: RobotState,
        manoeuvres: Sequence[BodyVelocity],
        period: float,
        duration: float,
    ) -> None:
        """`period` is the gait's, s. `duration`, s, includes the final stop."""
        deadline = duration - _STOPPING_CYCLES * period
        super().__init__(robot, basis, learner, state, deadline, return_speed=1.0)
        self._swing_time = period / 2
        self._waiting, self._retries = list(manoeuvres), _RETRIES
        self._stopping = False

    @property
    def progress(self) -> float:
        return max(super().progress, len(self.samples) / MANOEUVRES)

    @property
    def _over(self) -> bool:
        return super()._over or not (self._waiting or self._measurement)

    def _walk(self, state: RobotState, status: GaitStatus) -> BodyVelocity:
        """It stops before a sharp change of direction, which would throw the robot over."""
        if self._stopping and status.stepping:
            return STILL
        command = super()._walk(state, status)
        self._stopping = status.stepping and _turn(status.velocity, command) > _SHARPEST_TURN
        if self._stopping:
            self._interrupt()
            return STILL
        return command

    def _choose(self, state: RobotState, status: GaitStatus) -> Measurement:
        # One share is kept back, since the last manoeuvre may have a long way to walk back.
        seconds = _MEASURING_SHARE * (self._deadline - self.elapsed) / (len(self._waiting) + 1)
        most = max(_FEWEST_SWINGS, int(seconds / self._swing_time))
        least = min(most, _SWINGS_TO_CONVERGE)
        return Measurement(self._learner, self._waiting.pop(0), least, most)

    def _interrupt(self) -> None:
        if self._measurement:
            self._measurement.pause()

    def _conclude(self, measurement: Measurement) -> None:
        if measurement.offset is None and self._retries:
            self._retries -= 1
            self._waiting.append(measurement.manoeuvre)


def _turn(old: BodyVelocity, new: BodyVelocity) -> float:
    """The angle between their directions, rad."""
    return abs(wrap_angle(math.atan2(new.y, new.x) - math.atan2(old.y, old.x)))
