"""Where a robot's servos lie between soft, brushless ones and stiff, geared ones."""

import math

import numpy as np

from dog_model.robot import Robot

_SOFT, _STIFF = 1.2, 3.0
"""Stiffness over weight times leg length: a brushless servo's at most, a geared one's at least."""


def rigidity(robot: Robot) -> float:
    """From 0 for servos as soft as brushless ones to 1 for servos as stiff as geared ones."""
    stiffness = robot.actuator.stiffness / (robot.weight * robot.leg_length)
    return float(np.interp(math.log(stiffness), np.log((_SOFT, _STIFF)), (0.0, 1.0)))


def gearing(robot: Robot) -> float:
    """The `rigidity` of real servos. Ideal ones are rigid without gears, and give 0."""
    return 0.0 if robot.actuator.ideal else rigidity(robot)
