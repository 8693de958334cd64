"""One node's settings, on a latched topic, for other nodes that must work by the same."""

from collections.abc import Callable
from typing import Any

from rcl_interfaces.msg import ParameterEvent
from rclpy.node import Node
from rclpy.parameter import Parameter, parameter_value_to_python

from dog_model.errors import InputError
from dog_model.settings import Settings
from dog_ros.qos import LATCHED


def settings_publisher(node: Node, topic: str) -> Callable[[Settings], None]:
    """Each message holds the whole group, in `new_parameters`."""
    publisher = node.create_publisher(ParameterEvent, topic, LATCHED)

    def publish(settings: Settings) -> None:
        parameters = [Parameter(name, value=value).to_parameter_msg() for name, value in settings]
        event = ParameterEvent(node=node.get_fully_qualified_name(), new_parameters=parameters)
        publisher.publish(event)

    return publish


def follow_settings(node: Node, topic: str, take: Callable[[dict[str, Any]], None]) -> None:
    """`take` gets the values by name. It may refuse them by an `InputError`, which is logged."""

    def receive(event: ParameterEvent) -> None:
        try:
            take({p.name: parameter_value_to_python(p.value) for p in event.new_parameters})
        except InputError as error:
            node.get_logger().error(f"{topic}: {error}")

    node.create_subscription(ParameterEvent, topic, receive, LATCHED)
