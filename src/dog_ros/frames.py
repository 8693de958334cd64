"""Where one frame lies in another, by the newest transforms on /tf. No wheel has tf2_ros."""

import math
from dataclasses import replace

import numpy as np
from geometry_msgs.msg import Transform
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from tf2_msgs.msg import TFMessage

from dog_model.arrays import Array
from dog_model.errors import InputError
from dog_model.rotations import matrix_rpy, rpy_matrix
from dog_model.state import Pose2D, RobotState, rotate
from dog_ros.messages import rpy, xyz
from dog_ros.node import DogNode

_MAX_TILT = 0.5
"""rad. A frame that leans further, such as a camera's, gives no heading on the floor."""


class FrameError(InputError):
    """A frame is unknown, or not joined to the robot's."""


class Frames:
    def __init__(self, node: DogNode) -> None:
        self._odom = node.odom_frame
        self._parents: dict[str, tuple[str, Transform]] = {}
        self._leg_link = node.robot.joints[-1].child.encode()
        moving = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
        static = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.create_subscription(TFMessage, "/tf", self._on_bytes, moving, raw=True)
        node.create_subscription(TFMessage, "/tf_static", self._on_transforms, static)

    def locate(self, frame: str, within: str = "") -> Pose2D:
        """The origin and heading of `frame` in `within`. An empty name means the robot's odom."""
        return self.place(frame, within)[0]

    def place(self, frame: str, within: str = "") -> tuple[Pose2D, float]:
        """As `locate`, with the origin's height, m."""
        frame, within = frame.lstrip("/") or self._odom, within.lstrip("/") or self._odom
        ours, theirs = self._ancestors(within), self._ancestors(frame)
        common = next((name for name in theirs if name in ours), None)
        if common is None:
            known = ", ".join(ours)
            raise FrameError(f"no transform joins the frame {frame!r} to {within!r}; try {known}")
        matrix = np.linalg.inv(ours[common]) @ theirs[common]
        if not (np.isfinite(matrix).all() and matrix[2, 2] > math.cos(_MAX_TILT)):
            raise FrameError(f"the frame {frame!r} is not level with {within!r}")
        x, y, z = matrix[:3, 3].tolist()
        return Pose2D(x, y, matrix_rpy(matrix[:3, :3])[2]), z

    def anchor(self, frame: str) -> str:
        """Where to keep a goal: in its own frame if that is above odom, as map is, or in odom."""
        frame = frame.lstrip("/")
        return frame if frame in self._ancestors(self._odom) else self._odom

    def _ancestors(self, frame: str) -> dict[str, Array]:
        """The frame's pose in itself and in each frame above it."""
        poses = {frame: np.eye(4)}
        while frame in self._parents and self._parents[frame][0] not in poses:
            parent, transform = self._parents[frame]
            step = np.eye(4)
            step[:3, :3] = rpy_matrix(*rpy(transform.rotation))
            step[:3, 3] = xyz(transform.translation)
            poses[parent], frame = step @ poses[frame], parent
        return poses

    def _on_bytes(self, data: bytes) -> None:
        if self._leg_link not in data:  # The legs are most of /tf, and no goal is given in them.
            self._on_transforms(deserialize_message(data, TFMessage))

    def _on_transforms(self, message: TFMessage) -> None:
        for each in message.transforms:
            parent, child = each.header.frame_id.lstrip("/"), each.child_frame_id.lstrip("/")
            self._parents[child] = parent, each.transform


def seen_from(odom: Pose2D, state: RobotState, height: float = 0.0) -> RobotState:
    """The state in a frame in which odom lies at `odom`, and at `height`, m."""
    if not (any(odom) or height):
        return state
    x, y = rotate(state.position[0], state.position[1], odom.yaw)
    return replace(
        state,
        position=(odom.x + x, odom.y + y, height + state.position[2]),
        rpy=(state.rpy[0], state.rpy[1], state.rpy[2] + odom.yaw),
        velocity=(*rotate(state.velocity[0], state.velocity[1], odom.yaw), state.velocity[2]),
    )
