"""Publishes the robot's description and frames. No wheel has robot_state_publisher."""

import math
from collections.abc import Sequence

import numpy as np
from geometry_msgs.msg import TransformStamped
from std_msgs.msg import Header, String
from tf2_msgs.msg import TFMessage

from dog_model.description.urdf import Joint
from dog_model.geometry.rotations import Quaternion, matrix_rpy, rpy_quaternion
from dog_model.state import RobotState
from dog_ros.messages import set_rpy, set_stamp, set_xyz
from dog_ros.node import MAP, DogNode
from dog_ros.qos import LATCHED, RELIABLE
from dog_sim_bridge.driver_settings import DriverSettings


class TfPublisher:
    def __init__(self, node: DogNode, settings: DriverSettings) -> None:
        robot, self._node, self._settings = node.robot, node, settings
        self._stamp = Header().stamp
        self._body = TFMessage(transforms=[self._edge(node.odom_frame, node.base_frame)])
        moving = [joint for joint in robot.urdf.joints if joint.axis is not None]
        moving.sort(key=lambda joint: robot.joint_names.index(joint.name))
        self._links = TFMessage(transforms=list(map(self._link, moving)))
        self._turns = list(map(_turn_terms, moving))
        self._publisher = node.create_publisher(TFMessage, "/tf", RELIABLE)

        fixed = [self._edge(MAP, node.odom_frame)] if settings.publish_map_tf else []
        if (root := node.frame(robot.body.name)) != node.base_frame:
            fixed.append(self._edge(node.base_frame, root))
        if settings.publish_link_tf:
            fixed += [self._link(joint) for joint in robot.urdf.joints if joint.axis is None]
        node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(TFMessage(transforms=fixed))
        if settings.publish_description:
            description = node.create_publisher(String, "robot_description", LATCHED)
            description.publish(String(data=robot.urdf.text))

    def publish(self, state: RobotState) -> None:
        set_stamp(self._stamp, state.time)
        if self._settings.publish_odom_tf:
            transform = self._body.transforms[0].transform
            set_xyz(transform.translation, state.position)
            set_rpy(transform.rotation, state.rpy)
            self._publisher.publish(self._body)
        if self._settings.publish_link_tf:
            self._publish_links(state.joints)

    def _publish_links(self, joints: Sequence[float]) -> None:
        for edge, (even, odd), angle in zip(
            self._links.transforms, self._turns, joints, strict=True
        ):
            cos, sin, turn = math.cos(angle / 2), math.sin(angle / 2), edge.transform.rotation
            turn.x, turn.y, turn.z, turn.w = (
                cos * a + sin * b for a, b in zip(even, odd, strict=True)
            )
        self._publisher.publish(self._links)

    def _edge(self, parent: str, child: str) -> TransformStamped:
        header = Header(stamp=self._stamp, frame_id=parent)
        return TransformStamped(header=header, child_frame_id=child)

    def _link(self, joint: Joint) -> TransformStamped:
        edge = self._edge(self._node.frame(joint.parent), self._node.frame(joint.child))
        set_xyz(edge.transform.translation, joint.origin[:3, 3].tolist())
        set_rpy(edge.transform.rotation, matrix_rpy(joint.origin[:3, :3]))
        return edge


def _turn_terms(joint: Joint) -> tuple[Quaternion, list[float]]:
    """The child's quaternion is the first times cos(angle / 2) plus the second times the sine."""
    origin, axis = rpy_quaternion(*matrix_rpy(joint.origin[:3, :3])), np.asarray(joint.axis)
    vector = origin[3] * axis + np.cross(origin[:3], axis)
    return origin, [*vector.tolist(), -float(axis @ origin[:3])]
