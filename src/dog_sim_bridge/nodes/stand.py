"""A robot on its stand, as `omnidog calibrate` reads it and moves it: raw, and with no gait."""

import math
import time
from collections import deque
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from geometry_msgs.msg import WrenchStamped
from sensor_msgs.msg import Imu, JointState

from dog_model.errors import RobotError
from dog_model.state import LEGS, TICK
from dog_ros.messages import seconds, xyz
from dog_ros.node import DogNode
from dog_ros.process import Process
from dog_sim_bridge.calibration.dialogue import ImuSample
from dog_sim_bridge.driver_settings import HardwareGateSettings, HardwareSettings
from dog_sim_bridge.hardware.go2.messages import LEG_PLACES, decode_state
from dog_sim_bridge.nodes.connection import FAST_STREAM, Connection, go2_messages
from dog_sim_bridge.nodes.topic_link import CommandTopic, force_reading

_SPEED = 0.6
"""rad/s."""
_MOMENT, _WAIT_TIMEOUT = 0.4, 5.0
"""s."""


class TopicStand(DogNode):
    """A `Stand` for all that comes on topics."""

    def __init__(self, process: Process, **options: Any) -> None:
        super().__init__("calibrate", **options)
        self.settings = settings = self.declare_settings(HardwareSettings)
        self.robot = settings.sensed(self.robot)
        self.declare_settings(HardwareGateSettings)
        self.connection = Connection(self, settings)
        self._process, self._topics = process, self.connection.sensors.topics
        self.names: Sequence[str] = self.connection.sensors.joint_map.command_names
        self._angles: dict[str, float] = {}
        self._sent: Sequence[float] = ()
        self._samples: deque[ImuSample] = deque(maxlen=100_000)
        self._forces: list[deque[float]] = [deque(maxlen=1000) for _ in LEGS]
        listen = partial(self.create_subscription, qos_profile=FAST_STREAM)
        if settings.link == "go2":
            topic = self.connection.go2.state_topic
            listen(go2_messages().LowState, topic, self._on_low_state, raw=True)
            return
        listen(JointState, self._topics.joint_states, self._on_joints)
        listen(Imu, self._topics.imu, self._on_imu)
        for leg, name in enumerate(LEGS if settings.contact_source == "force" else ()):
            topic = self._topics.feet.replace("{leg}", name)
            listen(WrenchStamped, topic, partial(self._on_force, leg))

    def heard_names(self) -> list[str]:
        """Of the joints whose angles are published."""
        self._wait(lambda: len(self._angles) >= 12, f"twelve angles on {self._topics.joint_states}")
        self._pause(_MOMENT)
        return list(self._angles)

    def angles(self) -> Sequence[float]:
        self._angles.clear()
        self._wait(lambda: self._angles.keys() >= set(self.names), self._topics.joint_states)
        return [self._angles[name] for name in self.names]

    def move(self, angles: Sequence[float]) -> None:
        self._wait(lambda: not self._commands.silence, f"a listener on {self._topics.commands}")
        start, began = np.array(self._sent or angles), time.monotonic()
        duration, share = max(TICK, np.abs(angles - start).max() / _SPEED), 0.0
        while share < 1:
            share = min(1.0, (time.monotonic() - began) / duration)
            self._sent = (start + share * (angles - start)).tolist()
            self._pause(TICK)
        self._pause(_MOMENT)

    def imu(self) -> list[ImuSample]:
        self._pause(_MOMENT)
        self._wait(lambda: len(self._samples) > 10, f"the IMU on {self._topics.imu}")
        samples = list(self._samples)
        self._samples.clear()
        return samples

    def foot_forces(self) -> Sequence[float]:
        for readings in self._forces:
            readings.clear()
        self._pause(_MOMENT)
        self._wait(lambda: all(self._forces), "the four foot sensors")
        return [float(np.mean(readings)) for readings in self._forces]

    @cached_property
    def _commands(self) -> CommandTopic:
        """Until the first move, there is no publisher toward the servos."""
        topic = CommandTopic(self, self.settings, self.connection.sensors)
        self.every(TICK, lambda: topic.publish(self._sent) if self._sent else None)
        return topic

    def _pause(self, duration: float) -> None:
        self._process.spin_until(lambda: False, duration)

    def _wait(self, done: Any, what: str) -> None:
        if not self._process.spin_until(done, _WAIT_TIMEOUT):
            raise RobotError(f"waited {_WAIT_TIMEOUT:g} s for {what}; try omnidog doctor")

    def _on_joints(self, message: JointState) -> None:
        named = zip(message.name, message.position, strict=False)
        self._angles.update((name, angle) for name, angle in named if math.isfinite(angle))

    def _on_imu(self, message: Imu) -> None:
        gyro, acceleration = xyz(message.angular_velocity), xyz(message.linear_acceleration)
        if math.isfinite(sum(gyro + acceleration)):
            stamp = seconds(message.header.stamp) or time.monotonic()
            self._samples.append(ImuSample(stamp, gyro, acceleration))

    def _on_force(self, leg: int, message: WrenchStamped) -> None:
        if math.isfinite(reading := force_reading(message)):
            self._forces[leg].append(reading)

    def _on_low_state(self, data: bytes) -> None:
        if state := decode_state(data):
            for readings, place in zip(self._forces, LEG_PLACES, strict=True):
                readings.append(state.foot_forces[place])
