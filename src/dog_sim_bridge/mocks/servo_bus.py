"""A bus of servos on a pseudo-terminal, which a maker's SDK opens as it would an adapter."""

import math
import os
import random
import select
import termios
import time
import tty
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from threading import Thread

from dog_model.errors import InputError
from dog_sim_bridge.mocks import packets

_COUNTS = 4096
_BROADCAST = 0xFE


class MockServo:
    def __init__(self, protocol: type[packets.Feetech]) -> None:
        self.memory, self.error, self.connected = bytearray(256), 0, True
        self.protocol = protocol
        for name, value in {"voltage": 74, "temperature": 35, **protocol.factory}.items():
            self[name] = value
        self.turn_to(0.0)

    def __getitem__(self, register: str) -> int:
        return int.from_bytes(self.memory[self.protocol.registers[register]], "little")

    def __setitem__(self, register: str, value: int) -> None:
        place = self.protocol.registers[register]
        self.memory[place] = value.to_bytes(place.stop - place.start, "little")

    @property
    def goal(self) -> float | None:
        """rad from the middle of its turn; None while it is limp."""
        return math.tau * (self["goal"] / _COUNTS - 0.5) if self["torque"] else None

    def turn_to(self, angle: float) -> None:
        self["position"] = round(_COUNTS * (angle / math.tau + 0.5)) % _COUNTS

    def write(self, address: int, data: bytes) -> None:
        self.memory[address : address + len(data)] = data
        if self.protocol.goal_powers and address == self.protocol.registers["goal"].start:
            self["torque"] = 1


class MockBus:
    def __init__(
        self, kind: str, ids: Iterable[int], baud_rate: int, port: Path, seed: int = 0
    ) -> None:
        """`port` becomes a link to the pseudo-terminal."""
        self._protocol = packets.PROTOCOLS[kind]
        self.servos = {servo: MockServo(self._protocol) for servo in ids}
        self.loss = self.damage = 0.0
        """The shares of packets that vanish, each way, and of replies with a wrong bit."""
        self.heard: Counter[int] = Counter()
        """The packets of each instruction."""
        if not hasattr(termios, f"B{baud_rate}"):
            raise InputError(f"a pseudo-terminal has no baud rate {baud_rate}")
        self._baud_rate, self._random, self._buffer = baud_rate, random.Random(seed), bytearray()
        self.port, self.plugged, self._running = port, False, False
        self._thread: Thread | None = None
        self.plug()

    def start(self) -> None:
        """From now on it answers by itself, as slowly as the wire would. Else call `serve`."""
        self._running, self._thread = True, Thread(target=self._run, name="mock bus", daemon=True)
        self._thread.start()

    def plug(self) -> None:
        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        os.set_blocking(self._master, False)
        self.port.symlink_to(os.ttyname(self._slave))
        self.plugged = True
        if self._thread:
            self.start()

    def unplug(self) -> None:
        self._running = self.plugged = False
        if self._thread:
            self._thread.join()
        self.port.unlink()
        os.close(self._master)
        os.close(self._slave)

    def close(self) -> None:
        if self.plugged:
            self.unplug()

    def serve(self) -> None:
        """Carries out what has been written to the port."""
        data = b""
        with suppress(BlockingIOError):
            data = os.read(self._master, 4096)
        if termios.tcgetattr(self._slave)[5] != getattr(termios, f"B{self._baud_rate}"):
            return  # At another rate, a servo hears only noise.
        self._buffer += data
        replies, delay = bytearray(), 0.0
        while instruction := self._protocol.take(self._buffer):
            self.heard[instruction.code] += 1
            if self._random.random() >= self.loss:
                for servo, reply in self._carry_out(instruction):
                    if self._random.random() >= self.loss:
                        replies += self._damaged(reply)
                    elif self._protocol.chained:
                        break
                    delay += 2e-6 * servo["return_delay"]
        if replies:
            if self._thread:
                time.sleep(delay + 10 * (len(data) + len(replies)) / self._baud_rate)
            with suppress(BlockingIOError):
                os.write(self._master, replies)

    def _run(self) -> None:
        while self._running:
            if select.select([self._master], [], [], 0.01)[0]:
                self.serve()

    def _carry_out(self, instruction: packets.Instruction) -> Iterator[tuple[MockServo, bytes]]:
        (addressed, code, parameters), word = instruction, self._protocol.word
        address, size = (int.from_bytes(parameters[i : i + word], "little") for i in (0, word))
        rest = parameters[2 * word :]
        present = {number: servo for number, servo in self.servos.items() if servo.connected}
        if code == packets.SYNC_WRITE and addressed == _BROADCAST:
            for start in range(0, len(rest), size + 1):
                if rest[start] in present:
                    present[rest[start]].write(address, rest[start + 1 : start + 1 + size])
            return
        for number in rest if code == packets.SYNC_READ else [addressed]:
            if not (servo := present.get(number)):
                if self._protocol.chained:
                    return
                continue
            if code == packets.WRITE:
                servo.write(address, parameters[word:])
            data = servo.memory[address : address + size]
            if code == packets.PING:
                data = servo.memory[:3] if self._protocol.chained else bytearray()
            elif code not in (packets.READ, packets.SYNC_READ):
                data = bytearray()
            yield servo, self._protocol.reply(number, servo.error, bytes(data))

    def _damaged(self, reply: bytes) -> bytearray:
        packet = bytearray(reply)
        if self._random.random() < self.damage:
            packet[self._random.randrange(len(packet))] ^= 1 << self._random.randrange(8)
        return packet
