"""Kolter and Ng's balance learner."""

import math
from collections import deque
from typing import ClassVar

from dog_model.robot import Robot
from dog_model.settings import Settings, setting
from omni_gait.balance.learner import Learner
from omni_gait.balance.touchdowns import Landing
from omni_gait.policies.policy import Offset


class PaperLearnerSettings(Settings):
    section: ClassVar[str] = "balance_learner.paper"

    rate: float = setting(0.7, "m/s²", "α, the learning rate of update (1).", 0.001, 20.0)
    largest_lag: float = setting(
        0.05, "s", "A longer lag counts as this long.", 0.01, 1.0, scaled=True
    )
    max_correction: float = setting(0.02, "m", "The correction's bound.", 0.0, 0.2, scaled=True)
    tolerance: float = setting(
        0.0005, "m", "Converged once ten cycles move it less than this.", 0.00001, 0.05, scaled=True
    )


class PaperLearner(Learner):
    """The paper's update (1), applied once a cycle."""

    def __init__(self, robot: Robot, settings: PaperLearnerSettings) -> None:
        super().__init__(settings.max_correction, settings.largest_lag)
        self._settings = settings
        self._first_lag: float | None = None
        self._history: deque[Offset] = deque(maxlen=11)

    def restart(self, steady: bool) -> None:
        super().restart(steady)
        self._first_lag = None
        self._history.clear()

    @property
    def converged(self) -> bool:
        full = len(self._history) == self._history.maxlen
        return full and math.dist(self._history[0], self._history[-1]) <= self._settings.tolerance

    def _learn(self, landing: Landing) -> Offset:
        first, self._first_lag = self._first_lag, None if landing.pair else landing.lag
        if first is None or not landing.pair:
            return 0.0, 0.0
        self._history.append(self.correction)
        return paper_update(first, landing.lag, self._settings.rate)


def paper_update(fl_after_br: float, fr_after_bl: float, rate: float) -> Offset:
    """The change of the centre offset, m, for the two pairs' lags, s."""

    def g(lag: float) -> float:
        return lag * abs(lag)

    return rate * (g(fl_after_br) + g(fr_after_bl)), rate * g(fl_after_br - fr_after_bl)
