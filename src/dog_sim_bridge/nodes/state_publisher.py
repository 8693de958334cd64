"""Publishes a `RobotState` on the standard topics."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from geometry_msgs.msg import Point
from nav_msgs.msg import Odometry
from omnidog import msg
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker

from dog_model.geometry.rotations import rpy_matrix
from dog_model.sensing.sensors import NoiseSettings
from dog_model.state import Covariances, RobotState
from dog_ros.messages import set_rpy, set_state, set_xyz
from dog_ros.node import DogNode
from dog_ros.qos import RELIABLE

_TOUCHING = ColorRGBA(r=0.1, g=0.8, b=0.3, a=1.0)
_LIFTED = ColorRGBA(r=0.9, g=0.3, b=0.1, a=1.0)
_MOCAP = Covariances(
    np.diag(np.repeat((0.0005, 0.002), 3) ** 2), np.diag(np.repeat((0.03, 0.01), 3) ** 2)
)
"""Of a pose that is taken as it comes, of the velocity from its differences, and of the gyro."""


class StatePublisher:
    def __init__(self, node: DogNode) -> None:
        self._robot = node.robot
        self._state = msg.RobotState(header=Header(frame_id=node.odom_frame))
        # They all share one stamp, so it is set once.
        on_body = Header(stamp=self._state.header.stamp, frame_id=node.base_frame)
        self._odometry = Odometry(header=self._state.header, child_frame_id=node.base_frame)
        self._contacts = msg.FootContacts(header=on_body, forces=self._state.foot_forces)
        self._joints = JointState(header=on_body, name=list(node.robot.joint_names))
        self._imu = Imu(header=on_body, orientation=self._odometry.pose.pose.orientation)
        self._imu.angular_velocity = self._odometry.twist.twist.angular
        noise = NoiseSettings.sized(node.robot.size, node.robot.sensors.noise)
        self._imu.angular_velocity_covariance[::4] = noise.gyro**2
        self._imu.linear_acceleration_covariance[::4] = noise.accelerometer**2
        self._feet = Marker(header=on_body, type=Marker.SPHERE_LIST, frame_locked=True)
        set_xyz(self._feet.scale, [2.6 * node.robot.foot_radius] * 3)
        self._feet.color, self._feet.points = _TOUCHING, [Point() for _ in node.robot.legs]

        self._to_state = node.create_publisher(msg.RobotState, "robot_state", RELIABLE)
        self._to_odometry = _unless_read(node, Odometry, "odom")
        self._to_contacts = node.create_publisher(msg.FootContacts, "foot_contacts", RELIABLE)
        self._to_joints = _unless_read(node, JointState, "joint_states")
        self._to_imu = node.robot.sensors.imu and _unless_read(node, Imu, "imu/data")
        self._to_feet = node.create_publisher(Marker, "contact_markers", RELIABLE)

    def publish(self, state: RobotState) -> None:
        set_state(self._state, state)
        pose, twist = self._odometry.pose.pose, self._odometry.twist.twist
        set_xyz(pose.position, state.position)
        set_rpy(pose.orientation, state.rpy)
        set_xyz(twist.linear, np.dot(state.velocity, rpy_matrix(*state.rpy)).tolist())
        covariances = state.covariances or _MOCAP
        self._odometry.pose.covariance[:] = covariances.pose.ravel()
        self._odometry.twist.covariance[:] = covariances.twist.ravel()
        set_xyz(twist.angular, state.gyro)
        self._contacts.contacts = self._state.contacts
        self._contacts.forces[:] = state.foot_forces
        self._to_contacts.publish(self._contacts)
        if self._to_odometry:
            self._to_odometry.publish(self._odometry)
        self._to_state.publish(self._state)
        if self._to_joints and self._to_joints.get_subscription_count():
            self._joints.position = array("d", state.joints)
            self._to_joints.publish(self._joints)
        if self._to_imu and self._to_imu.get_subscription_count():
            set_xyz(self._imu.linear_acceleration, state.acceleration)
            self._imu.orientation_covariance[:] = covariances.pose[3:, 3:].ravel()
            self._to_imu.publish(self._imu)

    def draw_feet(self, joints: Sequence[float], contacts: Sequence[bool]) -> None:
        if self._to_feet.get_subscription_count():
            for point, foot in zip(self._feet.points, self._robot.feet(joints), strict=True):
                set_xyz(point, foot)
            self._feet.colors = [_TOUCHING if touching else _LIFTED for touching in contacts]
            self._to_feet.publish(self._feet)


def _unless_read(node: DogNode, message_type: Any, topic: str) -> Any:
    """A publisher, or None if the driver reads that topic: then it is the robot's own."""
    read = {subscription.topic_name for subscription in node.subscriptions}
    if node.resolve_topic_name(topic) in read:
        return None
    return node.create_publisher(message_type, topic, RELIABLE)
