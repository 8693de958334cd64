"""Finds a robot's actuator from its commands and its measured joints."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dog_model.description.jacobian import leg_jacobian
from dog_model.geometry.arrays import Array
from dog_model.robot import Robot
from dog_model.servos.actuator import FIT_RANGE, ServoFit
from dog_model.servos.leg_dynamics import leg_dynamics
from dog_model.servos.stage import FRICTION_SPEED
from dog_model.state import TICK, RobotState

_MEMORY = 1500
"""Ticks. A fit of more would hold up the loop."""
_LONGEST_LATENCY = 9
"""Ticks."""
_SMOOTHING = np.hanning(11)
"""Both sides of the equation pass this filter, or the backlash's rattle would hide the armature."""
_LEAST_ROWS = 300
_PRIOR_ROWS = 50
"""The figures that it was told count for this many samples."""


class Identification:
    """Stiffness comes from how far the standing legs sag; the rest from the legs in the air."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._told = robot, robot.actuator
        self._stiffness, self._time = self._told.stiffness, 0.0
        self._commands: deque[Sequence[float]] = deque(maxlen=_MEMORY)
        self._joints: deque[Sequence[float]] = deque(maxlen=_MEMORY)
        self._contacts: deque[Sequence[bool]] = deque(maxlen=_MEMORY)

    def record(self, state: RobotState, command: Sequence[float]) -> None:
        """Once a tick, with the command that answered the state."""
        self._commands.append(command)
        self._joints.append(state.joints)
        lost, self._time = state.time - self._time > 1.5 * TICK, state.time
        self._contacts.append([True] * 4 if lost else state.contacts)  # A gap teaches nothing.

    def fit_standing(self) -> ServoFit:
        """From a record of bobbing on four feet, over which dry friction cancels. It is cleared.

        In a motion straight up, only the weight does work, whatever forces the feet trade.
        """
        robot, told = self._robot, self._told
        if self._joints and not told.ideal:
            joints = np.mean(self._joints, axis=0)
            stretch = np.mean(self._commands, axis=0) - joints
            stretch -= told.backlash * np.sign(stretch)
            jacobians = list(map(leg_jacobian, robot.legs, joints.reshape(4, 3)))
            rising = -np.linalg.inv(jacobians)[:, 2].ravel()
            work = robot.weight + rising @ leg_dynamics(robot, joints).gravity
            if rising @ stretch > 0:  # Or else it hangs in the air.
                self._stiffness = float(_near(work / (rising @ stretch), told.stiffness))
        for record in (self._commands, self._joints, self._contacts):
            record.clear()
        return ServoFit.of(replace(told, stiffness=self._stiffness))

    def fit_swinging(self) -> Iterator[ServoFit | None]:
        """From a record of trotting: least squares at each latency, and the best of those.

        It yields None between short pieces of work, one for each tick, and then the fit.
        """
        robot, told = self._robot, replace(self._told, stiffness=self._stiffness)
        if len(self._joints) < 10 * _LONGEST_LATENCY:
            return
        commands, joints = np.array(self._commands), np.array(self._joints)[_LONGEST_LATENCY:]
        touching = np.repeat(np.array(self._contacts)[_LONGEST_LATENCY:], 3, axis=1)
        in_the_air = ~sliding_window_view(touching, 3, axis=0).any(axis=2)
        if in_the_air.sum() < _LEAST_ROWS:
            return

        def rows(values: Array) -> Array:
            windows = sliding_window_view(values * in_the_air, len(_SMOOTHING), axis=0)
            return np.ravel(windows[::2] @ _SMOOTHING)

        speed, acceleration = (
            (joints[2:] - joints[:-2]) / (2 * TICK),
            np.diff(joints, 2, 0) / TICK**2,
        )
        rubbing = np.clip(speed / FRICTION_SPEED, -1, 1) * told.dry_frictions
        yield None
        posture = (joints[1:-1] * in_the_air).sum(axis=0) / np.maximum(in_the_air.sum(axis=0), 1)
        legs, stall = leg_dynamics(robot, posture), np.array(robot.joint_efforts)
        load = rows(acceleration @ legs.inertia + legs.gravity)
        terms = np.column_stack([rows(told.damping * speed), rows(told.armature * acceleration)])
        terms = np.column_stack([terms, rows(rubbing)])
        # The unknowns are factors on the figures told, and a few made-up rows pull them to one.
        pull = _PRIOR_ROWS * np.diag((terms**2).mean(axis=0) + 1e-12)
        solve, fits = np.linalg.inv(terms.T @ terms + pull), []
        for latency in range(_LONGEST_LATENCY + 1):
            yield None
            sent = commands[_LONGEST_LATENCY - latency : len(commands) - latency]
            stretches = (each - joints[1:-1] for each in (sent[:-2], sent[1:-1]))
            spring = np.mean(
                [np.clip(told.stiffness * s, -stall, stall) for s in stretches], axis=0
            )
            torque = rows(spring) - load
            factors = np.ones(3) if told.ideal else solve @ (terms.T @ torque + pull.sum(axis=1))
            fits.append((np.sum((torque - terms @ factors) ** 2), latency, factors))
        _, latency, factors = min(fits, key=lambda fit: fit[0])
        damping, armature, friction = _near(factors, 1.0).tolist()
        yield ServoFit(
            told.stiffness,
            damping * told.damping,
            armature * told.armature,
            friction * told.dry_friction,
            friction * told.knee_dry_friction,
            latency * TICK,
        )


def _near(value: Array | float, told: float) -> Array:
    return np.asarray(np.clip(value, told / FIT_RANGE, told * FIT_RANGE))
