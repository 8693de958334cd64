"""Where the joints put the feet, how the feet move with them, and what they bear."""

import math

import numpy as np

from dog_model.description.kinematics import Leg, leg_points
from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from dog_model.robot import Robot
from dog_model.state import ZERO, Vector3
from dog_sense.records import Record, cross, dot, plus, put, record, triple, turned

_NUDGE = 1e-6
"""rad."""


def new_legs(robot: Robot) -> Record:
    """Vectors are along odom's axes, three numbers for each leg or joint in turn."""
    return record(
        geometry=[_numbers(leg) for leg in robot.legs],
        radius=robot.foot_radius,
        joints=robot.standing_joints,  # rad
        biases=np.zeros(12),  # Added to them, rad.
        feet=np.zeros(12),  # Their centres, from the body's origin, m.
        moves=np.zeros(12),  # Of the points that touch the ground, since the last tick, m.
        rolls=np.zeros(12),  # How far a foot's centre has gone by rolling since then, m.
        jacobians=np.zeros(36),  # m/rad
        shins=np.zeros(36),  # Three axes of each.
        loads=np.full(4, 0.25),  # Shares of the robot's weight.
    )


def _numbers(leg: Leg) -> list[float]:
    triples = (leg.origin, *leg.axes, leg.hip, leg.signs, leg.zeros)
    return [*np.ravel(triples), leg.thigh, leg.shin, leg.pitch_first, leg.tilt]


@kernel
def leg_from(numbers: Array) -> Leg:
    """Without its limits."""
    axes = triple(numbers, 3), triple(numbers, 6), triple(numbers, 9)
    origin, hip = triple(numbers, 0), triple(numbers, 12)
    signs, zeros = triple(numbers, 15), triple(numbers, 18)
    thigh, shin, pitch_first, tilt = numbers[21], numbers[22], numbers[23] > 0, numbers[24]
    return Leg(origin, axes, hip, thigh, shin, signs, zeros, ZERO, ZERO, pitch_first, tilt)


@kernel
def place_feet(legs: Record, turn: Array) -> None:
    """For the present joints, on a body whose rotation matrix is `turn`."""
    for index in range(4):
        leg, first = leg_from(legs.geometry[index]), 3 * index
        a, b, c = plus(triple(legs.joints, first), triple(legs.biases, first), 1.0)
        hip, knee, foot = leg_points(leg, (a, b, c))
        for joint, nudged in enumerate(
            ((a + _NUDGE, b, c), (a, b + _NUDGE, c), (a, b, c + _NUDGE))
        ):
            slope = plus(ZERO, plus(leg_points(leg, nudged)[2], foot, -1.0), 1 / _NUDGE)
            put(legs.jacobians, 3 * (first + joint), turned(turn, slope))
        along = turned(turn, _unit(plus(knee, foot, -1.0)))
        across = _unit(cross(along, turned(turn, plus(hip, knee, -1.0))))
        spin = ZERO
        for axis, now in enumerate((along, across, cross(along, across))):
            spin = plus(spin, cross(triple(legs.shins, 3 * (first + axis)), now), 0.5)
            put(legs.shins, 3 * (first + axis), now)
        foot, roll = turned(turn, foot), (legs.radius * spin[1], -legs.radius * spin[0], 0.0)
        put(legs.moves, first, plus(plus(foot, triple(legs.feet, first), -1.0), roll, -1.0))
        put(legs.rolls, first, roll)
        put(legs.feet, first, foot)


@kernel
def _unit(vector: Vector3) -> Vector3:
    return plus(ZERO, vector, 1 / math.sqrt(dot(vector, vector) + 1e-30))
