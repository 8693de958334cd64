"""Walks the manoeuvres from which one robot's policy is fitted."""

import math
from dataclasses import replace
from statistics import fmean

import numpy as np

from dog_model.errors import InputError, RobotError
from dog_model.state import BodyVelocity, RobotState
from omni_gait.balance.arena import Arena
from omni_gait.balance.learner import Learner
from omni_gait.balance.manoeuvres import spread_manoeuvres
from omni_gait.balance.measurement import Measurement
from omni_gait.gait import GaitStatus
from omni_gait.kit import Kit
from omni_gait.policies.basis import Basis
from omni_gait.policies.policy import Policy
from omni_gait.policies.samples import Samples
from omni_gait.trot.settings import TrotSettings
from omni_gait.trot.speed_limits import SpeedLimits

DURATION = 60.0
"""The default gait's whole time on the robot, s."""

_SWINGS = (8, 8)
"""The least and the most swings for one manoeuvre."""
_PAPER_SWINGS = (60, 360)
_PAPER_MANOEUVRES = 12
_PAPER_RETRIES = 3
"""How many manoeuvres that gave no offset are walked again."""

_PAPER_PATIENCE = 3600.0
"""s."""
_STOPPING_CYCLES = 3
_EASING = 0.1
"""The share of the way covered in a tick; small enough for a late status."""
_RETURN_SPEED = 0.5
"""As a share of the top speed sideways."""


class Adaptation:
    """Its owner updates the learner and hands the correction to the gait, as in any walking.

    With the default gait it takes the most informative manoeuvre that fits the arena, until the
    time is up. With the paper's, it takes twelve fixed ones. Both walk back from the arena's edge.
    """

    def __init__(
        self,
        kit: Kit,
        basis: Basis,
        learner: Learner,
        state: RobotState,
        duration: float = DURATION,
    ) -> None:
        """`duration`, s, includes the final stop. The paper's gait takes as long as it needs."""
        if not 5.0 <= duration <= _PAPER_PATIENCE:
            raise InputError(f"adapting takes 5 to {_PAPER_PATIENCE:g} s, not {duration:g}")
        self.samples = Samples(kit.name)
        self.elapsed = 0.0
        """Robot time so far, s."""
        self.done = False
        """The manoeuvres are over, and the robot has stopped stepping."""
        self._basis, self._learner, self._arena = basis, learner, Arena(kit.robot, state.pose)
        self._last_time = state.time
        self._measurement: Measurement | None = None
        self._returning = False
        self._twists: list[float] = []
        self._fit = basis.mean_policy
        self._fixed = spread_manoeuvres(kit, _PAPER_MANOEUVRES)
        self._retries = _PAPER_RETRIES
        self._trot = trot = kit.settings[0] if isinstance(kit.settings[0], TrotSettings) else None
        self._deadline, self._return_speed = _PAPER_PATIENCE, 1.0
        if trot:
            limits = SpeedLimits.of(kit.robot, trot)
            braking = max(
                limits.forward / trot.max_acceleration, limits.turn / trot.max_turn_acceleration
            )
            self._deadline = duration - braking - _STOPPING_CYCLES * trot.period
            self._return_speed = _RETURN_SPEED * limits.sideways

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        taken = 0.0 if self._trot else len(self.samples) / _PAPER_MANOEUVRES
        return min(1.0, max(taken, self.elapsed / self._deadline))

    @property
    def twist(self) -> float:
        """The mean at which the samples were taken, m."""
        return fmean(self._twists or [0.0])

    def step(self, state: RobotState, status: GaitStatus) -> BodyVelocity:
        """The command for the gait. Of the state, it reads time, pose and velocity."""
        self.elapsed += max(0.0, min(state.time - self._last_time, 1.0))
        self._last_time = state.time
        if self.elapsed >= self._deadline or not (self._trot or self._fixed or self._measurement):
            self.cancel()
            self.done = not status.stepping
            return BodyVelocity()
        if self._trot and (self._measurement is None or self._learner.paused):
            self._lean_on_fit(status)
        self._returning |= self._arena.must_turn_back(state)
        if self._returning and (way := self._arena.way_back(state.pose, 0.4)):
            self._interrupt()
            return BodyVelocity(self._return_speed * way[0], self._return_speed * way[1])
        self._returning = False
        if self._measurement is None:
            self._measurement = self._choose(state, status)
        return self._measure(self._measurement, status) if self._measurement else status.velocity

    def cancel(self) -> None:
        """Leaves the learner as it is in ordinary walking."""
        self._measurement = None
        self._learner.restart(steady=False)

    def policy(self) -> Policy:
        """The fit. It includes what the learner has found, so clear that when installing it."""
        self.check_samples()
        return replace(self._basis.fit(self.samples), twist=self.twist)

    def check_samples(self) -> None:
        """Raises `RobotError` if they are too few for a fit."""
        if len(self.samples) < 3:
            raise RobotError(
                f"only {len(self.samples)} manoeuvres gave an offset; check the foot contacts"
            )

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
        if self._trot:
            self.cancel()
        elif self._measurement:
            self._measurement.pause()

    def _measure(self, measurement: Measurement, status: GaitStatus) -> BodyVelocity:
        command = measurement.step(status)
        if measurement.done:
            self._measurement = None
            if measurement.offset is not None:
                self.samples = self.samples.plus(measurement.manoeuvre, measurement.offset)
                self._twists.append(status.twist)
                self._fit = self._basis.fit(self.samples) if self._trot else self._fit
            elif self._retries and not self._trot:
                self._retries -= 1
                self._fixed.append(measurement.manoeuvre)
        return command

    def _choose(self, state: RobotState, status: GaitStatus) -> Measurement | None:
        trot, candidates = self._trot, self._basis.manoeuvres
        if trot is None:
            return Measurement(self._learner, self._fixed.pop(0), *_PAPER_SWINGS)
        rates = (trot.max_acceleration, trot.max_acceleration, trot.max_turn_acceleration)
        ramps = np.linalg.norm((candidates - status.velocity) / rates, axis=1)
        hold = (1.5 + _SWINGS[1] / 2) * trot.period
        fitting = self._arena.fits(state.pose, status.velocity, candidates, ramps, hold)
        worth = np.where(fitting, self._basis.information(self.samples) / (ramps + hold), -math.inf)
        if not fitting.any() and self._arena.way_back(state.pose, 0.4):
            self._returning = True
            return None
        best = candidates[np.argmax(worth)].tolist() if fitting.any() else ()
        return Measurement(self._learner, BodyVelocity(*best), *_SWINGS)
