"""Reads the fields of ROS messages, whether they come from rclpy or from a bag."""

import math
from typing import Any

import numpy as np

from dog_model.errors import InputError
from dog_model.geometry.rotations import quaternion_rpy, rpy_matrix
from dog_model.height_map import HeightMap
from dog_model.state import ZERO, Pose2D, RobotState, Vector3


def seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def xyz(vector: Any) -> Vector3:
    return vector.x, vector.y, vector.z


def rpy(rotation: Any) -> Vector3:
    """All zeros, which is what an unset field may hold, is read as no rotation."""
    x, y, z, w = rotation.x, rotation.y, rotation.z, rotation.w
    if not math.isfinite(length := math.hypot(x, y, z, w)):
        return math.nan, math.nan, math.nan
    return quaternion_rpy(x / length, y / length, z / length, w / length) if length else ZERO


def pose_from_message(pose: Any) -> Pose2D:
    return Pose2D(pose.position.x, pose.position.y, rpy(pose.orientation)[2])


def state_from_message(message: Any) -> RobotState:
    return RobotState(
        seconds(message.header.stamp),
        tuple(message.position.tolist()),
        tuple(message.rpy.tolist()),
        tuple(message.velocity.tolist()),
        tuple(message.gyro.tolist()),
        tuple(message.acceleration.tolist()),
        message.joints.tolist(),
        list(message.contacts),
        message.foot_forces.tolist(),
    )


def deviations(covariance: Any) -> list[float] | None:
    """Of a pose, for a `Fix`. A variance of zero means that none is given."""
    spreads = [math.sqrt(each) if each > 0 else math.inf for each in covariance[::7].tolist()]
    return spreads if min(spreads) < math.inf else None


def state_from_odometry(odometry: Any) -> RobotState:
    """With time, pose and velocity alone."""
    angles = rpy(odometry.pose.pose.orientation)
    x, y, z = (rpy_matrix(*angles) @ xyz(odometry.twist.twist.linear)).tolist()
    return RobotState(
        seconds(odometry.header.stamp),
        xyz(odometry.pose.pose.position),
        angles,
        (x, y, z),
        *(ZERO, ZERO, (), (), ()),
    )


def terrain_from_message(message: Any) -> HeightMap:
    if not message.columns or len(message.heights) % message.columns:
        raise InputError(f"{len(message.heights)} heights don't make rows of {message.columns}")
    heights = np.array(message.heights, dtype=float).reshape(-1, message.columns)
    return HeightMap(heights, tuple(message.origin.tolist()), tuple(message.cell.tolist()))
