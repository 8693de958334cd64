"""Learns a correction to the centre offset from which of two swinging feet lands first."""

import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from typing import ClassVar

from dog_model.robot import Robot
from dog_model.settings import Settings, setting
from dog_model.state import TICK, clamp
from omni_gait.balance.touchdowns import Landing, TouchdownTimer
from omni_gait.gait import MAX_WARP, POLICY_BLEND, GaitStatus
from omni_gait.policies.policy import Offset

_WINDOW = 0.8
"""In cycles from lift-off: late enough for a late foot, and in time for the next foothold."""
_STUCK_SWINGS = 4
"""A foot that drags or hangs for longer may have a stuck sensor, so its pair is ignored."""


class LearnerSettings(Settings):
    section: ClassVar[str] = "balance_learner"

    sensitivity: float = setting(
        0.3, "m/s", "The error of balance that one second of lag means.", 0.005, 3.0, scaled=True
    )
    largest_lag: float = setting(
        0.04, "s", "A longer lag counts as this long.", 0.01, 1.0, scaled=True
    )
    tracking_gain: float = setting(
        0.08, "", "The share of an error undone at each step of ordinary walking.", 0.0, 0.5
    )
    max_correction: float = setting(0.015, "m", "The correction's bound.", 0.0, 0.2, scaled=True)
    twist_rate: float = setting(
        0.015,
        "m/s",
        "How far a leg is lengthened for each second that its pair lands late.",
        0.0,
        1.0,
        scaled=True,
    )
    tolerance: float = setting(
        0.0015, "m", "Converged once the offset is known this well.", 0.0001, 0.05, scaled=True
    )


class Learner(ABC):
    def __init__(self, max_correction: float, largest_lag: float) -> None:
        self.correction: Offset = (0.0, 0.0)
        """For `Gait.correction`, m."""
        self.warp = 0.0
        """For `Gait.warp`, m."""
        self.swings = 0
        """How many it has learned from since the last `restart`."""
        self.paused = False
        self._max_correction, self._largest_lag = max_correction, largest_lag
        self._timer = TouchdownTimer(_WINDOW)
        self._incomplete = [0, 0]
        self._fading = 0

    @property
    def blind(self) -> bool:
        """Whether some foot's contact has stopped changing."""
        return max(self._incomplete) > _STUCK_SWINGS

    def update(self, status: GaitStatus, contacts: Sequence[bool]) -> bool:
        """Call once for each sample of contacts. Returns whether it has learned from a swing."""
        landing = self._timer.update(status, contacts)
        if landing is None:
            return False
        pair = landing.pair
        self._incomplete[pair] = 0 if landing.complete else self._incomplete[pair] + 1
        if self.paused or not landing.trusted or self._incomplete[pair] > _STUCK_SWINGS:
            return False
        self.swings += 1
        lag = clamp(landing.lag, self._largest_lag)
        change_x, change_y = self._learn(landing._replace(lag=lag))
        x, y = self.correction[0] + change_x, self.correction[1] + change_y
        excess = max(1.0, math.hypot(x, y) / max(self._max_correction, 1e-12))
        self.correction = (x / excess, y / excess)
        return True

    def fade(self) -> None:
        """A correction belongs to one policy, and must go as the next blends in."""
        self._fading = round(POLICY_BLEND / TICK)

    def advance(self) -> None:
        """Call once a tick."""
        if self._fading:
            kept, self._fading = 1 - 1 / self._fading, self._fading - 1
            self.correction = (kept * self.correction[0], kept * self.correction[1])
            self.warp *= kept

    def restart(self, steady: bool) -> None:
        """Begins a `steady` manoeuvre, or else ordinary walking, from the present correction."""
        self.swings, self.paused = 0, False

    @property
    @abstractmethod
    def converged(self) -> bool:
        """Whether the correction has settled since the last `restart`."""

    @abstractmethod
    def _learn(self, landing: Landing) -> Offset:
        """The change of the correction, m."""


class BalanceLearner(Learner):
    """Newton steps of falling size, which average the timing noise away.

    While one pair swings, the robot tips about the line between the other. So each lag measures the
    error across that line alone, and is undone without disturbing the balance on the other line.
    In ordinary walking it takes small, constant steps; in a steady manoeuvre it starts boldly.
    """

    def __init__(self, robot: Robot, settings: LearnerSettings) -> None:
        super().__init__(settings.max_correction, settings.largest_lag)
        self._settings = settings
        length, width = ((robot.stance[0][axis] - robot.stance[3][axis]) / 2 for axis in (0, 1))
        diagonal = math.hypot(length, width)
        self._across = (diagonal / (2 * width), diagonal / (2 * length))
        self._steady = False
        self._errors: list[deque[float]] = [deque(maxlen=6), deque(maxlen=6)]
        self._counts = [0, 0]
        self._most_warp = MAX_WARP * robot.leg_length
        self._previous: Landing | None = None
        self._warp_boldness = 4.0
        """It fades to 1 over the first swings."""

    def restart(self, steady: bool) -> None:
        super().restart(steady)
        self._steady, self._counts = steady, [0, 0]
        for errors in self._errors:
            errors.clear()

    @property
    def converged(self) -> bool:
        return all(
            len(errors) >= 4 and abs(sum(errors)) / len(errors) <= self._settings.tolerance
            for errors in self._errors
        )

    def _learn(self, landing: Landing) -> Offset:
        self._learn_warp(landing)
        error, errors = self._settings.sensitivity * landing.lag, self._errors[landing.pair]
        # Kesten's rule: steps shrink only once the error changes sign, so a far start is no slower.
        if errors and errors[-1] * error <= 0:
            self._counts[landing.pair] += 1
        errors.append(error)
        gain = self._settings.tracking_gain
        if self._steady:
            gain = max(gain, 0.6 / (1 + 0.5 * self._counts[landing.pair]))
        side = -1 if landing.pair else 1
        return gain * error * self._across[0], side * gain * error * self._across[1]

    def _learn_warp(self, landing: Landing) -> None:
        """The pair that lands later has the shorter legs. Stiff servos would make the robot hop."""
        previous, self._previous = self._previous, landing
        self._warp_boldness = 1 + 0.8 * (self._warp_boldness - 1)
        if previous and previous.pair != landing.pair:
            later = (previous.fall - landing.fall) * (1 if landing.pair else -1)
            step = self._warp_boldness * self._settings.twist_rate * clamp(later, self._largest_lag)
            self.warp = clamp(self.warp + step, self._most_warp)
