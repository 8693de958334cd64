"""What the navigator needs of whatever does its planning."""

from collections.abc import Callable
from typing import Any, Protocol


class Worker(Protocol):
    """Does one piece of slow work at a time, off the loop. Times are those of the states, s."""

    def start(self, work: Callable[[], Any], time: float) -> None:
        """In place of any earlier work."""

    def ready(self, time: float) -> bool: ...

    def result(self) -> Any:
        """What the work returned. What it raised is raised here."""
