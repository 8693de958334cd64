"""Roll, pitch and yaw as URDF and ROS define them. SciPy's `Rotation` is too slow for each tick."""

import math
from collections.abc import Sequence

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.state import Vector3

Quaternion = tuple[float, float, float, float]
"""x, y, z, w."""


def rpy_matrix(roll: float, pitch: float, yaw: float) -> Array:
    """The rotation that takes a vector in the turned frame to its parent's."""
    cr, sr = math.cos(roll), math.sin(roll)
    cp, sp = math.cos(pitch), math.sin(pitch)
    cy, sy = math.cos(yaw), math.sin(yaw)
    return np.array(
        [
            [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr],
            [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr],
            [-sp, cp * sr, cp * cr],
        ]
    )


def pose_matrix(position: Sequence[float], rpy: Sequence[float]) -> Array:
    """4 x 4: takes a point in the placed frame to its parent's."""
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = rpy_matrix(*rpy), position
    return pose


def matrix_rpy(matrix: Array) -> Vector3:
    """The angles of a rotation matrix. At a pitch of ±π/2, roll takes up what yaw leaves."""
    yaw = math.atan2(matrix[1, 0], matrix[0, 0])
    unyawed = rpy_matrix(0.0, 0.0, -yaw) @ matrix
    return (
        math.atan2(-unyawed[1, 2], unyawed[1, 1]),
        math.atan2(-unyawed[2, 0], unyawed[0, 0]),
        yaw,
    )


def rpy_quaternion(roll: float, pitch: float, yaw: float) -> Quaternion:
    cr, sr = math.cos(roll / 2), math.sin(roll / 2)
    cp, sp = math.cos(pitch / 2), math.sin(pitch / 2)
    cy, sy = math.cos(yaw / 2), math.sin(yaw / 2)
    return (
        sr * cp * cy - cr * sp * sy,
        cr * sp * cy + sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
        cr * cp * cy + sr * sp * sy,
    )


def quaternion_rpy(x: float, y: float, z: float, w: float) -> Vector3:
    """The angles of a quaternion of any length but zero."""
    return (
        math.atan2(2 * (w * x + y * z), w * w - x * x - y * y + z * z),
        math.asin(max(-1.0, min(1.0, 2 * (w * y - z * x) / (x * x + y * y + z * z + w * w)))),
        math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z),
    )


def small_turn(before: Quaternion, after: Quaternion) -> Vector3:
    """The rotation vector, rad, in the body's frame, between two orientations that lie close."""
    (ax, ay, az, aw), (bx, by, bz, bw) = before, after
    scale = math.copysign(2.0, ax * bx + ay * by + az * bz + aw * bw)
    return (
        scale * (aw * bx - ax * bw - ay * bz + az * by),
        scale * (aw * by - ay * bw - az * bx + ax * bz),
        scale * (aw * bz - az * bw - ax * by + ay * bx),
    )


def axis_matrix(axis: Array, angle: float) -> Array:
    """The rotation by `angle` about a unit `axis` (Rodrigues' formula)."""
    x, y, z = axis
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.asarray(np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross)
