"""A stand-in for a physical robot: PyBullet behind ros2_control's topics and a poor link.

Its joints are shuffled, flipped and offset, and its forces raw. config/mock_robot.yaml undoes that.
"""

import math
import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped, WrenchStamped
from nav_msgs.msg import Odometry
from rclpy.serialization import serialize_message
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import Bool, Header, String
from trajectory_msgs.msg import JointTrajectory

from dog_model.rotations import matrix_rpy, rpy_matrix
from dog_model.state import LEGS, TICK, RobotState
from dog_ros.messages import set_rpy, set_stamp, set_xyz
from dog_ros.node import DogNode
from dog_ros.process import run_node
from dog_ros.qos import LATCHED, RELIABLE, SENSOR
from dog_sim_bridge.driver_settings import world_name
from dog_sim_bridge.hardware import mock
from dog_sim_bridge.nodes.topic_link import COMMAND_TYPES, WORLD_TOPIC
from dog_sim_bridge.simulation.simulator import Simulator

_NAMES = [f"motor_{motor}" for motor in range(12)]
_SIGNS = [-1 if motor in mock.FLIPPED else 1 for motor in range(12)]
_LINK_PERIOD = 0.002
"""s."""


class MockRobot(DogNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("mock_robot", **options)
        self._settings = settings = self.declare_settings(mock.MockSettings)
        self._faults = self.declare_settings(mock.FaultSettings, self._on_faults)
        sprawl = self.robot.posture(1.3, 1.3, 0.4)
        self.targets: Sequence[float] = sprawl if settings.lying else self.robot.standing_joints
        self.plant = Simulator(
            self.robot.with_sensors("mocap", False), seed=settings.seed, joints=self.targets
        )
        self._link = mock.LossyLink(settings.seed)
        self._epoch, self._owed = time.time() - self.plant.truth().time, 0.0
        self._header = Header(frame_id="world")
        self._topics: dict[str, Any] = {}
        command_type = COMMAND_TYPES[settings.command_type]
        self.create_subscription(command_type, "hw/commands", self._on_command, 1)
        self._truth = PoseStamped(header=Header(frame_id="world"))
        self._to_truth = self.create_publisher(PoseStamped, "mock/true_pose", RELIABLE)
        self._to_fallen = self.create_publisher(Bool, "mock/fallen", RELIABLE)
        world = String(data=world_name("mock", settings.seed, self.robot))
        self.create_publisher(String, WORLD_TOPIC, LATCHED).publish(world)
        self.every(TICK, self._tick)
        self.every(_LINK_PERIOD, lambda: self._link.flush(time.monotonic()))

    def wind_down(self) -> None:
        self.plant.close()

    def _on_command(self, command: Any) -> None:
        if isinstance(command, JointState):
            angles = dict(zip(command.name, command.position, strict=True))
        elif isinstance(command, JointTrajectory):
            angles = dict(zip(command.joint_names, command.points[-1].positions, strict=True))
        else:
            angles = dict(zip(_NAMES, command.data, strict=True))
        targets = [_SIGNS[m] * (angles[_NAMES[m]] - m * mock.ZERO_STEP) for m in mock.MOTORS]
        self._link.send(partial(setattr, self, "targets", targets), time.monotonic(), self._faults)

    def _tick(self) -> None:
        self._owed += self._faults.real_time_factor
        if self._owed < 1 - 1e-9:
            return
        self._owed -= 1
        self._link.flush(time.monotonic())
        self.plant.write(self.targets)
        state, truth = self.plant.read(), self.plant.truth()
        set_stamp(self._header.stamp, self._epoch + state.time + self._faults.clock_shift)
        self._send_pose(state)
        self._send_feet(state)
        imu = Imu(header=self._header)
        set_xyz(imu.angular_velocity, state.gyro)
        set_xyz(imu.linear_acceleration, state.acceleration)
        self._send("hw/imu", imu)
        joints = dict(zip(mock.MOTORS, state.joints, strict=True))
        angles = [_SIGNS[m] * joints[m] + m * mock.ZERO_STEP for m in range(12)]
        self._send("hw/joint_states", JointState(header=self._header, name=_NAMES, position=angles))
        self._link.flush(time.monotonic())

        set_stamp(self._truth.header.stamp, truth.time)
        set_xyz(self._truth.pose.position, truth.position)
        set_rpy(self._truth.pose.orientation, truth.rpy)
        self._to_truth.publish(self._truth)
        if truth.fallen:
            self._to_fallen.publish(Bool(data=True))

    def _send_pose(self, state: RobotState) -> None:
        if self._faults.pose_lost or self._settings.pose_source == "legs":
            return
        turn, message = rpy_matrix(*state.rpy), PoseStamped(header=self._header)
        x, y, z = (state.position + turn @ mock.MARKER[0]).tolist()
        set_xyz(message.pose.position, (x + self._faults.pose_shift, y, z))
        set_rpy(message.pose.orientation, matrix_rpy(turn @ rpy_matrix(*mock.MARKER[1])))
        if self._settings.pose_source == "mocap":
            self._send("hw/pose", message)
        else:
            odometry = Odometry(header=self._header)
            odometry.pose.pose = message.pose
            self._send("hw/odom", odometry)

    def _send_feet(self, state: RobotState) -> None:
        legs = [LEGS[index ^ self._faults.swapped_feet] for index in range(4)]
        for leg, force, touching in zip(legs, state.foot_forces, state.contacts, strict=True):
            stuck = leg == self._faults.stuck_foot
            if self._settings.contact_source == "bool":
                self._send(f"hw/foot_{leg}", Bool(data=stuck or touching))
            elif self._settings.contact_source == "force":
                message = WrenchStamped(header=self._header)
                newtons = self.robot.weight if stuck else force
                # As ros2_control's broadcaster gives a sensor of one axis.
                reading = mock.FORCE_ZERO + mock.FORCE_COUNTS * newtons
                set_xyz(message.wrench.force, (math.nan, math.nan, reading))
                self._send(f"hw/foot_{leg}", message)

    def _send(self, topic: str, message: Any) -> None:
        if topic not in self._topics:
            self._topics[topic] = self.create_publisher(type(message), topic, SENSOR)
        deliver = partial(self._topics[topic].publish, serialize_message(message))
        self._link.send(deliver, time.monotonic(), self._faults)

    def _on_faults(self, faults: mock.FaultSettings) -> None:
        self._faults = faults


def main() -> None:
    run_node(MockRobot)
