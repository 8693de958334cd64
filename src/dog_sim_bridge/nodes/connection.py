"""The way to a physical robot that a node's settings describe, for the driver and its tools."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy

from dog_model.errors import InputError
from dog_ros.node import DogNode
from dog_ros.runtime import require_no_type_objects
from dog_sim_bridge.driver_settings import HardwareSettings
from dog_sim_bridge.hardware.buses.bus import ServoBus
from dog_sim_bridge.hardware.buses.link import BusLink
from dog_sim_bridge.hardware.buses.survey import BUSES
from dog_sim_bridge.hardware.go2.link import COMMAND_PERIOD, Go2Link
from dog_sim_bridge.hardware.link import HardwareLink
from dog_sim_bridge.hardware.link_settings import BusSettings, Go2Settings, HealthSettings
from dog_sim_bridge.hardware.vendor import VendorLink
from dog_sim_bridge.nodes.topic_link import TopicLink, TopicSensors

FAST_STREAM = QoSProfile(depth=25, reliability=ReliabilityPolicy.BEST_EFFORT)
"""Deep enough for five ticks at 500 Hz."""


class Connection:
    """It declares the links' settings, and listens to the sensors that have topics of their own."""

    def __init__(self, node: DogNode, settings: HardwareSettings) -> None:
        if settings.plant and settings.link != "topics":
            raise InputError(f"hardware_driver has both a plant and the link {settings.link}")
        self._node, self._settings = node, settings
        self.bus = node.declare_settings(BusSettings)
        self.go2 = node.declare_settings(Go2Settings)
        self._health = node.declare_settings(HealthSettings)
        if not settings.plant:
            self.sensors = TopicSensors(node, settings)

    def open(self) -> HardwareLink:
        node, settings = self._node, self._settings
        if settings.plant:
            return VendorLink(node.robot, settings)
        if settings.link == "topics":
            return TopicLink(node, settings, self.sensors)
        if settings.link in BUSES:
            return self.open_bus_link()
        publisher = node.create_publisher(go2_messages().LowCmd, self.go2.command_topic, 1)
        link = self.listen_to_go2(publisher.publish)
        node.every(COMMAND_PERIOD, link.repeat)
        return link

    def open_bus(self) -> ServoBus:
        return BUSES[self._settings.link](self.bus)

    def open_bus_link(self) -> BusLink:
        senses, joint_map = self.sensors.senses, self.sensors.joint_map
        timeout = self._settings.state_timeout
        with ExitStack() as on_failure:
            on_failure.callback((bus := self.open_bus()).close)
            link = BusLink(self._node.robot, senses, joint_map, bus, self._health, timeout)
            on_failure.pop_all()
        link.worker.start()
        return link

    def listen_to_go2(self, publish: Callable[[bytes], object] = lambda _: None) -> Go2Link:
        node, sensors, go2, types = self._node, self.sensors, self.go2, go2_messages()
        wiring = sensors.senses, sensors.joint_map, sensors.mounts
        link = Go2Link(node.robot, *wiring, go2, self._health, publish)

        def listen(kind: Any, topic: str, receive: Callable[[bytes, float], None]) -> None:
            node.create_subscription(
                kind, topic, lambda data: receive(data, time.monotonic()), FAST_STREAM, raw=True
            )

        listen(types.LowState, go2.state_topic, link.on_state)
        listen(types.LowCmd, go2.command_topic, link.on_command)
        return link


def go2_messages() -> Any:
    """The module of their types, once it is safe to make a topic of them."""
    require_no_type_objects()
    try:
        from unitree_go import msg
    except ImportError:
        raise InputError(
            "the link go2 needs the package unitree_go; build unitree_ros2's in this workspace"
        ) from None
    return msg
