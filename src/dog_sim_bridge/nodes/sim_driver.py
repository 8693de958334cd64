"""A simulated robot behind the drivers' topics, in real time."""

import math
import time
from typing import Any

from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState

from dog_model.plant import Watcher
from dog_model.servos.notices import servo_notices
from dog_model.state import TICK, Pose2D, RobotState
from dog_ros.messages import pose_message, seconds, set_rpy, set_stamp, set_xyz
from dog_ros.process import run_node
from dog_ros.qos import RELIABLE
from dog_sense.estimator import Estimator
from dog_sim_bridge.driver_settings import SimGateSettings, SimSettings
from dog_sim_bridge.gate import Gate
from dog_sim_bridge.nodes.driver import Driver, read_terrain
from dog_sim_bridge.simulation.simulator import Simulator

_COURTESY = 0.5
"""How long the simulator waits for a gait that a busy computer has made late, s."""

_LATEST_ANSWER = 10 * TICK
"""A command with an older stamp answers no state, s."""


class SimDriver(Driver):
    def __init__(self, **options: Any) -> None:
        super().__init__("sim_driver", **options)
        self.settings = settings = self.declare_settings(SimSettings)
        for notice in servo_notices(self.robot):
            self.get_logger().warning(notice)
        terrain = read_terrain(settings)
        start = Pose2D(settings.start_x, settings.start_y, settings.start_yaw)
        self.plant = Simulator(self.robot, settings.engine, settings.seed, start, terrain)
        self._estimator = Estimator(self.robot)
        self._estimator.start_at(start, terrain)
        self.watchers: list[Watcher] = []
        if settings.map_source != "file":
            from dog_sim_bridge.nodes.camera_publisher import CameraPublisher  # It needs Numba.

            self.watchers.append(CameraPublisher(self, settings.seed, terrain, self.plant.truth()))
        self._targets = self.plant.command
        gate = Gate(self.robot, self.declare_settings(SimGateSettings), self._targets)
        self.connect(settings, gate, terrain)
        self._wait_until = 0.0
        self._advanced = self._heard = False
        self._clock_message, self._truth = Clock(), pose_message(start, self.odom_frame)
        self._to_truth = self.create_publisher(type(self._truth), "true_pose", RELIABLE)
        self._to_clock = settings.publish_clock and self.create_publisher(Clock, "/clock", RELIABLE)
        self._period = TICK / settings.real_time_factor
        self.every(self._period, self._tick)

    def on_command(self, command: JointState) -> None:
        """Physics runs as soon as the state is answered, so that the next goes out on time."""
        super().on_command(command)
        age = self.state.time - seconds(command.header.stamp) if self.state else math.inf
        self._heard |= -TICK / 2 < age < _LATEST_ANSWER
        if abs(age) < TICK / 2 and not self._advanced:
            self._advance()

    def wind_down(self) -> None:
        self.plant.close()

    def _estimate(self) -> RobotState:
        return self._estimator.step(self.plant.read(), self._targets)

    def _advance(self) -> None:
        self._targets = self.gate.step(self._estimate()) or self._targets
        self.plant.write(self._targets)
        self._advanced = True
        self.report()

    def _tick(self) -> None:
        if not self._advanced:
            if time.monotonic() < self._wait_until:
                return
            self._advance()
        # A late answer counts too, or a gait that had fallen behind could never catch up.
        in_step = self._heard and (self.settings.real_time_factor > 1 or not self.gate.still)
        self._advanced = self._heard = False
        state, truth = self._estimate(), self.plant.truth()
        for watcher in self.watchers:
            watcher(truth)
        if self._to_clock:
            set_stamp(self._clock_message.clock, truth.time)
            self._to_clock.publish(self._clock_message)
        if self._to_truth.get_subscription_count():
            set_stamp(self._truth.header.stamp, truth.time)
            set_xyz(self._truth.pose.position, truth.position)
            set_rpy(self._truth.pose.orientation, truth.rpy)
            self._to_truth.publish(self._truth)
        self.publish(state)
        # Ticks that have piled up must not all run before the gait gets its turn.
        self._wait_until = time.monotonic() + (_COURTESY if in_step else self._period / 2)


def main() -> None:
    run_node(SimDriver)
