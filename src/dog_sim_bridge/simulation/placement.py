"""Where a simulated robot and its ground begin."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dog_model.description.kinematics import leg_points
from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import rpy_matrix
from dog_model.height_map import HeightMap
from dog_model.robot import Robot
from dog_model.state import Pose2D, Vector3

_DROP = 0.003
"""m at size 1. Starting a little high keeps feet out of sloping ground."""
_PIT_DEPTH = 3.0
"""How far unknown cells lie below the lowest ground, in leg lengths."""


@dataclass(frozen=True, eq=False)
class Placement:
    """The engine's frame lies under the start, since engines lose precision far from theirs."""

    origin: tuple[float, float]
    """The engine's origin in the map frame, m."""
    height: float
    """Of the body's origin, m."""
    rpy: Vector3
    joints: Sequence[float]
    ground: HeightMap | None
    """In the engine's frame, with pits for unknown cells. None is an endless floor."""


def place(
    robot: Robot, start: Pose2D, terrain: HeightMap | None, joints: Sequence[float] | None
) -> Placement:
    """The robot at `start`: standing with its body along the ground, or level in a posture."""
    if not np.isfinite(start).all():
        raise InputError(f"the start {tuple(start)} is not finite")
    feet = np.array(robot.stance) @ rpy_matrix(0, 0, start.yaw).T
    heights, ground = np.zeros(4), None
    if terrain is not None:
        heights = terrain.height_at(start.x + feet[:, 0], start.y + feet[:, 1])
        if np.isnan(heights).any():
            raise InputError(f"the start ({start.x:g}, {start.y:g}) has no ground under a foot")
        corner = (terrain.origin[0] - start.x, terrain.origin[1] - start.y)
        ground = HeightMap(with_pits(robot, terrain), corner, terrain.cell)
    drop = _DROP * robot.size
    if joints is not None:
        height = heights.max() + drop - _lowest_point(robot, joints)
        return Placement((start.x, start.y), height, (0.0, 0.0, start.yaw), joints, ground)

    plane = np.column_stack([np.array(robot.stance)[:, :2], np.ones(4)])
    rise_x, rise_y, level = np.linalg.lstsq(plane, heights, rcond=None)[0]
    rpy = (float(np.arctan(rise_y)), float(-np.arctan(rise_x)), start.yaw)
    height = level + robot.standing_height
    feet[:, 2] = heights + robot.foot_radius - height
    joints = robot.inverse((feet @ rpy_matrix(*rpy)).tolist())[0]
    return Placement((start.x, start.y), height + drop, rpy, joints, ground)


def with_pits(robot: Robot, terrain: HeightMap) -> Array:
    """The heights of the simulated ground, where unknown cells are pits."""
    pit = np.nanmin(terrain.heights) - _PIT_DEPTH * robot.leg_length
    return np.asarray(np.nan_to_num(terrain.heights, nan=pit), float)


def _lowest_point(robot: Robot, joints: Sequence[float]) -> float:
    """Of the body, knees and feet, in the body's frame, m."""
    points = [
        point
        for leg, (roll, pitch, knee) in zip(robot.legs, np.reshape(joints, (4, 3)), strict=True)
        for point in leg_points(leg, (roll, pitch, knee))
    ]
    return min(robot.body_box[0][2], min(z for _, _, z in points) - 1.5 * robot.foot_radius)
