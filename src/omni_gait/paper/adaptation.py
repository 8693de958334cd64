"""The paper's twelve manoeuvres on the robot, for as long as they take."""

from collections.abc import Sequence

from dog_model.robot import Robot
from dog_model.state import BodyVelocity, RobotState
from omni_gait.balance.adaptation import LONGEST_DURATION, Adaptation
from omni_gait.balance.learner import Learner
from omni_gait.balance.measurement import Measurement
from omni_gait.gait import GaitStatus
from omni_gait.policies.basis import Basis

MANOEUVRES = 12

_SWINGS = (60, 360)
"""The least and the most for one manoeuvre."""
_RETRIES = 3
"""How many manoeuvres that gave no offset are walked again."""


class PaperAdaptation(Adaptation):
    def __init__(
        self,
        robot: Robot,
        basis: Basis,
        learner: Learner,
        state: RobotState,
        manoeuvres: Sequence[BodyVelocity],
    ) -> None:
        super().__init__(robot, basis, learner, state, LONGEST_DURATION, return_speed=1.0)
        self._waiting, self._retries = list(manoeuvres), _RETRIES

    @property
    def progress(self) -> float:
        return max(super().progress, len(self.samples) / MANOEUVRES)

    @property
    def _over(self) -> bool:
        return super()._over or not (self._waiting or self._measurement)

    def _choose(self, state: RobotState, status: GaitStatus) -> Measurement:
        return Measurement(self._learner, self._waiting.pop(0), *_SWINGS)

    def _interrupt(self) -> None:
        if self._measurement:
            self._measurement.pause()

    def _conclude(self, measurement: Measurement) -> None:
        if measurement.offset is None and self._retries:
            self._retries -= 1
            self._waiting.append(measurement.manoeuvre)
