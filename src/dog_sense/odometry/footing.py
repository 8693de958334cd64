"""Corrects the filter by the feet that stand. They roll, creep with the speed, and may slip."""

import math

import numpy as np

from dog_model.jit import kernel
from dog_model.state import TICK, ZERO, Vector3, clamp
from dog_sense.odometry.kalman import (
    DRIFT,
    FEET,
    JOINT_BIASES,
    POSITION,
    SLIP,
    TURN,
    VELOCITY,
    couple,
    observe,
    settle,
)
from dog_sense.odometry.trust import Trust
from dog_sense.records import Record, dot, plus, put, record, triple

_FREE = 0.01
"""The variance that a tick adds to a foot in the air, m²."""
_CRUISE_TIME = 0.2
"""A time constant, s. The sway within a step says nothing of the creep."""
_LONGEST_FLIGHT = 0.25
"""With no foot loaded for longer, s, the robot has been lifted or lies, and is taken to stay."""
_MOST_SLIDE, _LOST_TILT = 0.2, 0.05
"""m/s at size 1; and the standard deviation that the tilt gains meanwhile, rad."""
_CARRIED_SPEED = 0.1
"""m/s."""


def new_footing(trust: Trust, size: float) -> Record:
    lengths = {name: size * getattr(trust, name) for name in ("foot", "still", "impact")}
    return record(
        **{**trust._asdict(), **lengths},
        loads=np.zeros(4),  # Those of the last tick.
        cruise=np.zeros(2),  # The smoothed velocity, forward and leftward, m/s.
        slide=np.zeros(3),  # The smoothed velocity of the stillest standing foot, m/s.
        most_slide=_MOST_SLIDE * size**0.5,
        flight=0.0,  # Since a foot last bore a load, s.
    )


@kernel
def correct(kalman: Record, legs: Record, footing: Record, elapsed: float) -> None:
    state, covariance, row = kalman.state, kalman.covariance, kalman.row
    _creep(kalman, footing, elapsed)
    footing.flight += elapsed
    least_miss = (1.0, 0.0, 0.0)
    for leg in range(4):
        first = 3 * leg
        put(state, FEET + first, plus(triple(state, FEET + first), triple(legs.rolls, first), 1.0))
        miss = plus(triple(legs.feet, first), triple(state, FEET + first), -1.0)
        slip = _slip_variance(footing, footing.loads[leg], legs.loads[leg], miss)
        footing.loads[leg] = legs.loads[leg]
        if slip < math.inf:
            footing.flight = 0.0
            if dot(miss, miss) < dot(least_miss, least_miss):
                least_miss = miss
        for i in range(3):
            foot = FEET + first + i
            covariance[foot, foot] += min(slip * (footing.sink**2 if i == 2 else 1.0), _FREE)
            row[foot] = 1.0
            for joint in range(first, first + 3):
                row[JOINT_BIASES + joint] = -legs.jacobians[3 * joint + i]
            observe(kalman, miss[i], footing.foot**2)
    if footing.flight == 0.0:
        _doubt_speed(kalman, footing, plus(ZERO, least_miss, 1 / elapsed), elapsed)
    elif footing.flight > _LONGEST_FLIGHT:
        for i in range(VELOCITY, VELOCITY + 3):
            covariance[i, i] += _CARRIED_SPEED**2
            row[i] = 1.0
            observe(kalman, -state[i], _CARRIED_SPEED**2)
    settle(kalman)
    for joint in range(12):
        legs.biases[joint] = state[JOINT_BIASES + joint]


@kernel
def follow_slope(kalman: Record, footing: Record, ground: Record) -> None:
    """On the whole, the body climbs as steeply as the ground under its feet rises."""
    (x, y, z), slope = triple(kalman.state, VELOCITY), ground.slope
    put(kalman.row, VELOCITY, (-slope[0], -slope[1], 1.0))
    observe(kalman, slope[0] * x + slope[1] * y - z, footing.climb**2)
    settle(kalman)


@kernel
def _doubt_speed(kalman: Record, footing: Record, slide: Vector3, elapsed: float) -> None:
    """If even the stillest foot seems to slide on and on, the filter's own speed is wrong."""
    share, most = elapsed / (_CRUISE_TIME + elapsed), 2 * footing.most_slide
    for i in range(3):
        footing.slide[i] += share * (clamp(slide[i], most) - footing.slide[i])
    if dot(triple(footing.slide, 0), triple(footing.slide, 0)) > footing.most_slide**2:
        for i in range(3):
            kalman.covariance[VELOCITY + i, VELOCITY + i] += share * most**2
        for i in range(TURN, TURN + 2):
            kalman.covariance[i, i] += share * _LOST_TILT**2


@kernel
def _slip_variance(footing: Record, before: float, load: float, miss: Vector3) -> float:
    """Of a foot's move over a tick, m², from its loads at both ends and its unexpected move."""
    least = min(before, load, footing.full_load)
    if least <= 0:
        return math.inf
    speed = footing.cruise[0] ** 2 + footing.cruise[1] ** 2
    variance = (footing.still**2 + footing.pace**2 * speed) * TICK**2
    variance += footing.surprise**2 * dot(miss, miss) + (footing.impact * (load - before)) ** 2
    return float(variance * (footing.full_load / least) ** footing.load_power)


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
            creep = plus(creep, along, state[slip] * cruise[way] * elapsed)
            for i in range(12):
                if along[i % 3] != 0.0:
                    couple(kalman.covariance, FEET + i, slip, along[i % 3] * cruise[way] * elapsed)
    for i in range(12):
        state[FEET + i] += creep[i % 3]
    _drift(kalman, footing, plus(plus(ZERO, axes[0], cruise[0]), axes[1], cruise[1]), elapsed)


@kernel
def _drift(kalman: Record, footing: Record, velocity: Vector3, elapsed: float) -> None:
    (x, y, _), speed = velocity, math.sqrt(dot(velocity, velocity))
    for kind, along in enumerate(((x, y, 0.0), (-y, x, 0.0), (0.0, 0.0, speed))):
        kalman.covariance[POSITION + kind, POSITION + kind] += footing.wander**2 * speed * elapsed
        for i in range(3):
            if along[i] != 0.0:
                kalman.state[POSITION + i] += kalman.state[DRIFT + kind] * along[i] * elapsed
                couple(kalman.covariance, POSITION + i, DRIFT + kind, along[i] * elapsed)
