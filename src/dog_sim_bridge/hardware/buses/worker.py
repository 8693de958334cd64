"""Runs a bus's cycle on a thread of its own, since the loop must not wait for the wire."""

import termios
import time
from collections.abc import Sequence
from contextlib import suppress
from threading import Event, Lock, Thread

from dog_model.errors import InputError
from dog_model.state import TICK
from dog_sim_bridge.hardware.buses.cycle import BusCycle, Sample

_PORT_ERRORS = (OSError, termios.error)
_REOPENING = 0.3
"""s between attempts."""


class BusWorker:
    """Until `start`, its owner calls `step`."""

    def __init__(self, cycle: BusCycle) -> None:
        self.cycle = cycle
        self.sample: Sample | None = None
        """The newest."""
        self.port_fault = ""
        self._goals: Sequence[float] | None = None
        self._let_go = False
        self._lock, self._wake = Lock(), Event()
        self._thread: Thread | None = None

    def start(self) -> None:
        self._thread = Thread(target=self._run, name="servo bus", daemon=True)
        self._thread.start()

    def send(self, goals: Sequence[float]) -> None:
        with self._lock:
            self._goals = goals
        self._wake.set()

    def let_go(self) -> None:
        with self._lock:
            self._goals, self._let_go = None, True
        self._wake.set()

    def step(self, now: float) -> None:
        with self._lock:
            goals, let_go, self._goals, self._let_go = self._goals, self._let_go, None, False
        bus = self.cycle.bus
        if let_go:
            self.cycle.let_go()
        try:
            if self.port_fault:
                bus.open(bus.settings.baud_rate)
            self.sample = self.cycle.step(goals, now) or self.sample
            self.port_fault = ""
        except (*_PORT_ERRORS, InputError):
            self.port_fault = f"{bus.settings.port} has failed; is the adapter plugged in?"
            bus.close()

    def close(self) -> None:
        """It first turns off any torque that it has turned on."""
        thread, self._thread = self._thread, None
        if thread:
            self._wake.set()
            thread.join()
        if (self.cycle.powered or self._let_go) and not self.port_fault:
            with suppress(*_PORT_ERRORS):
                self.cycle.release()
        self.cycle.bus.close()

    def _run(self) -> None:
        """New goals go out at once, and so set the pace. Without any, it keeps its own."""
        while self._thread:
            self._wake.clear()
            self.step(began := time.monotonic())
            period = _REOPENING if self.port_fault else TICK * (1.5 if self.cycle.powered else 1)
            self._wake.wait(began + period - time.monotonic())
