"""The mock robot's topics, each behind a link that may be poor."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, WrenchStamped
from nav_msgs.msg import Odometry
from rclpy.serialization import serialize_message
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import Bool, Header
from trajectory_msgs.msg import JointTrajectory

from dog_model.plant import TrueState
from dog_model.sensing.sensors import Sensors
from dog_model.state import LEGS, TICK, RobotState, Vector3
from dog_ros.messages import set_rpy, set_stamp, set_xyz
from dog_ros.node import DogNode
from dog_ros.qos import SENSOR
from dog_sim_bridge.estimation import ContactSwitch
from dog_sim_bridge.hardware.link_settings import Go2Settings
from dog_sim_bridge.hardware.mock import FaultSettings, LossyLink
from dog_sim_bridge.mocks.body import LIMP, Drive
from dog_sim_bridge.mocks.wiring import MockWiring, faulty_forces
from dog_sim_bridge.nodes.connection import go2_messages
from dog_sim_bridge.nodes.mock_go2 import STATES_A_TICK, Go2Board
from dog_sim_bridge.nodes.topic_link import COMMAND_TYPES
from dog_sim_bridge.simulation.localiser import Localiser


class Network:
    def __init__(self, node: DogNode, seed: int, faults: FaultSettings) -> None:
        self.node, self.faults = node, faults
        self._link = LossyLink(seed)
        self._publishers: dict[str, Any] = {}

    def send(self, topic: str, message: Any) -> None:
        self.send_bytes(topic, type(message), serialize_message(message))

    def send_bytes(self, topic: str, kind: Any, data: bytes, delay: float = 0.0) -> None:
        if topic not in self._publishers:
            self._publishers[topic] = self.node.create_publisher(kind, topic, SENSOR)
        self._carry(self._publishers[topic].publish, data, delay)

    def listen(self, topic: str, kind: Any, take: Callable[[Any], None], raw: bool = False) -> None:
        self.node.create_subscription(kind, topic, lambda m: self._carry(take, m), 1, raw=raw)

    def flush(self) -> None:
        self._link.flush(time.monotonic())

    def _carry(self, take: Callable[[Any], None], message: Any, delay: float = 0.0) -> None:
        self._link.send(partial(take, message), time.monotonic() + delay, self.faults)


class TopicServos:
    """Behind a ros2_control controller. Without `encoders`, they only take commands."""

    def __init__(self, network: Network, wiring: MockWiring, encoders: bool) -> None:
        self.drives: Sequence[Drive] = LIMP
        self._network, self._wiring, self._encoders = network, wiring, encoders
        kind = COMMAND_TYPES[wiring.driver.command_type]
        network.listen(wiring.topics.commands, kind, self._on_command)

    def report(self, state: RobotState, stamp: float, faults: FaultSettings) -> None:
        if self._encoders:
            joint_map = self._wiring.joint_map
            names, angles = list(joint_map.command_names), joint_map.to_hardware(state.joints)
            message = JointState(header=_header(stamp), name=names, position=angles)
            self._network.send(self._wiring.topics.joint_states, message)

    def close(self) -> None:
        """The node's end closes the topics."""

    def _on_command(self, command: Any) -> None:
        joint_map = self._wiring.joint_map
        if isinstance(command, JointState):
            angles = dict(zip(command.name, command.position, strict=True))
        elif isinstance(command, JointTrajectory):
            angles = dict(zip(command.joint_names, command.points[-1].positions, strict=True))
        else:
            angles = dict(zip(joint_map.command_names, command.data, strict=True))
        goals = joint_map.from_hardware([angles[name] for name in joint_map.names])
        self.drives = list(map(Drive, goals))


class Go2Servos:
    def __init__(self, network: Network, wiring: MockWiring) -> None:
        self._network, self._topics = network, wiring.settings(Go2Settings)
        self._types = go2_messages()
        self._board = Go2Board(network.node.robot, wiring, self._types)
        topic, kind = self._topics.command_topic, self._types.LowCmd
        network.listen(topic, kind, self._board.take, raw=True)
        self._as_own_controller = network.node.create_publisher(kind, topic, 1)
        self._own_command = serialize_message(self._board.own_command())

    @property
    def drives(self) -> Sequence[Drive]:
        return self._board.drives

    def report(self, state: RobotState, stamp: float, faults: FaultSettings) -> None:
        topic, kind = self._topics.state_topic, self._types.LowState
        for number, data in enumerate(self._board.states(state, stamp, faults)):
            self._network.send_bytes(topic, kind, data, number * TICK / STATES_A_TICK)
        if faults.own_controller:
            self._as_own_controller.publish(self._own_command)

    def close(self) -> None:
        """The node's end closes the topics."""


class SensorTopics:
    """All of the `sensors` that don't come by the servos' link."""

    def __init__(self, network: Network, wiring: MockWiring, sensors: Sensors, seed: int) -> None:
        self._network, self._wiring, self._sensors = network, wiring, sensors
        self._robot = robot = network.node.robot
        self._switch, self._localiser = ContactSwitch.for_robot(robot), Localiser(robot.size, seed)
        self._fix_time = math.nan

    def report(self, state: RobotState, truth: TrueState, stamp: float) -> None:
        sensors, own_topics = self._sensors, self._wiring.driver.link != "go2"
        if sensors.pose:
            self._send_pose(state.position, state.rpy, stamp)
        elif sensors.localiser and (fix := self._localiser.update(truth)):
            if fix.time != self._fix_time:
                self._send_pose(fix.position, fix.rpy, stamp + fix.time - state.time)
            self._fix_time = fix.time
        if sensors.feet and own_topics:
            self._send_feet(state, stamp)
        if sensors.imu and own_topics:
            imu, (gyro, acceleration) = Imu(header=_header(stamp)), self._wiring.imu(state)
            set_xyz(imu.angular_velocity, gyro)
            set_xyz(imu.linear_acceleration, acceleration)
            self._network.send(self._wiring.topics.imu, imu)

    def _send_pose(self, position: Vector3, rpy: Vector3, stamp: float) -> None:
        source, topics = self._wiring.driver.pose_source, self._wiring.topics
        if (faults := self._network.faults).pose_lost or source == "legs":
            return
        message, ((x, y, z), rpy) = PoseStamped(), self._wiring.marker(position, rpy)
        set_xyz(message.pose.position, (x + faults.pose_shift, y, z))
        set_rpy(message.pose.orientation, rpy)
        sent: Any = message
        if source != "mocap":
            sent = Odometry() if source == "odometry" else PoseWithCovarianceStamped()
            sent.pose.pose = message.pose
        sent.header = _header(stamp)
        self._network.send(topics.odometry if source == "odometry" else topics.pose, sent)

    def _send_feet(self, state: RobotState, stamp: float) -> None:
        forces = faulty_forces(self._robot, state, self._network.faults)
        for leg, touching in enumerate(self._switch.update(forces)):
            topic = self._wiring.topics.feet.replace("{leg}", LEGS[leg])
            if self._wiring.driver.contact_source == "bool":
                self._network.send(topic, Bool(data=touching))
            elif self._wiring.driver.contact_source == "force":
                message = WrenchStamped(header=_header(stamp))
                reading = self._wiring.foot(leg, forces[leg])
                # As ros2_control's broadcaster gives a sensor of one axis.
                set_xyz(message.wrench.force, (math.nan, math.nan, reading))
                self._network.send(topic, message)


def _header(stamp: float) -> Header:
    header = Header(frame_id="world")
    set_stamp(header.stamp, stamp)
    return header
