"""The topics toward a physical robot, in ros2_control's conventions."""

import math
import time
from array import array
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from geometry_msgs.msg import Pose, PoseStamped, PoseWithCovarianceStamped, WrenchStamped
from nav_msgs.msg import Odometry
from rclpy.duration import Duration
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import Bool, Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from dog_model.errors import InputError
from dog_model.io.message_fields import deviations
from dog_model.state import LEGS, TICK
from dog_ros.messages import rpy, seconds, xyz
from dog_ros.node import DogNode
from dog_ros.qos import SENSOR
from dog_sim_bridge.driver_settings import (
    HardwareSettings,
    JointSettings,
    SensorSettings,
    TopicSettings,
)
from dog_sim_bridge.hardware.link import SensedLink
from dog_sim_bridge.hardware.senses import Senses
from dog_sim_bridge.hardware.streams import Stream
from dog_sim_bridge.hardware.wiring import UNCALIBRATED, JointMap, Mounts

WORLD_TOPIC = "hw/simulated_world"
"""A simulator behind these topics names itself here, so that its fit is kept apart."""

COMMAND_TYPES = {
    "position_controller": Float64MultiArray,
    "trajectory": JointTrajectory,
    "joint_state": JointState,
}


class Input(NamedTuple):
    topic: str
    message_type: Any
    receive: Callable[[Any], None]
    stream: Stream[Any]


class TopicSensors:
    """Feeds `senses` with what comes on topics. A sample that isn't whole and finite is dropped."""

    def __init__(self, node: DogNode, settings: HardwareSettings) -> None:
        self.topics = topics = node.declare_settings(TopicSettings)
        sensors = node.declare_settings(SensorSettings)
        self.joint_map = JointMap(node.robot, node.declare_settings(JointSettings), settings.link)
        self.senses = senses = Senses(node.robot, settings, sensors)
        self._node, self.mounts = node, Mounts(sensors)
        self._angles: dict[str, float] = {}
        if "{leg}" not in topics.feet:
            raise InputError("hardware_driver.topics.feet must hold {leg}")
        senses.epoch = node.get_clock().now().nanoseconds / 1e9 - time.monotonic()
        self.inputs: list[Input] = []
        if senses.sensors.encoders and settings.link == "topics":
            self.inputs += [Input(topics.joint_states, JointState, self._on_joints, senses.joints)]
        if senses.sensors.imu and settings.link != "go2":
            self.inputs += [Input(topics.imu, Imu, self._on_imu, senses.imu)]
        poses = {
            "mocap": (topics.pose, PoseStamped, lambda m: self._on_pose(m, m.pose)),
            "odometry": (topics.odometry, Odometry, self._on_uncertain_pose),
            "localiser": (topics.pose, PoseWithCovarianceStamped, self._on_uncertain_pose),
        }
        if senses.sensors.pose or senses.sensors.localiser:
            self.inputs += [Input(*poses[settings.pose_source], senses.pose)]
        feet = {"force": (WrenchStamped, self._on_force), "bool": (Bool, self._on_contact)}
        if senses.sensors.feet and settings.contact_source in feet and settings.link != "go2":
            kind, receive = feet[settings.contact_source]
            for index, leg in enumerate(LEGS):
                topic = topics.feet.replace("{leg}", leg)
                self.inputs += [Input(topic, kind, partial(receive, index), senses.feet[index])]
        for topic in (topics.commands, *(each.topic for each in self.inputs)):
            if node.resolve_topic_name(topic) == node.resolve_topic_name("joint_commands"):
                raise InputError(
                    f"hardware_driver.topics: {topic} carries the gaits' commands to the safety"
                    " gate, and would bypass it; give the robot's topic another name"
                )
        for topic, message_type, callback, _ in self.inputs:
            node.create_subscription(message_type, topic, callback, SENSOR)

    def _on_joints(self, message: JointState) -> None:
        """Joints may come in several messages, one from each leg's board, say."""
        self._angles.update(zip(message.name, message.position, strict=False))
        angles = [self._angles.get(name, math.nan) for name in self.joint_map.names]
        if math.isfinite(sum(angles)):
            self._angles.clear()
            stamp = seconds(message.header.stamp) or self._node.get_clock().now().nanoseconds / 1e9
            self.senses.joints.put(self.joint_map.from_hardware(angles), stamp, time.monotonic())
        elif len(self._angles) > 1000:
            self._angles.clear()

    def _on_imu(self, message: Imu) -> None:
        gyro, acceleration = xyz(message.angular_velocity), xyz(message.linear_acceleration)
        if math.isfinite(sum(gyro + acceleration)):
            turned = self.mounts.imu(gyro, acceleration)
            self.senses.imu.put(turned, seconds(message.header.stamp), time.monotonic())

    def _on_uncertain_pose(self, message: Odometry | PoseWithCovarianceStamped) -> None:
        self.senses.pose_deviations = deviations(message.pose.covariance)
        self._on_pose(message, message.pose.pose)

    def _on_pose(self, message: Any, pose: Pose) -> None:
        position, angles = xyz(pose.position), rpy(pose.orientation)
        if math.isfinite(sum(position + angles)):
            body = self.mounts.body_pose(position, angles)
            self.senses.pose.put(body, seconds(message.header.stamp), time.monotonic())

    def _on_force(self, leg: int, message: WrenchStamped) -> None:
        if math.isfinite(reading := force_reading(message)):
            force = self.mounts.force(leg, reading)
            self.senses.feet[leg].put(force, seconds(message.header.stamp), time.monotonic())

    def _on_contact(self, leg: int, message: Bool) -> None:
        self.senses.feet[leg].put(self._node.robot.weight / 2 * message.data, 0.0, time.monotonic())


def force_reading(message: WrenchStamped) -> float:
    """Its magnitude. ros2_control gives NaN for the axes that a sensor lacks."""
    axes = [value for value in xyz(message.wrench.force) if not math.isnan(value)]
    return math.hypot(*axes) if axes else math.nan


class CommandTopic:
    def __init__(self, node: DogNode, settings: HardwareSettings, sensors: TopicSensors) -> None:
        self._node, self._command = node, COMMAND_TYPES[settings.command_type]()
        # With a depth of 1, a link that comes back is sent no backlog of old motion.
        self._publisher = node.create_publisher(type(self._command), sensors.topics.commands, 1)
        names = list(sensors.joint_map.command_names)
        if isinstance(self._command, JointState):
            self._command.name = names
        if isinstance(self._command, JointTrajectory):
            # Its stamp stays zero, which means "from now" whatever the controller's clock says.
            point = JointTrajectoryPoint(time_from_start=Duration(seconds=TICK).to_msg())
            self._command.joint_names, self._command.points = names, [point]

    @property
    def silence(self) -> str:
        """Says so if nothing listens."""
        heard = self._publisher.get_subscription_count()
        return f"nothing listens on {self._publisher.topic_name}; start the servos' node" * (
            not heard
        )

    def publish(self, hardware_angles: Sequence[float]) -> None:
        """In the order of `JointMap.command_names`, rad."""
        command, angles = self._command, array("d", hardware_angles)
        if isinstance(command, JointState):
            command.header.stamp, command.position = self._node.get_clock().now().to_msg(), angles
        elif isinstance(command, JointTrajectory):
            command.points[0].positions = angles
        else:
            command.data = angles
        self._publisher.publish(command)


class TopicLink(SensedLink):
    def __init__(self, node: DogNode, settings: HardwareSettings, sensors: TopicSensors) -> None:
        super().__init__(sensors.senses)
        self._joint_map, self._topic = sensors.joint_map, CommandTopic(node, settings, sensors)

    @property
    def fault(self) -> str:
        """Without encoders, nothing else would tell that the servos' node has ended."""
        return "" if self.senses.sensors.encoders else self._topic.silence

    @property
    def objection(self) -> str:
        """Nor would anything tell of a wrong zero."""
        return UNCALIBRATED * (self._joint_map.uncalibrated and not self.senses.sensors.encoders)

    def write(self, joint_targets: Sequence[float]) -> None:
        self.senses.commanded(joint_targets)
        self._topic.publish(self._joint_map.to_hardware(joint_targets))
