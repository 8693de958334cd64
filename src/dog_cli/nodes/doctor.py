"""`omnidog doctor`: listens to a robot as the driver would. It has no publisher toward it."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from rclpy.qos import DurabilityPolicy

from dog_cli.nodes.up import no_robot
from dog_model.settings import Values
from dog_ros.messages import seconds
from dog_ros.node import DogNode
from dog_ros.process import Process
from dog_ros.qos import SENSOR
from dog_sim_bridge.driver_settings import HardwareGateSettings, HardwareSettings
from dog_sim_bridge.hardware import checks
from dog_sim_bridge.hardware.checks import Check
from dog_sim_bridge.hardware.vendor import VendorLink
from dog_sim_bridge.nodes.topic_link import COMMAND_TYPES, TopicSensors
from dog_stack.catalog import node_parameters

_DISCOVERY = 4.0
"""How long it waits for the robot's topics to appear, s."""


def examine(values: Values, namespace: str, duration: float) -> list[Check]:
    """Listens for `duration`, s."""
    with Process() as process:
        doctor = process.add(Doctor, node_parameters("hardware_driver", values), namespace)
        if doctor.settings.plant:
            return list(_examine_plant(doctor, duration))
        process.spin_until(lambda: all(doctor.heard.values()), _DISCOVERY)
        for messages in doctor.heard.values():
            messages.clear()
        process.spin_until(lambda: False, duration)
        return list(doctor.conclude())


class Doctor(DogNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("doctor", **options)
        self.settings = self.declare_settings(HardwareSettings)
        self.declare_settings(HardwareGateSettings)
        self._sensors = TopicSensors(self, self.settings)
        self.heard: dict[str, list[tuple[float, Any]]] = {}
        """Each topic's messages, with the time at which they came."""
        for topic, message_type, *_ in self._sensors.inputs:
            self.heard[topic] = []
            self.create_subscription(message_type, topic, partial(self._hear, topic), SENSOR)

    def conclude(self) -> Iterator[Check]:
        sensors, senses = self._sensors, self._sensors.senses
        if not any(self.count_publishers(self.resolve_topic_name(topic)) for topic in self.heard):
            yield Check("robot", False, no_robot())
        for topic, message_type, _, stream in sensors.inputs:
            yield from self._check_input(topic, message_type)
            if self.heard[topic] and stream.value is None:
                yield Check(f"{topic} values", False, "no sample is whole and finite")
        yield self._check_commands(sensors.topics.commands)
        if heard := self.heard[sensors.topics.joint_states]:
            names = {name for _, message in heard for name in message.name[: len(message.position)]}
            yield checks.check_names(sensors.joint_map.names, names)
        if senses.imu.value:
            yield from checks.check_imu(*senses.imu.value)
        reading = senses.read(time.monotonic())
        if reading and reading.state:
            yield checks.check_joints(self.robot, reading.state.joints)
            if senses.pose.value:
                yield checks.check_pose(reading.state)
            felt = all(foot.value is not None for foot in senses.feet)
            if self.settings.contact_source == "force" and felt:
                yield checks.check_forces(self.robot, reading.state)

    def _hear(self, topic: str, message: Any) -> None:
        self.heard[topic].append((time.time(), message))

    def _check_input(self, topic: str, message_type: Any) -> Iterator[Check]:
        publishers = self.get_publishers_info_by_topic(self.resolve_topic_name(topic))
        if len(self.heard[topic]) < 2:
            yield self._mismatch(topic, message_type, publishers, "publisher") or Check(
                topic, False, "it has a publisher, but is silent; is its controller active?"
            )
            return
        arrivals, messages = zip(*self.heard[topic], strict=True)
        is_pose = topic in (self._sensors.topics.pose, self._sensors.topics.odometry)
        timeout = self.settings.pose_timeout if is_pose else self.settings.state_timeout
        yield checks.check_rate(topic, arrivals, timeout)
        if hasattr(messages[0], "header"):
            yield checks.check_delay(topic, [seconds(m.header.stamp) for m in messages], arrivals)

    def _check_commands(self, topic: str) -> Check:
        subscribers = self.get_subscriptions_info_by_topic(self.resolve_topic_name(topic))
        message_type = COMMAND_TYPES[self.settings.command_type]
        if mismatch := self._mismatch(topic, message_type, subscribers, "subscriber"):
            return mismatch
        if all(s.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL for s in subscribers):
            return Check(topic, False, "its subscriber's QoS is transient local; make it volatile")
        return Check(topic, True, "a controller listens, with a matching type and QoS")

    def _mismatch(self, topic: str, message_type: Any, ends: list[Any], role: str) -> Check | None:
        wanted = f"{message_type.__module__.split('.')[0]}/msg/{message_type.__name__}"
        if not ends:
            found = [name for name, types in self.get_topic_names_and_types() if wanted in types]
            found = [name for name in found if name not in map(self.resolve_topic_name, self.heard)]
            hint = f" ({wanted} is on {', '.join(found[:8])})" * bool(found)
            advice = f"start it, or name its topic in hardware_driver.topics{hint}"
            return Check(topic, False, f"it has no {role}; {advice}")
        if all(end.topic_type != wanted for end in ends):
            advice = "change command_type, pose_source or contact_source to match"
            return Check(topic, False, f"it is a {ends[0].topic_type}, not a {wanted}; {advice}")
        return None


def _examine_plant(doctor: Doctor, duration: float) -> Iterator[Check]:
    name, timeout = doctor.settings.plant, doctor.settings.state_timeout
    link, end = VendorLink(name, doctor.robot, timeout), time.monotonic() + duration
    arrivals: dict[float | None, float] = {}
    while (reading := link.read(now := time.monotonic())) and now < end:
        arrivals.setdefault(reading.state.time if reading.state else None, now)
        time.sleep(0.002)
    link.close()
    if reading.missing or not reading.state or len(arrivals) < 2:
        yield Check(name, False, reading.missing)
        return
    yield checks.check_rate(name, list(arrivals.values()), timeout)
    yield from checks.check_imu(reading.state.gyro, reading.state.acceleration)
    yield checks.check_joints(doctor.robot, reading.state.joints)
    yield checks.check_pose(reading.state)
