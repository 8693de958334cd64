"""Commands a running robot from a script, one blocking call at a time."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from omnidog.action import FollowPath
from rcl_interfaces.srv import SetParametersAtomically
from rclpy.action import ActionClient
from rclpy.parameter import Parameter
from std_msgs.msg import String

from dog_model.errors import InputError, RobotError
from dog_model.path import PlanarPath, thinned
from dog_ros.control.nav2 import NAV2_FEEDBACK, follow_path_types
from dog_ros.messages import path_message
from dog_ros.node import MAP, DogNode
from dog_ros.process import Process
from dog_ros.qos import LATCHED, RELIABLE, SENSOR

_FINEST = 0.001
"""m and rad."""


class Client:
    """Every other node of `process` keeps running while a call waits."""

    def __init__(self, process: Process, namespace: str = "") -> None:
        self.process = process
        self.node = process.add(lambda **options: DogNode("client", **options), {}, namespace)
        self.mode = ""
        """The supervisor's."""
        self.patience = 20.0
        """For a node to appear or to answer, s."""
        self._endpoints: dict[str, Any] = {}
        self.node.create_subscription(String, "mode", self._on_mode, LATCHED)

    def wait(self, done: Callable[[], object], what: str, timeout: float | None = None) -> None:
        timeout = timeout or self.patience
        if not self.process.spin_until(done, timeout):
            raise RobotError(f"waited {timeout:g} s for {what}")

    def wait_for_mode(self, *modes: str) -> None:
        self.wait(lambda: self.mode in modes, f"the mode {' or '.join(modes)}")

    def pause(self, seconds: float) -> None:
        self.process.spin_until(lambda: False, seconds)

    def record(self, message_type: Any, topic: str, qos: Any = SENSOR) -> list[Any]:
        """A list that grows by each message from now on."""
        messages: list[Any] = []
        self.node.create_subscription(message_type, topic, lambda m: messages.append(m), qos)
        return messages

    def publish(self, topic: str, message: Any) -> None:
        publisher = self._endpoint(
            topic, lambda: self.node.create_publisher(type(message), topic, RELIABLE)
        )
        self.wait(publisher.get_subscription_count, f"a subscriber to {topic}")
        publisher.publish(message)

    def call(self, service: Any, service_name: str, /, **request: Any) -> Any:
        client = self._endpoint(
            service_name, lambda: self.node.create_client(service, service_name)
        )
        self.wait(client.service_is_ready, f"the service {service_name}")
        return self._answer(client.call_async(service.Request(**request)), service_name)

    def set_parameters(self, node: str, values: dict[str, Any]) -> None:
        parameters = [Parameter(name, value=v).to_parameter_msg() for name, v in values.items()]
        service = f"{node}/set_parameters_atomically"
        result = self.call(SetParametersAtomically, service, parameters=parameters).result
        if not result.successful:
            raise InputError(result.reason)

    def send(
        self, action: Any, name: str, on_feedback: Callable[[Any], None] | None = None, **goal: Any
    ) -> Any:
        """The accepted goal's handle."""
        client = self._endpoint(name, lambda: ActionClient(self.node, action, name))
        self.wait(client.server_is_ready, f"the action {name}")
        relay = on_feedback and (lambda message: on_feedback(message.feedback))
        return self._answer(client.send_goal_async(action.Goal(**goal), relay), name)

    def outcome(self, handle: Any, timeout: float = 120.0) -> Any:
        """The goal's `status` and `result`."""
        return self._answer(handle.get_result_async(), "the goal", timeout)

    def follow(self, path: PlanarPath, frame: str = MAP) -> Any:
        """The goal's handle. Poses closer than any robot can follow are left out."""
        poses = path.poses[thinned(path.poses, _FINEST)] if len(path.poses) > 2 else path.poses
        # An orientation that is left at its default would say nothing, but these are meant.
        poses = np.where(poses == 0, (0.0, 0.0, 1e-12), poses)
        return self.send(self._follow_path(), "follow_path", path=path_message(poses, frame))

    def _follow_path(self) -> Any:
        """Its type, which is Nav2's while the robot stands in for the controller server."""
        served = partial(follow_path_types, self.node, self.node.get_publishers_info_by_topic)
        self.wait(served, "the action follow_path")
        if served() == {NAV2_FEEDBACK}:
            return import_module("nav2_msgs.action").FollowPath
        return FollowPath

    def _endpoint(self, name: str, create: Callable[[], Any]) -> Any:
        if name not in self._endpoints:
            self._endpoints[name] = create()
        return self._endpoints[name]

    def _answer(self, future: Any, name: str, timeout: float | None = None) -> Any:
        self.wait(future.done, f"an answer from {name}", timeout)
        return future.result()

    def _on_mode(self, mode: String) -> None:
        self.mode = mode.data
