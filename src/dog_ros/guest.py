"""A node with a context of its own, since one context can give a topic only one type."""

from typing import Any

import rclpy
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from dog_ros.node import DogNode


class Guest:
    """Its callbacks run on the host's thread. Make it once the host has an executor."""

    def __init__(self, host: DogNode, name: str) -> None:
        self._context, self._executor = rclpy.Context(), host.executor
        rclpy.init(
            args=[],
            context=self._context,
            domain_id=host.context.get_domain_id(),
            signal_handler_options=SignalHandlerOptions.NO,
        )
        self.node: Any = Node(
            name,
            context=self._context,
            namespace=host.get_namespace(),
            enable_rosout=False,
            start_parameter_services=False,
        )
        self._executor.add_node(self.node)

    def close(self) -> None:
        self._executor.remove_node(self.node)
        self.node.destroy_node()
        self._context.try_shutdown()
