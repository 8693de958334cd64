"""`omnidog doctor`: listens to a robot as the driver would. It sends it no command."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from rclpy.qos import DurabilityPolicy
from rosgraph_msgs.msg import Clock

from dog_cli.nodes.up import no_robot
from dog_model.errors import InputError
from dog_model.settings import Values
from dog_model.state import TICK
from dog_ros.messages import seconds
from dog_ros.node import DogNode
from dog_ros.process import Process
from dog_ros.qos import SENSOR
from dog_sim_bridge.driver_settings import HardwareGateSettings, HardwareSettings
from dog_sim_bridge.hardware import checks
from dog_sim_bridge.hardware.buses.survey import BUSES
from dog_sim_bridge.hardware.checks import Check
from dog_sim_bridge.hardware.link import HardwareLink
from dog_sim_bridge.hardware.vendor import VendorLink
from dog_sim_bridge.hardware.wiring import UNCALIBRATED
from dog_sim_bridge.nodes.connection import FAST_STREAM, Connection, go2_messages
from dog_sim_bridge.nodes.topic_link import COMMAND_TYPES, WORLD_TOPIC
from dog_stack.configuration.catalog import node_parameters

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


class Heard(NamedTuple):
    arrival: float
    """s."""
    simulated_time: float | None
    """By `/clock` at that moment, s."""
    message: Any


class Doctor(DogNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("doctor", **options)
        self.settings = settings = self.declare_settings(HardwareSettings)
        self.robot = settings.sensed(self.robot)
        self.declare_settings(HardwareGateSettings)
        self._connection = connection = Connection(self, settings)
        self.heard: dict[str, list[Heard]] = {}
        self._types: dict[str, Any] = {}
        self._simulated_time: float | None = None
        self._link: HardwareLink | None = None
        self._refusal = ""
        """Why a bus could not be opened."""
        if settings.plant:
            return
        self.create_subscription(Clock, "/clock", self._on_clock, SENSOR)
        for topic, message_type, *_ in connection.sensors.inputs:
            self._listen(topic, message_type)
        if settings.link == "go2":
            self._link = connection.listen_to_go2()
            self._listen(connection.go2.state_topic, go2_messages().LowState, raw=True)
        elif settings.link in BUSES:
            try:
                self._link = connection.open_bus_link()
            except InputError as error:
                self._refusal = str(error)
        if self._link:
            self.every(TICK, partial(self._read, self._link))

    def conclude(self) -> Iterator[Check]:
        sensors, settings = self._connection.sensors, self.settings
        published = any(self.count_publishers(self.resolve_topic_name(t)) for t in self.heard)
        if self.heard and not published and settings.link not in BUSES:
            yield Check("robot", False, no_robot())
        for topic, message_type in self._types.items():
            yield from self._check_input(topic, message_type)
        for topic, _, _, stream in sensors.inputs:
            if self.heard[topic] and stream.value is None:
                yield Check(f"{topic} values", False, "no sample is whole and finite")
        if self._refusal:
            yield Check("servo bus", False, self._refusal)
        elif self._link:
            yield from self._link.checks()
        if settings.link == "go2":
            yield self._check_commands(self._connection.go2.command_topic, go2_messages().LowCmd)
        elif settings.link == "topics":
            yield from self._check_servo_topics()
        yield from self._check_values()

    def wind_down(self) -> None:
        if self._link:
            self._link.close()

    def _listen(self, topic: str, message_type: Any, raw: bool = False) -> None:
        self.heard[topic], self._types[topic] = [], message_type

        def hear(message: Any) -> None:
            self.heard[topic].append(Heard(time.time(), self._simulated_time, message))

        self.create_subscription(message_type, topic, hear, FAST_STREAM, raw=raw)

    def _on_clock(self, clock: Clock) -> None:
        self._simulated_time = seconds(clock.clock)

    def _read(self, link: HardwareLink) -> None:
        link.read(time.monotonic())

    def _check_servo_topics(self) -> Iterator[Check]:
        sensors = self._connection.sensors
        kind = COMMAND_TYPES[self.settings.command_type]
        yield self._check_commands(sensors.topics.commands, kind)
        if heard := self.heard.get(sensors.topics.joint_states):
            names = {name for *_, each in heard for name in each.name[: len(each.position)]}
            yield checks.check_names(sensors.joint_map.names, names)
        if not self.robot.sensors.encoders and sensors.joint_map.uncalibrated:
            yield Check("wiring", False, UNCALIBRATED)

    def _check_values(self) -> Iterator[Check]:
        senses, sensors = self._connection.sensors.senses, self.robot.sensors
        if senses.imu.value:
            yield from checks.check_imu(*senses.imu.value)
        if senses.joints.value:
            yield checks.check_joints(self.robot, senses.joints.value)
        reading = senses.read(time.monotonic()) if senses.pose.value and sensors.pose else None
        if reading and reading.state:
            yield checks.check_pose(reading.state)
        forces = [foot.value for foot in senses.feet if foot.value is not None]
        if self.settings.contact_source == "force" and len(forces) == 4 and senses.joints.value:
            yield checks.check_forces(self.robot, senses.joints.value, forces)
        if sensors.notice:
            yield Check("sensors", True, sensors.notice)

    def _check_input(self, topic: str, message_type: Any) -> Iterator[Check]:
        publishers = self.get_publishers_info_by_topic(self.resolve_topic_name(topic))
        topics, heard = self._connection.sensors.topics, self.heard[topic]
        is_pose = topic in (topics.pose, topics.odometry)
        if is_pose and self.robot.sensors.localiser and heard:
            yield Check(topic, True, "it is heard, and a localiser may have any rate and lag")
            return
        if len(heard) < 2:
            yield self._mismatch(topic, message_type, publishers, "publisher") or Check(
                topic, False, "it has a publisher, but is silent; is its controller active?"
            )
            return
        arrivals, simulated_times, messages = zip(*heard, strict=True)
        timeout = self.settings.pose_timeout if is_pose else self.settings.state_timeout
        if not hasattr(messages[0], "header"):
            yield checks.check_rate(topic, arrivals, timeout)
            return
        stamps = [seconds(message.header.stamp) for message in messages]
        on_clock = None not in simulated_times and abs(simulated_times[-1] - stamps[-1]) < 1.0
        named = bool(self.count_publishers(self.resolve_topic_name(WORLD_TOPIC)))
        pace = checks.simulated_pace(stamps, arrivals, on_clock or named)
        yield checks.check_rate(topic, arrivals, timeout, pace)
        now = simulated_times if on_clock else arrivals
        yield checks.check_delay(topic, stamps, now, own_clock=named and not on_clock)

    def _check_commands(self, topic: str, message_type: Any) -> Check:
        ends = self.get_subscriptions_info_by_topic(self.resolve_topic_name(topic))
        subscribers = [end for end in ends if end.node_name != self.get_name()]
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
    link, end = VendorLink(doctor.robot, doctor.settings), time.monotonic() + duration
    arrivals: dict[float | None, float] = {}
    while (reading := link.read(now := time.monotonic())) and now < end:
        arrivals.setdefault(reading.state.time if reading.state else None, now)
        time.sleep(0.002)
    link.close()
    if reading.missing or not reading.state or len(arrivals) < 2:
        yield Check(name, False, reading.missing)
        return
    yield checks.check_rate(name, list(arrivals.values()), timeout)
    if doctor.robot.sensors.imu:
        yield from checks.check_imu(reading.state.gyro, reading.state.acceleration)
    yield checks.check_joints(doctor.robot, reading.state.joints)
    yield checks.check_pose(reading.state)
