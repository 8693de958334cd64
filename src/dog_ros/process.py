"""Runs one or many nodes in this process, on one thread, until a signal ends it."""

import gc
import os
import signal
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from types import TracebackType
from typing import Any, TypeVar

import rclpy
from rclpy.action import ActionClient, ActionServer
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import NameValidationException
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions
from rclpy.task import Future
from rclpy.validate_namespace import validate_namespace

from dog_model.errors import InputError, exit_on_failure
from dog_ros.node import DogNode
from dog_ros.runtime import choose_dds_profile, events_executor, logging_arguments

NodeT = TypeVar("NodeT", bound=DogNode)

_SLICE = 0.02
"""How long the executor runs between looks at signals and conditions, s."""
_THREAD_SLICE = 0.0005
"""How long a background thread may keep the loop waiting for the interpreter, s."""

_YOUNG_OBJECTS = 1000
"""How many a garbage collection searches. That takes a small part of a tick."""


class Process:
    """A context manager. Inside it, Ctrl-C and SIGTERM raise `KeyboardInterrupt` between events."""

    def __init__(self, ros_arguments: Sequence[str] = ()) -> None:
        self.nodes: list[DogNode] = []
        executor_type, self._context = events_executor(), rclpy.Context()
        choose_dds_profile()
        rclpy.init(
            args=[*ros_arguments, *logging_arguments()],
            context=self._context,
            signal_handler_options=SignalHandlerOptions.NO,
        )
        self._executor = executor_type(context=self._context)
        self._interrupted = False
        # This executor ignores signals in spin(), and timeouts while it is busy. A timer works.
        self._slice = Future()
        self._timekeeper = Node(
            f"_omnidog_{os.getpid()}",
            context=self._context,
            use_global_arguments=False,
            enable_rosout=False,
            start_parameter_services=False,
        )
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._timekeeper.create_timer(_SLICE, self.end_slice, clock=steady)
        self._executor.add_node(self._timekeeper)

    def __enter__(self) -> "Process":
        signals = (signal.SIGINT, signal.SIGTERM)
        self._handlers = {number: signal.signal(number, self._interrupt) for number in signals}
        sys.setswitchinterval(_THREAD_SLICE)
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        for node in self.nodes[::-1]:
            self.remove(node, drain=False)
        self._executor.shutdown()
        self._timekeeper.destroy_node()
        self._context.try_shutdown()
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def add(
        self,
        node_type: Callable[..., NodeT],
        parameters: Mapping[str, Any] | None = None,
        namespace: str | None = None,
    ) -> NodeT:
        self.heed_signals()
        overrides = [Parameter(name, value=value) for name, value in (parameters or {}).items()]
        try:
            validate_namespace("/" + (namespace or "").removeprefix("/"))
            node = node_type(
                context=self._context, namespace=namespace, parameter_overrides=overrides
            )
        except NameValidationException as error:
            raise InputError(" ".join(str(error).split()).removesuffix(" ^")) from None
        self.nodes.append(node)
        self._executor.add_node(node)
        node.refuse_unknown_parameters()
        return node

    def remove(self, node: DogNode, drain: bool = True) -> None:
        """`drain` first runs the events queued for it, which would fail once it is gone."""
        self.nodes.remove(node)
        self._executor.remove_node(node)
        if drain:
            self._run_slice()
        node.wind_down()
        for waitable in list(node.waitables):
            # rclpy leaves these to the collector, and until then others see them in the graph.
            if isinstance(waitable, ActionServer | ActionClient):
                waitable.destroy()
        node.destroy_node()

    def heed_signals(self) -> None:
        """Raises `KeyboardInterrupt` if one has come. For any wait that doesn't spin."""
        if self._interrupted:
            raise KeyboardInterrupt

    def spin_until(self, done: Callable[[], object], timeout: float = float("inf")) -> bool:
        """Whether `done()` came true within `timeout`, s."""
        deadline = time.monotonic() + timeout
        while not done():
            self.heed_signals()
            if time.monotonic() > deadline:
                return False
            self._run_slice()
        return True

    def spin(self) -> None:
        """The rest of the program's life: it ends only by `KeyboardInterrupt`."""
        # Ctrl-C reaches a node twice, from the terminal and from launch.
        self._handlers = dict.fromkeys(self._handlers, signal.SIG_IGN)
        gc.freeze()  # A full collection of all that start-up made would take several ticks.
        gc.set_threshold(_YOUNG_OBJECTS)
        self.spin_until(lambda: False)

    def _run_slice(self) -> None:
        self._slice = Future()
        self._executor.spin_until_future_complete(self._slice, _SLICE)

    def end_slice(self) -> None:
        """From a callback: has `spin_until` look at its condition now."""
        if not self._slice.done():
            self._slice.set_result(None)

    def _interrupt(self, *_: object) -> None:
        self._interrupted = True


def run_node(node_type: Callable[..., DogNode]) -> None:
    """The whole of a node's executable."""
    with exit_on_failure(), suppress(KeyboardInterrupt), Process(sys.argv) as process:
        process.add(node_type)
        process.spin()
