"""A robot that is carried over ground in its standing posture, and what its camera sees."""

import numpy as np

from dog_model.height_map import HeightMap
from dog_model.plant import TrueState
from dog_model.state import ZERO, RobotState


def ground(heights, size=1.0):
    """`heights(x, y)`, at size 1, over 2.6 m by 1.6 m."""
    x, y = np.meshgrid(np.arange(-0.6, 2.0, 0.004), np.arange(-0.8, 0.8, 0.004))
    cell = 0.004 * size
    return HeightMap(size * (heights(x, y) + 0 * x), (-0.6 * size, -0.8 * size), (cell, cell))


def carried(robot, time, x=0.0, y=0.0, yaw=0.0, joints=None):
    position, joints = (x, y, robot.standing_height), joints or robot.standing_joints
    return TrueState(time, position, (0.0, 0.0, yaw), joints, [True] * 4, False)


def sensed(truth, error=ZERO):
    position = tuple(np.add(truth.position, error).tolist())
    return RobotState(
        truth.time, position, truth.rpy, ZERO, ZERO, ZERO, truth.joints, truth.contacts, [1.0] * 4
    )


def look(mapper, camera, truth, error=ZERO):
    """One state and one frame. The state as the mapper corrects it."""
    state = mapper.step(sensed(truth, error))
    assert mapper.see(*camera.render(truth))
    return state
