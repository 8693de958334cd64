"""How a node gets the supervisor's leave to move the robot."""

import secrets
from collections.abc import Callable

from omnidog import msg

from dog_ros.node import DogNode
from dog_ros.qos import LATCHED, RELIABLE

HEARTBEAT = 0.2
"""The period of claims, the supervisor's answers and the driver's status, s."""
MISSED_HEARTBEATS = 10
"""After this many heartbeats of silence, a node counts as dead."""


class Claim:
    """Move the robot only while `granted`. Granting waits until the robot stands."""

    def __init__(self, node: DogNode, mode: str, on_lost: Callable[[str], None]) -> None:
        """`on_lost` is told why a claim was refused or taken away."""
        self.granted = False
        self.authority = msg.Authority()
        """The supervisor's last word. A gait publishes joint commands only while it names it."""
        self.stops = 0
        """How many times the robot has been stopped."""
        self._mode, self._on_lost = mode, on_lost
        self._id = self._silence = 0
        self._publisher = node.create_publisher(msg.Claim, "claims", RELIABLE)
        node.create_subscription(msg.Authority, "authority", self._on_authority, LATCHED)
        node.every(HEARTBEAT, self._beat)

    @property
    def held(self) -> bool:
        """Whether it is granted or waiting."""
        return self._id != 0

    def request(self) -> None:
        if not self.held:
            self._id, self._silence = secrets.randbits(63) + 1, 0
            self._send(held=True)

    def release(self) -> None:
        if self.held:
            self._send(held=False)
            self._id, self.granted = 0, False

    def _send(self, held: bool) -> None:
        self._publisher.publish(msg.Claim(id=self._id, mode=self._mode, held=held))

    def _beat(self) -> None:
        self._silence += 1
        if self.held and self._silence > MISSED_HEARTBEATS * (1 if self.granted else 3):
            self._lose("the supervisor or the driver is not running")
        if self.held:
            self._send(held=True)

    def _on_authority(self, authority: msg.Authority) -> None:
        self.stops += authority.mode == "stopped" != self.authority.mode
        self.authority, self._silence = authority, 0
        if self._id in authority.ended:
            self._lose(authority.reasons[authority.ended.index(self._id)])
        elif self.granted and authority.granted != self._id:
            self._lose("the supervisor restarted")
        else:
            self.granted = self.held and authority.granted == self._id

    def _lose(self, reason: str) -> None:
        self.release()
        self._on_lost(reason)
