"""What the joints feel of the legs' own links, with the body held still and level."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.robot import Robot
from dog_model.state import GRAVITY


class LegDynamics(NamedTuple):
    inertia: Array
    """The 12 x 12 mass matrix, kg m²."""
    gravity: Array
    """The torques that hold the links up, N m."""


def leg_dynamics(robot: Robot, joints: Sequence[float]) -> LegDynamics:
    frames = np.array(robot.link_frames(joints)[1:])
    axes = (frames[:, :3, :3] @ np.array([joint.axis for joint in robot.joints])[..., None])[..., 0]
    inertia, gravity = np.zeros((12, 12)), np.zeros(12)
    for index, (link, frame) in enumerate(zip(robot.credible_links[1:], frames, strict=True)):
        moving, turn = slice(index - index % 3, index + 1), frame[:3, :3]
        spins, center = axes[moving] @ turn, turn @ link.center + frame[:3, 3]
        slides = np.cross(axes[moving], center - frames[moving, :3, 3])
        inertia[moving, moving] += link.mass * slides @ slides.T + spins @ link.inertia @ spins.T
        gravity[moving] += link.mass * GRAVITY * slides[:, 2]
    return LegDynamics(inertia, gravity)


@lru_cache(maxsize=8)
def standing_dynamics(robot: Robot) -> LegDynamics:
    return leg_dynamics(robot, robot.standing_joints)
