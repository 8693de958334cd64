"""Finds each joint's zero error from the standing feet, which don't move as the body passes."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dog_model.description.jacobian import leg_jacobian
from dog_model.description.kinematics import leg_points
from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import rpy_matrix
from dog_model.robot import Robot
from dog_model.state import TICK, RobotState

_LIKELY, _MOST = 0.03, 0.1
"""rad."""
_SLIP, _SINKING = 0.003, 0.001
"""What a standing foot seems to move by all the same, along and into the ground, m at size 1."""
_OUTLIER = 3.0
"""Standard deviations, past which the foot has slid."""
_SLEW = 0.05
"""At which an estimate is taken up, rad/s."""


class _Footing(NamedTuple):
    """A leg by its encoders, in the map frame."""

    foot: Array
    jacobian: Array
    shin: Array
    """Its direction."""


class JointOffsets:
    """A Kalman filter for each leg. It needs a pose that doesn't itself come from the legs."""

    def __init__(self, robot: Robot) -> None:
        self.angles = np.zeros(12)
        """The true angles less the encoders', as far as they are taken up, rad."""
        self._robot, self._estimates = robot, np.zeros((4, 3))
        self._covariances = np.tile(_LIKELY**2 * np.eye(3), (4, 1, 1))
        self._noise = np.diag((robot.size * np.array([_SLIP, _SLIP, _SINKING])) ** 2)
        self._stances: dict[int, tuple[RobotState, RobotState]] = {}
        """The first and the latest state of each leg that bears weight."""

    def corrected(self, state: RobotState) -> RobotState:
        return replace(state, joints=(state.joints + self.angles).tolist())

    def update(self, state: RobotState, bearing: Collection[int]) -> None:
        """Once a tick, with the state as it is sensed, and the legs that stand firmly."""
        for leg in range(4):
            if leg not in bearing:
                if stance := self._stances.pop(leg, None):
                    self._learn(leg, *(self._footing(leg, each) for each in stance))
            elif state.contacts[leg]:
                self._stances[leg] = (self._stances.get(leg, (state,))[0], state)
        if bearing:  # A standing robot's commands stay at rest.
            self.angles += (self._estimates.ravel() - self.angles).clip(-_SLEW * TICK, _SLEW * TICK)

    def _learn(self, leg: int, first: _Footing, last: _Footing) -> None:
        turn_x, turn_y, _ = np.cross(first.shin, last.shin)
        rolled = self._robot.foot_radius * np.array([turn_y, -turn_x, 0.0])
        effect, covariance = first.jacobian - last.jacobian, self._covariances[leg]
        surprise = last.foot - first.foot - rolled - effect @ self._estimates[leg]
        weight = np.linalg.inv(effect @ covariance @ effect.T + self._noise)
        if surprise @ weight @ surprise < _OUTLIER**2:
            gain = covariance @ effect.T @ weight
            self._estimates[leg] = (self._estimates[leg] + gain @ surprise).clip(-_MOST, _MOST)
            self._covariances[leg] = covariance - gain @ effect @ covariance

    def _footing(self, leg: int, state: RobotState) -> _Footing:
        geometry, turn = self._robot.legs[leg], rpy_matrix(*state.rpy)
        first, second, bend = state.joints[3 * leg : 3 * leg + 3]
        _, knee, foot = np.array(leg_points(geometry, (first, second, bend))) @ turn.T
        jacobian = turn @ np.array(leg_jacobian(geometry, (first, second, bend))).T
        return _Footing(foot + state.position, jacobian, (foot - knee) / geometry.shin)
