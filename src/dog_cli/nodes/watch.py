"""What a running robot says of itself."""

import os
import time
from collections import deque
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from omnidog import msg
from rcl_interfaces.msg import Log
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

from dog_ros.node import DogNode
from dog_ros.qos import LATCHED, RELIABLE, SENSOR

_SILENCE = 3.0
"""s."""
_LEVELS = ("ok", "warning", "error", "stale")


def no_robot() -> str:
    advice = f"check ROS_DOMAIN_ID (here {os.environ.get('ROS_DOMAIN_ID') or 0}) and the topics"
    if os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") == "LOCALHOST":
        advice += "; if it has its own computer, set ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET"
    return f"no robot was found: {advice}"


class Watch:
    def __init__(self, node: DogNode) -> None:
        self.mode = ""
        self.driver: Any = None
        """Its last DriverStatus."""
        self.state: Any = None
        """The last RobotState message."""
        self.diagnostics: dict[str, str] = {}
        self.errors: deque[str] = deque(maxlen=5)
        """The latest warnings and errors in the log."""
        self._namespace, self._heard = node.get_namespace().rstrip("/"), time.monotonic()
        past = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.create_subscription(String, "mode", lambda m: setattr(self, "mode", m.data), LATCHED)
        node.create_subscription(msg.DriverStatus, "driver_status", self._on_driver, SENSOR)
        node.create_subscription(msg.RobotState, "robot_state", self._on_state, SENSOR)
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, RELIABLE)
        node.create_subscription(Log, "/rosout", self._on_log, past)

    @property
    def silent(self) -> bool:
        return time.monotonic() - self._heard > _SILENCE

    def _on_driver(self, status: msg.DriverStatus) -> None:
        self.driver, self._heard = status, time.monotonic()

    def _on_state(self, state: msg.RobotState) -> None:
        self.state = state

    def _on_diagnostics(self, array: DiagnosticArray) -> None:
        for status in array.status:
            node, _, part = status.name.partition(": ")
            if node.rpartition("/")[0] == self._namespace:
                level = _LEVELS[min(status.level[0], 3)]
                self.diagnostics[part or node] = f"{level}: {status.message}"

    def _on_log(self, entry: Log) -> None:
        namespace, _, node = entry.name.rpartition(".")
        if entry.level >= 30 and namespace == self._namespace[1:].replace("/", "."):
            if (line := f"{node}: {entry.msg}") in self.errors:
                self.errors.remove(line)
            self.errors.append(line)
