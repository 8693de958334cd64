"""Conversions between omnidog's types and ROS messages."""

import struct
from array import array
from collections.abc import Iterable, Sequence

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, PoseStamped, Quaternion, Twist, Vector3
from nav_msgs.msg import Path
from omnidog import msg
from std_msgs.msg import Header

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import rpy_quaternion
from dog_model.height_map import HeightMap
from dog_model.io.message_fields import pose_from_message as pose_from_message
from dog_model.io.message_fields import rpy as rpy
from dog_model.io.message_fields import seconds as seconds
from dog_model.io.message_fields import state_from_message as state_from_message
from dog_model.io.message_fields import terrain_from_message as terrain_from_message
from dog_model.io.message_fields import xyz as xyz
from dog_model.path import PlanarPath
from dog_model.state import BodyVelocity, RobotState


def set_stamp(stamp: Time, time: float) -> None:
    """Messages are costly to build, so those of the loop are built once and filled in place."""
    stamp.sec, micro = divmod(round(time * 1e6), 1_000_000)
    stamp.nanosec = 1000 * micro


def set_xyz(vector: Vector3 | Point, values: Sequence[float]) -> None:
    vector.x, vector.y, vector.z = values


def set_rpy(rotation: Quaternion, angles: Sequence[float]) -> None:
    rotation.x, rotation.y, rotation.z, rotation.w = rpy_quaternion(*angles)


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
    return _checked(np.reshape(numbers, (-1, 3))[::-1], frames)


def path_from_bytes(data: bytes) -> tuple[PlanarPath, str]:
    """The same from a serialised nav_msgs/Path, many times faster than through its objects."""
    order = "<" if data[1] & 1 else ">"
    count, body = struct.Struct(f"{order}I").unpack_from, memoryview(data)[4:]
    frames, numbers = set(), bytearray()

    def past_header(start: int, alignment: int) -> int:
        end: int = start + 12 + count(body, start + 8)[0]  # The stamp, a length, and the frame.
        frames.add(bytes(body[start + 12 : end - 1]))
        return end + -end % alignment

    place = past_header(0, 4) + 4
    for _ in range(count(body, place - 4)[0]):
        place = past_header(place, 8) + 56
        numbers += body[place - 56 : place]
    poses = np.frombuffer(numbers, f"{order}f8").reshape(-1, 7)
    x, y, z, w = poses[:, 3:].T
    with np.errstate(all="ignore"):
        yaw = np.arctan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)
    yaw[~np.isfinite(poses[:, 3:]).all(axis=1)] = np.nan
    names = {frame.decode(errors="replace") for frame in frames}
    return _checked(np.column_stack([poses[:, :2], yaw]), names)


def _checked(poses: Array, frames: set[str]) -> tuple[PlanarPath, str]:
    if len(named := sorted(frames - {""})) > 1:
        raise InputError(f"the path mixes the frames {named[0]} and {named[1]}")
    return PlanarPath.through(poses[:, :2], poses[:, 2]), "".join(named)


def path_message(poses: Iterable[Sequence[float]], frame: str) -> Path:
    return Path(header=Header(frame_id=frame), poses=[pose_message(p, frame) for p in poses])


def velocity_from_message(twist: Twist) -> BodyVelocity:
    return BodyVelocity(twist.linear.x, twist.linear.y, twist.angular.z)


def set_velocity(twist: Twist, velocity: Sequence[float]) -> None:
    twist.linear.x, twist.linear.y, twist.angular.z = map(float, velocity)


def set_state(message: msg.RobotState, state: RobotState) -> None:
    set_stamp(message.header.stamp, state.time)
    message.position[:], message.rpy[:] = state.position, state.rpy
    message.velocity[:], message.gyro[:] = state.velocity, state.gyro
    message.acceleration[:], message.joints[:] = state.acceleration, state.joints
    message.contacts, message.foot_forces[:] = list(state.contacts), state.foot_forces


def terrain_message(terrain: HeightMap, frame: str) -> msg.HeightMap:
    return msg.HeightMap(
        header=Header(frame_id=frame),
        origin=list(map(float, terrain.origin)),
        cell=list(map(float, terrain.cell)),
        columns=terrain.heights.shape[1],
        heights=array("f", terrain.heights.astype(np.float32).tobytes()),
    )
