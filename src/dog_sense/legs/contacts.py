"""What the feet bear, without foot sensors: the legs are springs that stand on a plane."""

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from dog_model.robot import Robot
from dog_model.state import GRAVITY, ZERO, clamp
from dog_sense.records import Record, dot, plus, put, record, triple

_GIVE = 0.02
"""The doubt of a foot's height counts as a spring: leg lengths under the whole weight."""
_WARP_SIGNS = (1.0, -1.0, -1.0, 1.0)
_STAYING_SPEED, _STAYING_TICKS, _STAYING_LOAD = 0.6, 2, 0.15
"""A foot under this share of the body's speed, for so long, bears this share of the weight."""
_SLOPE_TIME = 0.25
"""A time constant, s at size 1."""


def new_ground(robot: Robot) -> Record:
    rigid = robot.actuator.ideal or robot.sensors.encoders  # Those show the legs as they are.
    return record(
        slope=np.zeros(2),  # Rise over run, along odom's x and y.
        slope_rate=1 / (_SLOPE_TIME * robot.size**0.5),
        give=_GIVE * robot.leg_length,
        compliance=0.0 if rigid else robot.weight / robot.actuator.stiffness,
        stretches=np.zeros(12),  # How far its load has turned each joint, rad.
        stays=np.zeros(4),  # For how many ticks each foot has kept its place in odom.
        warp=0.0,  # Of fl and br over the plane, and fr and bl under it, on a flat floor, m.
        slack_feet=np.zeros(12),  # Where the feet would be without their loads, m.
        heights=np.zeros(4),
        springs=np.zeros(4),
    )


def stand_on_all(legs: Record, ground: Record) -> None:
    """Takes the ground to be where the four feet are. Biased joints seem to warp a flat floor."""
    x, y, z = legs["feet"].reshape(4, 3).T
    terms = np.column_stack([x, y, _WARP_SIGNS, np.ones(4)])
    *ground["slope"], warp, _ = np.linalg.lstsq(terms, z)[0]
    ground["warp"] = clamp(warp, ground["give"])


@kernel
def share_weight(legs: Record, ground: Record, force: Array, elapsed: float) -> None:
    """Lowers the body until the legs push as hard as the accelerometer says."""
    heights, springs, slack = ground.heights, ground.springs, ground.slack_feet
    for leg in range(4):
        (x, y, z), give = triple(legs.feet, 3 * leg), ground.give
        for joint in range(3 * leg, 3 * leg + 3):
            lever = legs.jacobians[3 * joint + 2]
            z -= lever * ground.stretches[joint]
            give += ground.compliance * lever**2
        z -= _WARP_SIGNS[leg] * ground.warp
        put(slack, 3 * leg, (x, y, z))
        heights[leg], springs[leg] = z - ground.slope[0] * x - ground.slope[1] * y, 1 / give
    _feel_slope(ground, elapsed)
    total, level = max(force[2] / GRAVITY, 0.0), np.inf
    impact = max(1.0, total)  # It is over before the legs have given way.
    total /= impact
    for _ in range(4):
        stiffness = moment = 0.0
        for leg in range(4):
            if heights[leg] <= level:
                stiffness, moment = stiffness + springs[leg], moment + springs[leg] * heights[leg]
        level = (total + moment) / stiffness + 1e-12
    for leg in range(4):
        legs.loads[leg] = impact * max(0.0, springs[leg] * (level - heights[leg]))


@kernel
def notice_stays(legs: Record, ground: Record, velocity: Array, elapsed: float) -> None:
    """A foot that keeps its place while the body moves on stands, though it be on a bump."""
    step = plus(ZERO, triple(velocity, 0), elapsed)
    for leg in range(4):
        move = plus(triple(legs.moves, 3 * leg), step, 1.0)
        stays = dot(move, move) < _STAYING_SPEED**2 * dot(step, step)
        ground.stays[leg] = ground.stays[leg] + 1 if stays else 0
        if ground.stays[leg] >= _STAYING_TICKS:
            legs.loads[leg] = max(legs.loads[leg], _STAYING_LOAD)


@kernel
def _feel_slope(ground: Record, elapsed: float) -> None:
    """Along a diagonal pair that is down. Tipping about that line changes nothing of it.

    By slack legs, so that the pair comes to share the weight. Bent ones would fit any slope.
    """
    feet, slope = ground.slack_feet, ground.slope
    warp = (feet[2] + feet[11] - feet[5] - feet[8]) / 2
    for front, back, raised in ((0, 9, warp), (3, 6, -warp)):
        if raised < ground.give:
            x, y, z = line = plus(triple(feet, front), triple(feet, back), -1.0)
            miss = ground.slope_rate * elapsed * (z - slope[0] * x - slope[1] * y) / dot(line, line)
            slope[0], slope[1] = slope[0] + miss * x, slope[1] + miss * y
