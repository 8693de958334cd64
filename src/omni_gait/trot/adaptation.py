"""The default gait's minute on the robot."""

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from dog_model.robot import Robot
from dog_model.servos.actuator import ServoFit
from dog_model.servos.identification import Identification
from dog_model.state import STILL, TICK, BodyVelocity, RobotState
from omni_gait.balance.adaptation import Adaptation
from omni_gait.balance.learner import Learner
from omni_gait.balance.measurement import Measurement
from omni_gait.gait import GaitStatus, Trial
from omni_gait.policies.basis import Basis
from omni_gait.policies.response import Response, ResponseRecord
from omni_gait.trot.parameters.settings import TrotSettings
from omni_gait.trot.parameters.speed_limits import Envelope

_SWINGS = 8
"""For one manoeuvre."""
_BOBBING, _BOBS, _BOB_DEPTH = 1.6, 2, 0.08
"""For how long it bobs, s, how often, and how low, in leg lengths."""
_SERVO_FITS = (4.0, 8.0, 16.0, 30.0)
"""When it fits the servos, s."""
_STOPPING_CYCLES = 4
_EASING = 0.1
"""The share of the way covered in a tick; small enough for a late status."""
_RETURN_SPEED = 0.5
"""As a share of the top speed sideways."""


class TrotAdaptation(Adaptation):
    """Bobs on its feet, then takes the most informative manoeuvres that fit the floor area.

    It fits the servos as it goes, so that the offsets are those of the fitted gait.
    """

    def __init__(
        self,
        robot: Robot,
        settings: TrotSettings,
        basis: Basis,
        learner: Learner,
        state: RobotState,
        duration: float,
    ) -> None:
        limits = Envelope.of(robot, settings).nimble
        braking = max(
            limits.forward / settings.max_acceleration, limits.turn / settings.max_turn_acceleration
        )
        deadline = duration - braking - _STOPPING_CYCLES * settings.period
        super().__init__(robot, basis, learner, state, deadline, _RETURN_SPEED * limits.sideways)
        self._settings, self._fit = settings, basis.mean_policy
        self._bob_depth = _BOB_DEPTH * robot.leg_length
        self._servos, self._fit_times = Identification(robot), list(_SERVO_FITS)
        self._fitting: Iterator[ServoFit | None] = iter(())
        self._unanswered: deque[RobotState] = deque(maxlen=10)
        self._motion, self._limits = ResponseRecord(), limits

    def response(self) -> Response | None:
        return self._motion.fit(self._basis.gait, self._limits, self._settings.fast_period)

    def _walk(self, state: RobotState, status: GaitStatus) -> BodyVelocity:
        self._record(state, status)
        if self.elapsed < _BOBBING:
            dip = math.sin(math.pi * _BOBS * self.elapsed / _BOBBING) ** 2
            self.trial = Trial(bob=-self._bob_depth * dip)
            return STILL
        if self.trial.servo is None:
            self.trial = Trial(servo=self._servos.fit_standing())
        elif self._fit_times and self.elapsed >= self._fit_times[0]:
            self._fit_times.pop(0)
            self._fitting = self._servos.fit_swinging()
        if fit := next(self._fitting, None):
            self.trial = Trial(servo=fit)
        if self._measurement is None or self._learner.paused:
            self._lean_on_fit(status)
        return super()._walk(state, status)

    def _record(self, state: RobotState, status: GaitStatus) -> None:
        """The status tells of the command that answered an earlier state."""
        self._unanswered.append(state)
        while self._unanswered and self._unanswered[0].time < status.time + TICK / 2:
            answered = self._unanswered.popleft()
            if answered.time > status.time - TICK / 2 and status.command:
                self._servos.record(answered, status.command)
                if self.elapsed > _SERVO_FITS[0]:
                    self._motion.add(status.velocity, answered)

    def _lean_on_fit(self, status: GaitStatus) -> None:
        """Between manoeuvres, eases the offset to the fit so far.

        One manoeuvre's correction, carried into the opposite one, could topple the robot.
        """
        (x, y), (best_x, best_y) = self._learner.correction, self._fit.offset(status.velocity)
        self._learner.correction = (
            x + _EASING * (best_x - status.offset[0]),
            y + _EASING * (best_y - status.offset[1]),
        )

    def _interrupt(self) -> None:
        self.cancel()

    def _conclude(self, measurement: Measurement) -> None:
        self._fit = self._basis.fit(self.samples)

    def _choose(self, state: RobotState, status: GaitStatus) -> Measurement | None:
        trot, candidates = self._settings, self._basis.manoeuvres
        rates = (trot.max_acceleration, trot.max_acceleration, trot.max_turn_acceleration)
        ramps = np.linalg.norm((candidates - status.velocity) / rates, axis=1)
        hold = (1.5 + _SWINGS / 2) * trot.period
        fitting = self._floor.fits(state.pose, status.velocity, candidates, ramps, hold)
        worth = np.where(fitting, self._basis.information(self.samples) / (ramps + hold), -math.inf)
        if not fitting.any() and self._way_back(state):
            self._returning = True
            return None
        best = candidates[np.argmax(worth)].tolist() if fitting.any() else ()
        return Measurement(self._learner, BodyVelocity(*best), _SWINGS, _SWINGS)
