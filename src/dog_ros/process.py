"""Runs one or many nodes in this process, on one thread, until a signal ends it."""

import gc
import signal
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from types import TracebackType
from typing import Any, TypeVar

import rclpy
from rclpy.exceptions import NameValidationException
from rclpy.experimental import EventsExecutor
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions
from rclpy.task import Future

from dog_model.errors import InputError, RobotError
from dog_ros.node import DogNode

NodeT = TypeVar("NodeT", bound=DogNode)

_SLICE = 0.02
"""How long the executor runs between looks at signals and conditions, s."""
_THREAD_SLICE = 0.0005
"""How long a background thread may keep the loop waiting for the interpreter, s."""


class Process:
    """A context manager. Inside it, Ctrl-C and SIGTERM raise `KeyboardInterrupt` between events."""

    def __init__(self, ros_arguments: Sequence[str] = ()) -> None:
        self.nodes: list[DogNode] = []
        self._context = rclpy.Context()
        rclpy.init(
            args=list(ros_arguments),
            context=self._context,
            signal_handler_options=SignalHandlerOptions.NO,
        )
        self._executor = EventsExecutor(context=self._context)
        self._interrupted = False

    def __enter__(self) -> "Process":
        signals = (signal.SIGINT, signal.SIGTERM)
        self._handlers = {number: signal.signal(number, self._interrupt) for number in signals}
        sys.setswitchinterval(_THREAD_SLICE)
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        for node in reversed(self.nodes):
            node.wind_down()
        for node in list(self.nodes):
            self.remove(node)
        self._executor.shutdown()
        self._context.try_shutdown()
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def add(
        self,
        node_type: Callable[..., NodeT],
        parameters: Mapping[str, Any] | None = None,
        namespace: str | None = None,
    ) -> NodeT:
        overrides = [Parameter(name, value=value) for name, value in (parameters or {}).items()]
        try:
            node = node_type(
                context=self._context, namespace=namespace, parameter_overrides=overrides
            )
        except NameValidationException as error:
            raise InputError(str(error)) from None
        self.nodes.append(node)
        self._executor.add_node(node)
        node.refuse_unknown_parameters()
        return node

    def remove(self, node: DogNode) -> None:
        self.nodes.remove(node)
        self._executor.remove_node(node)
        node.destroy_node()

    def spin_until(self, done: Callable[[], object], timeout: float = float("inf")) -> bool:
        """Whether `done()` came true within `timeout`, s."""
        deadline, never = time.monotonic() + timeout, Future()
        while not done():
            if self._interrupted:
                raise KeyboardInterrupt
            if time.monotonic() > deadline:
                return False
            # This executor's own spin() ignores signals.
            self._executor.spin_until_future_complete(never, _SLICE)
            never = Future()
        return True

    def spin(self) -> None:
        """Ends only by `KeyboardInterrupt`."""
        gc.freeze()  # A full collection of all that start-up made would take several ticks.
        self.spin_until(lambda: False)

    def _interrupt(self, *_: object) -> None:
        self._interrupted = True


def run_node(node_type: Callable[..., DogNode]) -> None:
    """The whole of a node's executable."""
    try:
        with suppress(KeyboardInterrupt), Process(sys.argv) as process:
            process.add(node_type)
            process.spin()
    except (InputError, RobotError) as error:
        print(f"omnidog: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
