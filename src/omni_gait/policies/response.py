"""How a robot's body answers a velocity command: late, and with slip."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dog_model.geometry.arrays import Array
from dog_model.state import TICK, BodyVelocity, RobotState, rotate
from omni_gait.policies.features import feature_matrix

LONGEST_LAG = 0.2
"""s."""

_LEAST_TICKS = 1000
_THINNING = 5
"""Smoothed samples that are closer than this many ticks say the same."""
_RIDGE = 0.02


class Response(NamedTuple):
    slip: Array
    """(3, features): what must be added to a velocity for the body to make it.

    Soft legs lose speed, hard-driven ones gain it, and a robot that goes sideways turns a little.
    """
    lag: float
    """By which the body's velocity follows the command, s."""


class ResponseRecord:
    """The commanded and the measured velocity, at each tick of trotting."""

    def __init__(self) -> None:
        self._rows: list[tuple[float, ...]] = []

    def add(self, command: BodyVelocity, state: RobotState) -> None:
        forward, left = rotate(state.velocity[0], state.velocity[1], -state.rpy[2])
        self._rows.append((*command, forward, left, state.gyro[2]))

    def fit(self, gait: str, limits: tuple[float, float, float], period: float) -> Response | None:
        """Ridge regression of command less velocity, on the velocity's features and its change."""
        rows = np.reshape(self._rows, (-1, 6))
        rows = rows[np.isfinite(rows).all(axis=1)]
        if len(rows) < _LEAST_TICKS:
            return None
        window = np.bartlett(2 * round(period / TICK) + 1)  # It takes the gait's sway out.
        rows = sliding_window_view(rows, len(window), axis=0)[::_THINNING] @ window / window.sum()
        commanded, made = rows[:, :3], rows[:, 3:]
        changes = np.gradient(made, _THINNING * TICK, axis=0)
        terms = np.column_stack([feature_matrix(gait, made), changes])
        usual = np.append(feature_matrix(gait, [limits]) / 2, changes.std(axis=0) + 1e-9)
        ridge = _RIDGE * len(terms) * np.diag(usual**2)
        fit = np.linalg.solve(terms.T @ terms + ridge, terms.T @ (commanded - made)).T
        lags = np.diag(fit[:, -3:])
        return Response(fit[:, :-3], float(np.clip(lags[:2].mean(), 0.0, LONGEST_LAG)))
