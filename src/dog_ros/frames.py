"""Where one frame lies in another, by the newest transforms on /tf. No wheel has tf2_ros."""

import math
import struct
import time
from typing import NamedTuple

import numpy as np
from geometry_msgs.msg import Transform
from omnidog import msg
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from tf2_msgs.msg import TFMessage

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.geometry.frames import seen_from as seen_from
from dog_model.geometry.rotations import matrix_rpy, pose_matrix
from dog_model.state import Pose2D
from dog_ros.messages import rpy, seconds, xyz
from dog_ros.node import MAP, DogNode
from dog_ros.qos import SENSOR

_MAX_TILT = 0.5
"""rad. A frame that leans further, such as a camera's, gives no heading on the floor."""
_MAX_AGE = 2.0
"""Of a transform on /tf, s."""


class FrameError(InputError):
    """A frame is unknown, or not joined to the robot's by fresh transforms."""


class _Edge(NamedTuple):
    parent: str
    transform: Transform
    stamp: float = 0.0
    """s; zero if it has none."""
    arrival: tuple[float, float] | None = None
    """By the robot's clock and by the steady clock, s. None for a static transform."""


class Frames:
    def __init__(self, node: DogNode) -> None:
        self._node, self._odom, self._allowance = node, node.odom_frame, node.allowance
        self._edges: dict[str, _Edge] = {}
        """By their child."""
        self._robot_time = math.nan
        self._leg_link = node.robot.joints[-1].child.encode()
        moving = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
        static = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.create_subscription(TFMessage, "/tf", self._on_bytes, moving, raw=True)
        node.create_subscription(TFMessage, "/tf_static", self._on_transforms, static)
        node.create_subscription(msg.RobotState, "robot_state", self._on_state, SENSOR, raw=True)

    def locate(self, frame: str, within: str = "") -> Pose2D:
        """The origin and heading of `frame` in `within`. An empty name means the robot's odom."""
        return self.place(frame, within)[0]

    def place(self, frame: str, within: str = "") -> tuple[Pose2D, float]:
        """As `locate`, with the origin's height, m."""
        matrix = self.pose(frame, within)
        if not (np.isfinite(matrix).all() and matrix[2, 2] > math.cos(_MAX_TILT)):
            frame, within = frame.lstrip("/") or self._odom, within.lstrip("/") or self._odom
            raise FrameError(f"the frame {frame!r} is not level with {within!r}")
        x, y, z = matrix[:3, 3].tolist()
        return Pose2D(x, y, matrix_rpy(matrix[:3, :3])[2]), z

    def pose(self, frame: str, within: str = "") -> Array:
        """The 4 x 4 pose of any frame in `within`."""
        frame, within = frame.lstrip("/") or self._odom, within.lstrip("/") or self._odom
        ours, theirs = self._ancestors(within), self._ancestors(frame)
        common = next((name for name in theirs if name in ours), None)
        if common is None:
            known = ", ".join(ours)
            raise FrameError(f"no transform joins the frame {frame!r} to {within!r}; try {known}")
        for chain in (list(ours), list(theirs)):
            for child in chain[: chain.index(common)]:
                self._check_age(child)
        return np.asarray(np.linalg.inv(ours[common]) @ theirs[common])

    def anchor(self, frame: str) -> str:
        """Where to keep a goal: in its own frame if that is above odom, as map is, or in odom."""
        frame = frame.lstrip("/")
        return frame if frame in self._ancestors(self._odom) else self._odom

    def _ancestors(self, frame: str) -> dict[str, Array]:
        """The frame's pose in itself and in each frame above it."""
        poses = {frame: np.eye(4)}
        while (edge := self._edge_above(frame)) and edge.parent not in poses:
            parent, transform = edge.parent, edge.transform
            step = pose_matrix(xyz(transform.translation), rpy(transform.rotation))
            poses[parent], frame = step @ poses[frame], parent
        return poses

    def _edge_above(self, frame: str) -> _Edge | None:
        if frame == self._odom and frame not in self._edges and self._unlocalised():
            return _Edge(MAP, Transform())
        return self._edges.get(frame)

    def _unlocalised(self) -> bool:
        """A map server or SLAM has a map frame of its own, even before it has found the robot."""
        allowance = self._allowance.latest
        topics = (self._node.resolve_topic_name("map"), "/map")
        mapped = any(map(self._node.count_publishers, topics))
        return bool(allowance and allowance.map_is_odom and not mapped)

    def _check_age(self, child: str) -> None:
        """A pause of the robot's clock ages nothing, and nor does a simulator's haste."""
        edge = self._edges.get(child)
        if edge is None or edge.arrival is None:
            return
        robot_time, steady_time = edge.arrival
        subject = f"the transform from {edge.parent!r} to {child!r}"
        ran_on = not abs(self._robot_time - robot_time) <= _MAX_AGE
        if ran_on and time.monotonic() - steady_time > _MAX_AGE:
            raise FrameError(f"{subject} is stale; is its publisher running?")
        if edge.stamp and robot_time - edge.stamp > _MAX_AGE:
            raise FrameError(f"{subject} is stamped long ago; check its source, and the clocks")

    def _on_state(self, data: bytes) -> None:
        """Its stamp comes first, after four bytes that give the byte order."""
        whole, nano = struct.unpack_from("<iI" if data[1] & 1 else ">iI", data, 4)
        self._robot_time = whole + 1e-9 * nano

    def _on_bytes(self, data: bytes) -> None:
        if self._leg_link not in data:  # The legs are most of /tf, and no goal is given in them.
            arrival = self._robot_time, time.monotonic()
            self._keep(deserialize_message(data, TFMessage), arrival)

    def _on_transforms(self, message: TFMessage) -> None:
        self._keep(message, None)

    def _keep(self, message: TFMessage, arrival: tuple[float, float] | None) -> None:
        for each in message.transforms:
            parent, child = each.header.frame_id.lstrip("/"), each.child_frame_id.lstrip("/")
            stamp, last = seconds(each.header.stamp), self._edges.get(child)
            # A stamp that is much older means that its clock was set back.
            if not (arrival and last and 0 < last.stamp - stamp < _MAX_AGE and stamp):
                self._edges[child] = _Edge(parent, each.transform, stamp, arrival)
