"""Holds one steady manoeuvre until the learner has found its centre offset."""

import math

from dog_model.state import BodyVelocity
from omni_gait.balance.learner import Learner
from omni_gait.gait import GaitStatus
from omni_gait.policies.policy import Offset

_SETTLING_CYCLES = 1.0
"""Swings that began before the speed was steady say nothing about this manoeuvre."""
_STEADY = 0.003
"""The most that a steady velocity changes in a tick, m/s and rad/s."""
_RAMP_CYCLES = 10
"""Allowed for reaching the speed, before a manoeuvre that teaches nothing is given up."""


class Measurement:
    """Its owner updates the learner and hands the correction to the gait, as in any walking."""

    def __init__(
        self, learner: Learner, manoeuvre: BodyVelocity, least_swings: int, most_swings: int
    ) -> None:
        self.manoeuvre = manoeuvre
        """As commanded; once done, as the gait's limits left it."""
        self.done = False
        self.offset: Offset | None = None
        """The result, m. None if the contacts gave too few landings to learn from."""
        self.converged = False
        self._learner, self._least, self._most = learner, least_swings, most_swings
        self._last = GaitStatus()
        self._steady_cycles = self._cycles = 0.0
        learner.restart(steady=True)
        self.pause()

    def pause(self) -> None:
        """Call while the robot does something else. The next `step` resumes the manoeuvre."""
        self._learner.paused, self._steady_cycles = True, 0.0

    def step(self, status: GaitStatus) -> BodyVelocity:
        """The command for the gait. To step on the spot, it is too slow to move but not zero."""
        last, self._last, learner = self._last, status, self._learner
        cycles = (status.phase - last.phase) % 1.0 if status.stepping and last.stepping else 0.0
        self._cycles += cycles
        steady = math.dist(status.velocity, last.velocity) < _STEADY
        self._steady_cycles = self._steady_cycles + cycles if steady else 0.0
        learner.paused = self._steady_cycles < _SETTLING_CYCLES
        self.converged = self.converged or (learner.swings >= self._least and learner.converged)
        spent = learner.swings >= self._most or self._cycles >= self._most + _RAMP_CYCLES
        # An unchanged offset shows that the gait has taken up the last correction.
        if (
            not self.done
            and (self.converged or spent)
            and math.dist(status.offset, last.offset) < _STEADY / 100
        ):
            self.done, self.manoeuvre = True, status.velocity
            if learner.swings >= self._least and not (learner.blind or learner.paused):
                self.offset = status.offset
            learner.restart(steady=False)
        return self.manoeuvre if any(self.manoeuvre) else BodyVelocity(1e-9)
