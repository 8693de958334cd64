"""Conversions between omnidog's types and ROS messages."""

import math
from array import array
from collections.abc import Iterable, Sequence

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Pose, PoseStamped, Quaternion, Twist, Vector3
from nav_msgs.msg import Odometry, Path
from omnidog import msg
from std_msgs.msg import Header

from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.path import PlanarPath
from dog_model.rotations import quaternion_rpy, rpy_quaternion
from dog_model.state import ZERO, BodyVelocity, Pose2D, RobotState, rotate
from dog_model.state import Vector3 as Triple


def seconds(stamp: Time) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def set_stamp(stamp: Time, time: float) -> None:
    """Messages are costly to build, so those of the loop are built once and filled in place."""
    stamp.sec, micro = divmod(round(time * 1e6), 1_000_000)
    stamp.nanosec = 1000 * micro


def xyz(vector: Vector3 | Point) -> Triple:
    return vector.x, vector.y, vector.z


def set_xyz(vector: Vector3 | Point, values: Sequence[float]) -> None:
    vector.x, vector.y, vector.z = values


def rpy(rotation: Quaternion) -> Triple:
    """All zeros, which is what an unset field may hold, is read as no rotation."""
    x, y, z, w = rotation.x, rotation.y, rotation.z, rotation.w
    if not math.isfinite(length := math.hypot(x, y, z, w)):
        return math.nan, math.nan, math.nan
    return quaternion_rpy(x / length, y / length, z / length, w / length) if length else ZERO


def set_rpy(rotation: Quaternion, angles: Sequence[float]) -> None:
    rotation.x, rotation.y, rotation.z, rotation.w = rpy_quaternion(*angles)


def pose_from_message(pose: Pose) -> Pose2D:
    return Pose2D(pose.position.x, pose.position.y, rpy(pose.orientation)[2])


def pose_message(pose: Sequence[float], frame: str) -> PoseStamped:
    """Of x, y and yaw."""
    message = PoseStamped(header=Header(frame_id=frame))
    set_xyz(message.pose.position, (float(pose[0]), float(pose[1]), 0.0))
    set_rpy(message.pose.orientation, (0.0, 0.0, pose[2]))
    return message


def take_path(path: Path) -> tuple[PlanarPath, str]:
    """The path, and the one frame that it or its poses name; empty if none does.

    It empties the message a pose at a time. Freeing a long one at once would stop every thread.
    """
    frames, numbers, stamped = {path.header.frame_id}, array("d"), path.poses
    while stamped:
        last = stamped.pop()
        frames.add(last.header.frame_id)
        numbers.extend(pose_from_message(last.pose))
    if len(named := sorted(frames - {""})) > 1:
        raise InputError(f"the path mixes the frames {named[0]} and {named[1]}")
    poses = np.reshape(numbers, (-1, 3))[::-1]
    return PlanarPath.through(poses[:, :2], poses[:, 2]), "".join(named)


def path_message(poses: Iterable[Sequence[float]], frame: str) -> Path:
    return Path(header=Header(frame_id=frame), poses=[pose_message(p, frame) for p in poses])


def velocity_from_message(twist: Twist) -> BodyVelocity:
    return BodyVelocity(twist.linear.x, twist.linear.y, twist.angular.z)


def set_velocity(twist: Twist, velocity: Sequence[float]) -> None:
    twist.linear.x, twist.linear.y, twist.angular.z = map(float, velocity)


def state_from_message(message: msg.RobotState) -> RobotState:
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


def set_state(message: msg.RobotState, state: RobotState) -> None:
    set_stamp(message.header.stamp, state.time)
    message.position[:], message.rpy[:] = state.position, state.rpy
    message.velocity[:], message.gyro[:] = state.velocity, state.gyro
    message.acceleration[:], message.joints[:] = state.acceleration, state.joints
    message.contacts, message.foot_forces[:] = list(state.contacts), state.foot_forces


def state_from_odometry(odometry: Odometry) -> RobotState:
    """With time, pose and velocity alone."""
    angles = rpy(odometry.pose.pose.orientation)
    forward, left, up = xyz(odometry.twist.twist.linear)
    return RobotState(
        seconds(odometry.header.stamp),
        xyz(odometry.pose.pose.position),
        angles,
        (*rotate(forward, left, angles[2]), up),
        *(ZERO, ZERO, (), (), ()),
    )


def terrain_from_message(message: msg.HeightMap) -> HeightMap:
    if not message.columns or len(message.heights) % message.columns:
        raise InputError(f"{len(message.heights)} heights don't make rows of {message.columns}")
    heights = np.array(message.heights, dtype=float).reshape(-1, message.columns)
    return HeightMap(heights, tuple(message.origin.tolist()), tuple(message.cell.tolist()))


def terrain_message(terrain: HeightMap, frame: str) -> msg.HeightMap:
    return msg.HeightMap(
        header=Header(frame_id=frame),
        origin=list(map(float, terrain.origin)),
        cell=list(map(float, terrain.cell)),
        columns=terrain.heights.shape[1],
        heights=array("f", terrain.heights.astype(np.float32).tobytes()),
    )
