"""Corrects the filter by the feet that stand. They roll, creep with the speed, and may slip."""

import math
from typing import NamedTuple

import numpy as np

from dog_model.jit import kernel
from dog_model.state import TICK, ZERO
from dog_sense.odometry.kalman import FEET, JOINT_BIASES, SLIP, VELOCITY, couple, observe, settle
from dog_sense.odometry.records import Record, dot, plus, put, record, triple

_FREE = 0.01
"""The variance that a tick adds to a foot in the air, m²."""
_CRUISE_TIME = 0.2
"""A time constant, s. The sway within a step says nothing of the creep."""
_LONGEST_FLIGHT = 0.25
"""With no foot loaded for longer, s, the robot has been lifted or lies, and is taken to stay."""
_CARRIED_SPEED = 0.1
"""m/s."""


class Trust(NamedTuple):
    """How far the legs are believed: standard deviations at size 1."""

    foot: float
    """Of a foot's place by its joints, m."""
    slide: float
    """Of the speed of a foot that bears a quarter of the weight, as a share of its leg's."""
    sink: float
    """The same, vertically."""
    surprise: float
    """The share of a foot's unexpected move that is put down to slip."""
    creep: float
    """Of the feet's steady slip, as a share of the body's speed."""
    side_creep: float
    """The same across the motion."""
    joint_bias: float
    """rad."""
    load_power: float = 2.0
    still: float = 0.003
    shear: float = 0.0
    creep_drift: float = 0.0


def new_footing(trust: Trust, size: float) -> Record:
    return record(
        **trust._replace(foot=trust.foot * size, still=trust.still * size)._asdict(),
        loads=np.zeros(4),  # Those of the last tick.
        cruise=np.zeros(2),  # The smoothed velocity, forward and leftward, m/s.
        flight=0.0,  # Since a foot last bore a load, s.
    )


@kernel
def correct(kalman: Record, legs: Record, footing: Record, imu: Record, elapsed: float) -> None:
    state, covariance, row = kalman.state, kalman.covariance, kalman.row
    _creep(kalman, footing, elapsed)
    footing.flight += elapsed
    shear = (imu.force[0] ** 2 + imu.force[1] ** 2) / (imu.force[2] ** 2 + 4.0)
    for leg in range(4):
        first, load = 3 * leg, min(legs.loads[leg], footing.loads[leg])
        footing.loads[leg] = legs.loads[leg]
        put(state, FEET + first, plus(triple(state, FEET + first), triple(legs.rolls, first), 1.0))
        miss = plus(triple(legs.feet, first), triple(state, FEET + first), -1.0)
        move = triple(legs.moves, first)
        if load > 0:
            footing.flight = 0.0
        for i in range(3):
            share = footing.sink if i == 2 else footing.slide
            slip = (footing.still * TICK) ** 2 + share**2 * dot(move, move)
            slip += (footing.shear * TICK * shear) ** 2
            slip += footing.surprise**2 * dot(miss, miss)
            slip *= (0.25 / max(load, 1e-9)) ** footing.load_power
            covariance[FEET + first + i, FEET + first + i] += min(slip, _FREE)
        for i in range(3):
            row[FEET + first + i] = 1.0
            for joint in range(first, first + 3):
                row[JOINT_BIASES + joint] = -legs.jacobians[3 * joint + i]
            observe(kalman, miss[i], footing.foot**2)
    if footing.flight > _LONGEST_FLIGHT:
        for i in range(VELOCITY, VELOCITY + 3):
            covariance[i, i] += _CARRIED_SPEED**2
            row[i] = 1.0
            observe(kalman, -state[i], _CARRIED_SPEED**2)
    settle(kalman)
    for joint in range(12):
        legs.biases[joint] = state[JOINT_BIASES + joint]


@kernel
def _creep(kalman: Record, footing: Record, elapsed: float) -> None:
    state, cruise = kalman.state, footing.cruise
    yaw = math.atan2(kalman.turn[3], kalman.turn[0])
    cos, sin = math.cos(yaw), math.sin(yaw)
    axes = (cos, sin, 0.0), (-sin, cos, 0.0), (0.0, 0.0, 1.0)
    creep = ZERO
    for way in range(2):
        speed = dot(axes[way], triple(state, VELOCITY))
        cruise[way] += (speed - cruise[way]) * elapsed / (_CRUISE_TIME + elapsed)
        for direction in range(3):
            slip, along = SLIP + 3 * way + direction, axes[direction]
            kalman.covariance[slip, slip] += footing.creep_drift**2 * elapsed
            creep = plus(creep, along, state[slip] * cruise[way] * elapsed)
            for i in range(12):
                if along[i % 3] != 0.0:
                    couple(kalman.covariance, FEET + i, slip, along[i % 3] * cruise[way] * elapsed)
    for i in range(12):
        state[FEET + i] += creep[i % 3]
