"""Listens to `cmd_vel` in whichever of its two types is being published."""

from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped

from dog_model.state import BodyVelocity
from dog_ros.guest import Guest
from dog_ros.messages import velocity_from_message
from dog_ros.node import DogNode
from dog_ros.qos import SENSOR

_PERIOD = 0.1
"""How often it looks for publishers, s."""


class VelocityInput:
    """It doesn't simply take both, since `ros2 bag` and `echo` refuse a topic of two types."""

    def __init__(
        self, node: DogNode, stamped: bool, on_velocity: Callable[[BodyVelocity], None]
    ) -> None:
        """`stamped` chooses the type that is offered while nothing publishes."""
        self._node, self._on_velocity = node, on_velocity
        self._topic = node.resolve_topic_name("cmd_vel")
        self._usual, self._other = (TwistStamped, Twist) if stamped else (Twist, TwistStamped)
        self._guest: Guest | None = None
        self._subscriptions: dict[Any, Any] = {}
        self._listen(node, self._usual, True)
        node.every(_PERIOD, self._look)

    def close(self) -> None:
        if self._guest:
            self._guest.close()

    def _look(self) -> None:
        found = {info.topic_type for info in self._node.get_publishers_info_by_topic(self._topic)}
        usual, other = (
            f"geometry_msgs/msg/{t.__name__}" in found for t in (self._usual, self._other)
        )
        self._listen(self._node, self._usual, usual or not other)
        if other and not self._guest:
            self._guest = Guest(self._node, f"{self._node.get_name()}_cmd_vel")
        if self._guest:
            self._listen(self._guest.node, self._other, other)

    def _listen(self, node: Any, kind: Any, wanted: bool) -> None:
        if wanted and kind not in self._subscriptions:
            subscription = node.create_subscription(kind, self._topic, self._on_message, SENSOR)
            self._subscriptions[kind] = subscription
        elif not wanted and kind in self._subscriptions:
            node.destroy_subscription(self._subscriptions.pop(kind))

    def _on_message(self, message: Twist | TwistStamped) -> None:
        self._on_velocity(velocity_from_message(getattr(message, "twist", message)))
