"""The driver's latched `allowance`, as one node hears it."""

from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from omnidog import msg
from rclpy.task import Future

from dog_model.allowance import Allowance
from dog_model.errors import NoControlError
from dog_ros.qos import LATCHED

if TYPE_CHECKING:
    from dog_ros.node import DogNode

_DISCOVERY_TIMEOUT = 2.0
"""How long a request waits for the driver, s: discovery may still be under way."""


class AllowanceFeed:
    def __init__(self, node: "DogNode") -> None:
        self.latest: Allowance | None = None
        self._node = node
        self._followers: list[Callable[[Allowance], None]] = []
        self._waiting: list[Any] = []
        self._deadline = node.every(_DISCOVERY_TIMEOUT, self._wake)
        self._deadline.cancel()
        node.create_subscription(msg.Allowance, "allowance", self._on_message, LATCHED)

    def follow(self, on_change: Callable[[Allowance], None]) -> None:
        """Calls back with each new one. Register while the node is being built."""
        self._followers.append(on_change)

    async def heard(self) -> Allowance:
        """Once every follower has been told."""
        if self.latest is None:
            if not self._waiting:
                self._deadline.reset()
            self._waiting.append(waiting := Future(executor=self._node.executor))
            await waiting
        if self.latest is None:
            raise NoControlError("nothing has arrived on allowance; is the driver running?")
        return self.latest

    def _on_message(self, message: msg.Allowance) -> None:
        allowance = Allowance(**{f.name: getattr(message, f.name) for f in fields(Allowance)})
        if allowance != self.latest:
            self.latest = allowance
            for follower in self._followers:
                follower(allowance)
            self._wake()

    def _wake(self) -> None:
        self._deadline.cancel()
        while self._waiting:
            self._waiting.pop(0).set_result(None)
