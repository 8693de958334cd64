"""The safety gate's services by plain names, for callers that must not wait."""

from collections.abc import Callable
from typing import Any

from std_srvs.srv import SetBool, Trigger

from dog_ros.node import DogNode

REQUESTS: dict[str, tuple[Any, str, dict[str, bool]]] = {
    "arm": (SetBool, "arm", {"data": True}),
    "disarm": (SetBool, "arm", {"data": False}),
    "stand": (Trigger, "stand", {}),
    "sit": (Trigger, "sit", {}),
    "stop": (SetBool, "estop", {"data": True}),
    "release": (SetBool, "estop", {"data": False}),
}
"""Each one's type, service and fields."""


class GateRequests:
    def __init__(self, node: DogNode, on_refusal: Callable[[str], object]) -> None:
        services = {name: kind for kind, name, _ in REQUESTS.values()}
        self._clients = {name: node.create_client(kind, name) for name, kind in services.items()}
        self._on_refusal = on_refusal

    def send(self, request: str) -> None:
        kind, name, fields = REQUESTS[request]

        def answered(future: Any) -> None:
            if not future.result().success:
                self._on_refusal(f"{request}: {future.result().message}")

        if self._clients[name].service_is_ready():
            self._clients[name].call_async(kind.Request(**fields)).add_done_callback(answered)
        else:
            self._on_refusal(f"{request}: the driver is not running")
