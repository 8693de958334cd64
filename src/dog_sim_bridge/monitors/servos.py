"""Notices joints that don't follow their commands.

The actuator's model says how each joint would move without a load. A sound joint is off from that
by its load over its stiffness, which on a soft servo is as much as a step's whole swing, and is
late by a delay that is not known. So a joint has failed only if it

- stays further off than any load explains;
- is a knee, and doesn't fold when told to, which the ground can't prevent; or
- takes no part in the swings that are asked of it.
"""

from collections.abc import Sequence
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from dog_model.arrays import Array
from dog_model.robot import Robot
from dog_model.state import TICK


class Footing(Enum):
    LEVEL = "level"
    ROUGH = "rough"
    """A leg may catch on a rock for a moment."""
    DRAGGING = "dragging"
    """It rises, sits or braces, and so slides its loaded feet."""


_PERIOD = 2 * TICK
"""It looks at every second tick, which halves its cost, s."""
_DELAYS = 5
"""The periods of delay that are allowed for: the servo's, the link's and the sensors' together."""
_STALLING = 0.25
"""The ideal servo is rigid, but a stumble stalls it, and pushes it this far, rad."""
_LEAST_ERROR, _ERROR_SAGS, _HIP_LEEWAY = 0.12, 1.65, 1.5
"""A steady error must pass both: rad, and a multiple of the greatest sag. Hips stub their feet,
and a servo may be much softer than its figure."""
_MOVING_ERROR, _MOST_MOVING_ERROR = 0.06, 0.15
"""It may be larger by the way that the joint goes in this time, s, up to this, rad."""
_DRAGGING_ERROR = 0.3
"""And by this while dragging, rad."""
_UNFOLDED = 0.2
"""By how much a knee may fall short of folding, rad."""
_LEAST_SWING, _STILL_SAGS, _UNANSWERED_SAGS = 0.4, 5.0, 40.0
"""The swing that a load may absorb: rad/s, plus multiples of the greatest sag, or of its square."""
_STILL, _STILLER_SAGS = 5.0, 18.0
"""A joint is still if it moves this many times less than asked, plus a multiple of the sag."""
_UNANSWERED = 0.5
"""A knee's motion in time with its command, as a share of the swing."""
_SMOOTHING, _DRIFT, _AVERAGING, _STEADY = 0.035, 0.1, 0.08, 0.15
"""Time constants, s."""
_PATIENCE = {Footing.LEVEL: 5, Footing.ROUGH: 9, Footing.DRAGGING: 5}
"""Periods of doubt."""
_FAR_OFF, _UNFOLDING, _FORGETTING = 2, 3, 0.3
"""How many a period counts for in which a joint is far off, doesn't fold, or seems sound."""
_LEGS_WITHOUT_POWER = 3
"""Failures in this many legs have one cause."""
_KNEES = np.array([False, False, True] * 4)


class ServoMonitor:
    def __init__(self, robot: Robot) -> None:
        self.failed: set[int] = set()
        """The joints that have failed since the last `reset`. Without power, all have."""
        sags, self._robot = _most_sags(robot), robot
        stalling = _STALLING * robot.actuator.ideal
        self._most_error = np.maximum(_LEAST_ERROR + stalling / 3, _ERROR_SAGS * sags)
        self._most_error[~_KNEES] *= _HIP_LEEWAY
        self._most_unfolded = np.where(_KNEES, _UNFOLDED + stalling, np.inf)
        self._most_still = _LEAST_SWING + _STILL_SAGS * sags
        self._most_unanswered = np.where(
            _KNEES, _LEAST_SWING + _UNANSWERED_SAGS * (sags + stalling) ** 2, np.inf
        )
        self._stillness = _STILL + _STILLER_SAGS * sags
        self._stretching = np.sign(robot.standing_torques)
        self._doubt = np.zeros(12)
        self._model: _UnloadedServos | None = None
        self._earlier: Sequence[float] | None = None
        """The commands of the tick that it has passed over."""

    @property
    def cause(self) -> str:
        if len(self.failed) == 12:
            return "the servos don't follow their commands; have they lost power?"
        names = " and ".join(self._robot.joint_names[joint] for joint in sorted(self.failed))
        return f"a servo is dead, jammed or overloaded: {names}" if names else ""

    def update(self, commands: Sequence[float], angles: Sequence[float], footing: Footing) -> bool:
        """Whether more joints have failed. Call once a tick."""
        earlier, self._earlier = self._earlier, None if self._earlier else commands
        if not earlier:
            return False
        model = self._model or self._start(angles)
        self._angles[1:] = self._angles[:-1]
        self._angles[0] = model.step(np.add(earlier, commands) / 2), angles
        dragging, patience = footing is Footing.DRAGGING, _PATIENCE[footing]
        ignores = self._ignores_swings()
        doubts = _FAR_OFF * self._is_far_off(dragging)
        if not dragging:  # Or the ground may hold any joint back.
            doubts += ignores + _UNFOLDING * self._fails_to_fold()
        self._doubt = np.maximum(self._doubt + np.where(doubts, doubts, -_FORGETTING), 0)
        if self._doubt.max() < patience:
            return False
        before = len(self.failed)
        self.failed |= set(np.flatnonzero(self._doubt >= patience).tolist())
        if len({joint // 3 for joint in self.failed}) >= _LEGS_WITHOUT_POWER:
            self.failed = set(range(12))
        return len(self.failed) > before

    def pause(self) -> None:
        """While nothing is sent, or nothing is known of the joints."""
        self._model = self._earlier = None

    def reset(self) -> None:
        self.failed = set()
        self.pause()

    def _start(self, angles: Sequence[float]) -> "_UnloadedServos":
        self._model = _UnloadedServos(self._robot, angles)
        self._angles = np.tile(np.array(angles, float), (_DELAYS, 2, 1))
        """By age, then predicted and measured, then by joint. So are the swings."""
        self._swings = np.zeros_like(self._angles)
        """Speeds without their steady drift, rad/s."""
        self._smooth, self._drift = self._angles[0].copy(), np.zeros((2, 12))
        self._errors, self._answers = np.zeros((2, _DELAYS, 12))
        """Averages, for each delay."""
        self._asked, self._moved, self._doubt = np.zeros((3, 12))
        return self._model

    def _ignores_swings(self) -> NDArray[np.bool_]:
        speeds, swings = (self._angles[0] - self._smooth) / _SMOOTHING, self._swings
        self._smooth += speeds * _PERIOD
        self._drift += (speeds - self._drift) * (_PERIOD / _DRIFT)
        swings[1:] = swings[:-1]
        swings[0] = speeds - self._drift
        measured, share = swings[0, 1], _PERIOD / _AVERAGING
        self._asked += (np.abs(swings[_DELAYS // 2, 0]) - self._asked) * share
        self._moved += (np.abs(measured) - self._moved) * share
        self._answers += (measured * np.sign(swings[:, 0]) - self._answers) * share
        still = self._asked - self._moved * self._stillness > self._most_still
        unanswered = self._asked - self._answers.max(axis=0) / _UNANSWERED > self._most_unanswered
        return np.asarray(still | unanswered)

    def _is_far_off(self, dragging: bool) -> NDArray[np.bool_]:
        self._errors += (self._angles[:, 0] - self._angles[0, 1] - self._errors) * (
            _PERIOD / _STEADY
        )
        room = self._most_error + np.minimum(_MOVING_ERROR * self._asked, _MOST_MOVING_ERROR)
        if dragging:  # After one failure, knees that sink too tell that the power has gone.
            room += _DRAGGING_ERROR * (~_KNEES if self.failed else 1)
        return np.asarray(np.abs(self._errors).min(axis=0) > room)

    def _fails_to_fold(self) -> NDArray[np.bool_]:
        """Whether it has been, ever since, straighter than the oldest prediction."""
        excess = self._stretching * (self._angles[:, 1] - self._angles[-1, 0])
        return np.asarray(excess.min(axis=0) > self._most_unfolded)


class _UnloadedServos:
    """The actuator's equation, stepped implicitly. Speeds are in rad a period."""

    def __init__(self, robot: Robot, angles: Sequence[float]) -> None:
        actuator = robot.actuator
        inertia = actuator.armature / _PERIOD**2
        resistance = inertia + actuator.damping / _PERIOD
        self._coasting = inertia / resistance
        self._pull = actuator.stiffness / (resistance + actuator.stiffness)
        self._most_pull = np.array(robot.joint_speeds) * _PERIOD * (1 - self._coasting)
        self._angles, self._speeds = np.array(angles, float), np.zeros(12)

    def step(self, commands: Array) -> Array:
        coasting = self._coasting * self._speeds
        pull = self._pull * (commands - self._angles - coasting)
        self._speeds = coasting + np.minimum(np.maximum(pull, -self._most_pull), self._most_pull)
        self._angles += self._speeds
        return self._angles


def _most_sags(robot: Robot) -> Array:
    """How far half the robot's weight, at the end of a level thigh, bends each servo, rad."""
    actuator, load = robot.actuator, robot.weight * robot.leg_length / 4
    if actuator.ideal:
        return np.zeros(12)
    torques = np.minimum(load, robot.joint_efforts) + actuator.dry_frictions
    return np.asarray(torques / actuator.stiffness + actuator.backlash)
