"""What the makers' buses share: a port, and synchronous writes and reads of registers."""

import errno
import io
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from dog_model.errors import InputError
from dog_sim_bridge.hardware.link_settings import BusSettings

COUNTS = 4096
"""In one turn, whose middle is the hardware's zero."""
_BITS_PER_BYTE = 10
_READ_TIMEOUT, _ATTEMPTS = 0.02, 6
"""For a read outside the loop: s, and how often it asks."""
_WRITE_TIMEOUT = 0.5
"""s."""


class Register(NamedTuple):
    address: int
    size: int


class ControlTable(NamedTuple):
    model: Register
    return_delay: Register
    """In units of 2 µs."""
    mode: Register
    torque: Register
    ramps: tuple[Register, ...]
    """At zero, a servo makes for its goal at once."""
    goal: Register
    position: Register
    voltage: Register
    """In tenths of a volt."""
    temperature: Register
    """°C."""
    lock: Register | None = None
    """While it is set, settings don't outlast the power."""

    @property
    def status(self) -> Register:
        """From the position to the temperature."""
        return Register(self.position.address, sum(self.temperature) - self.position.address)


class Reply(NamedTuple):
    servo: int
    error: int
    data: bytes


class Status(NamedTuple):
    angle: float
    """rad."""
    voltage: float
    temperature: float
    alarm: str


class Framing(NamedTuple):
    """The bytes of a packet, apart from its servos' ids and data."""

    instruction: int
    reply: int


class ServoBus(ABC):
    maker: ClassVar[str]
    table: ClassVar[ControlTable]
    framing: ClassVar[Framing]
    position_mode: ClassVar[int]
    baud_rates: ClassVar[tuple[int, ...]]
    """Those that both the servos and the SDK take."""

    def __init__(self, settings: BusSettings, port: Any) -> None:
        """`port` is the SDK's `PortHandler`."""
        self.settings, self._port = settings, port
        if settings.baud_rate not in self.baud_rates:
            raise InputError(
                f"hardware_driver.bus.baud_rate: {self.maker} servos take"
                f" {', '.join(map(str, self.baud_rates))}, not {settings.baud_rate}"
            )
        self.open(settings.baud_rate)

    def open(self, baud_rate: int) -> None:
        try:
            self._port.setBaudRate(baud_rate)
            self._port.ser.exclusive, self._port.ser.write_timeout = True, _WRITE_TIMEOUT
        except OSError as error:
            self.close()
            raise InputError(_port_fault(self.settings.port, error)) from None
        self._port.is_using = False
        # An FTDI adapter otherwise holds replies back for 16 ms. Others have no such mode.
        with suppress(ValueError):
            self._port.ser.set_low_latency_mode(True)

    def close(self) -> None:
        if self._port.is_open:
            self._port.closePort()

    def write(self, register: Register, values: Mapping[int, int]) -> None:
        """One packet for all, by servo id. No servo answers it."""
        parameters: list[int] = []
        for servo, value in values.items():
            parameters += servo, *value.to_bytes(register.size, "little")
        self._sync_write(register, parameters)

    def read(self, register: Register, servos: Sequence[int], timeout: float) -> dict[int, Reply]:
        """One packet for all. It gives the replies that came whole within `timeout`, s."""
        serial = self._port.ser
        if serial.timeout != timeout:
            serial.timeout = timeout
        serial.reset_input_buffer()
        self._sync_read(register, list(servos))
        # The SDKs wait by spinning, and give up on all at the first damage. So they only parse.
        data = serial.read(len(servos) * (self.framing.reply + register.size))
        stream = io.BytesIO(data := data + serial.read(serial.in_waiting))
        self._port.readPort, self._port.is_using = stream.read, False
        self._port.setPacketTimeoutMillis(-1)
        replies = {}
        while stream.tell() < len(data):
            reply = self._next_reply()
            if reply and reply.servo in servos and len(reply.data) == register.size:
                replies[reply.servo] = reply
        return replies

    def ask(self, register: Register, servo: int, attempts: int = _ATTEMPTS) -> int | None:
        """One servo's value, with more patience than the loop has. None if it is silent."""
        for _ in range(attempts):
            if replies := self.read(
                register, [servo], max(_READ_TIMEOUT, self.settings.reply_timeout)
            ):
                return int.from_bytes(replies[servo].data, "little")
        return None

    def write_goals(self, angles: Mapping[int, float]) -> None:
        counts = {servo: round(COUNTS * (0.5 + a / math.tau)) for servo, a in angles.items()}
        self.write(self.table.goal, {s: min(max(c, 0), COUNTS - 1) for s, c in counts.items()})

    def read_statuses(self, servos: Sequence[int]) -> dict[int, Status]:
        replies = self.read(self.table.status, servos, self.settings.reply_timeout)
        return {servo: self._status(reply) for servo, reply in replies.items()}

    def wire_time(self, servos: int, baud_rate: int) -> float:
        """For a tick's write, read and replies, s."""
        each = (1 + self.table.goal.size) + 1 + (self.framing.reply + self.table.status.size)
        return (2 * self.framing.instruction + servos * each) * _BITS_PER_BYTE / baud_rate

    def _status(self, reply: Reply) -> Status:
        table = self.table

        def field(register: Register) -> int:
            start = register.address - table.position.address
            return int.from_bytes(reply.data[start : start + register.size], "little")

        angle = math.tau * (self._count(field(table.position)) % COUNTS / COUNTS - 0.5)
        alarm = self._alarm(reply.error) if reply.error else ""
        return Status(angle, field(table.voltage) / 10, field(table.temperature), alarm)

    def knows_model(self, model: int) -> bool:
        """Whether that model number has this control table."""
        return True

    def _count(self, position: int) -> int:
        return position

    @abstractmethod
    def _alarm(self, error: int) -> str:
        """What a reply's error byte says."""

    @abstractmethod
    def _sync_write(self, register: Register, parameters: list[int]) -> None: ...

    @abstractmethod
    def _sync_read(self, register: Register, servos: list[int]) -> None: ...

    @abstractmethod
    def _next_reply(self) -> Reply | None:
        """None for a damaged one."""


def _port_fault(port: str, error: OSError) -> str:
    if error.errno == errno.ENOENT:
        found = sorted(str(p) for kind in ("USB", "ACM") for p in Path("/dev").glob(f"tty{kind}*"))
        others = f"this computer has {', '.join(found)}" if found else "is the adapter plugged in?"
        cause = f"does not exist; {others}"
    elif error.errno == errno.EACCES:
        cause = "may not be opened by this user; join its group, usually dialout"
    elif error.errno == errno.EAGAIN:
        cause = "is in use; end the driver or other program that has it"
    else:
        cause = f"can't be used as a serial port: {error}"
    return f"hardware_driver.bus.port: {port} {cause}"
