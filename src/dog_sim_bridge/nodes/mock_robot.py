"""A stand-in for a physical robot: physics behind the robot's own protocol, and a poor link.

By default it speaks ros2_control's topics, with joints that are shuffled, flipped and offset, and
raw forces. config/mock_robot.yaml undoes that. `omnidog mock` makes it any other driver's robot.
"""

import math
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

from geometry_msgs.msg import PoseStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Header, String

from dog_model.errors import InputError
from dog_model.settings import Values
from dog_model.state import TICK, RobotState
from dog_ros.messages import set_rpy, set_stamp, set_xyz
from dog_ros.node import DogNode
from dog_ros.process import run_node
from dog_ros.qos import LATCHED, RELIABLE
from dog_sim_bridge.driver_settings import HardwareSettings, world_name
from dog_sim_bridge.hardware import mock
from dog_sim_bridge.mocks.body import BreakableBody, Drive, MockBody
from dog_sim_bridge.mocks.bus_servos import BusServos
from dog_sim_bridge.mocks.wiring import MockWiring
from dog_sim_bridge.nodes.mock_topics import Go2Servos, Network, SensorTopics, TopicServos
from dog_sim_bridge.nodes.topic_link import WORLD_TOPIC

_LINK_PERIOD, _MOST_LAG = 0.002, 0.1
"""s."""


class MockServos(Protocol):
    @property
    def drives(self) -> Sequence[Drive]: ...

    def report(self, state: RobotState, stamp: float, faults: mock.FaultSettings) -> None: ...

    def close(self) -> None: ...


class MockRobot(DogNode):
    def __init__(self, described: Values | None = None, **options: Any) -> None:
        """It is the robot that the hardware driver's settings in `described` tell of."""
        super().__init__("mock_robot", **options)
        settings, self._breakable = self.declare_settings(mock.MockSettings), described is not None
        faults = self.declare_settings(mock.FaultSettings, self._on_faults, self._verify)
        links = settings.model_dump(include=set(HardwareSettings.model_fields))
        wiring = MockWiring(self.robot, described or mock.WIRING | {"hardware_driver": links})
        sensed = (
            wiring.driver.sensed(self.robot)
            if described
            else self.robot.with_sensors("mocap", False)
        )
        body = BreakableBody if self._breakable else MockBody
        self._body = body(self.robot, settings.seed, settings.lying)
        self.plant = self._body.plant
        self._network = Network(self, settings.seed, faults)
        self._folder = TemporaryDirectory(prefix="omnidog-mock-")
        self.port = Path(self._folder.name, "bus")
        """Where a bus's pseudo-terminal appears."""
        self._servos = self._connect(wiring, sensed.sensors.encoders, settings.seed)
        self._sensors = SensorTopics(self._network, wiring, sensed.sensors, settings.seed)
        self._epoch = self._owed = 0.0
        self._truth = PoseStamped(header=Header(frame_id="world"))
        self._to_truth = self.create_publisher(PoseStamped, "mock/true_pose", RELIABLE)
        self._to_goals = self.create_publisher(JointState, "mock/goals", RELIABLE)
        self._to_fallen = self.create_publisher(Bool, "mock/fallen", RELIABLE)
        world = String(data=world_name("mock", settings.seed, self.robot))
        self.create_publisher(String, WORLD_TOPIC, LATCHED).publish(world)
        self.every(TICK, self._tick)
        self.every(_LINK_PERIOD, self._network.flush)

    def wind_down(self) -> None:
        self._servos.close()
        self._folder.cleanup()
        self.plant.close()

    def _connect(self, wiring: MockWiring, encoders: bool, seed: int) -> MockServos:
        if wiring.driver.link == "topics":
            return TopicServos(self._network, wiring, encoders)
        if wiring.driver.link == "go2":
            return Go2Servos(self._network, wiring)
        servos = BusServos(wiring, self.port, seed)
        servos.report(self.plant.read(), 0.0, self._network.faults)
        servos.bus.start()
        return servos

    def _tick(self) -> None:
        faults = self._network.faults
        self._owed += faults.real_time_factor
        if self._owed < 1 - 1e-9:
            return
        self._owed -= 1
        self._network.flush()
        state = self._body.step(drives := self._servos.drives, faults)
        truth = self.plant.truth()
        # A bus has no clock, so its driver goes by this computer's, and the other sensors must too.
        late = time.time() - truth.time - self._epoch > _MOST_LAG
        if not self._epoch or (late and isinstance(self._servos, BusServos)):
            self._epoch = time.time() - truth.time
        stamp = self._epoch + state.time + faults.clock_shift
        self._sensors.report(state, truth, stamp)
        self._servos.report(state, stamp, faults)
        self._network.flush()

        set_stamp(self._truth.header.stamp, truth.time)
        set_xyz(self._truth.pose.position, truth.position)
        set_rpy(self._truth.pose.orientation, truth.rpy)
        self._to_truth.publish(self._truth)
        if self._to_goals.get_subscription_count():
            goals = [math.nan if drive.goal is None else drive.goal for drive in drives]
            self._to_goals.publish(JointState(header=self._truth.header, position=goals))
        if truth.fallen:
            self._to_fallen.publish(Bool(data=True))

    def _verify(self, faults: mock.FaultSettings) -> None:
        if faults.break_the_body and not self._breakable:
            raise InputError("only the robots of omnidog mock can be broken, lifted or rolled")

    def _on_faults(self, faults: mock.FaultSettings) -> None:
        self._network.faults = faults


def main() -> None:
    run_node(MockRobot)
