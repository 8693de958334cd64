"""The servos' side of the makers' documented protocols. It shares no code with the drivers."""

from typing import ClassVar, NamedTuple

PING, READ, WRITE, SYNC_READ, SYNC_WRITE = 0x01, 0x02, 0x03, 0x82, 0x83


class Instruction(NamedTuple):
    servo: int
    code: int
    parameters: bytes


class Feetech:
    """An STS3215."""

    word: ClassVar[int] = 1
    """The bytes of an address or a length."""
    chained: ClassVar[bool] = False
    """Whether, in a synchronous read, each servo waits for the reply of the one before it."""
    goal_powers: ClassVar[bool] = True
    """Whether a new goal turns the torque on."""
    registers: ClassVar[dict[str, slice]] = {
        "model": slice(3, 5),
        "return_delay": slice(7, 8),
        "mode": slice(33, 34),
        "torque": slice(40, 41),
        "goal": slice(42, 44),
        "position": slice(56, 58),
        "voltage": slice(62, 63),
        "temperature": slice(63, 64),
    }
    factory: ClassVar[dict[str, int]] = {"model": 777, "mode": 0}
    overload: ClassVar[int] = 0x20
    """The error byte of a servo that has given up."""

    @staticmethod
    def take(buffer: bytearray) -> Instruction | None:
        """Removes the first whole, sound packet, and whatever came before it."""
        while (start := buffer.find(b"\xff\xff")) >= 0:
            del buffer[:start]
            if len(buffer) < 4 or len(buffer) < (end := 4 + buffer[3]):
                return None
            body, sound = bytes(buffer[2 : end - 1]), sum(buffer[2:end]) % 256 == 255 and end > 5
            del buffer[: end if sound else 1]
            if sound:
                return Instruction(body[0], body[2], body[3:])
        return None

    @staticmethod
    def reply(servo: int, error: int, data: bytes) -> bytes:
        body = bytes([servo, len(data) + 2, error]) + data
        return b"\xff\xff" + body + bytes([~sum(body) & 0xFF])


class Dynamixel(Feetech):
    """An XM430-W350, on protocol 2.0."""

    word, chained, goal_powers = 2, True, False
    registers: ClassVar[dict[str, slice]] = {
        "model": slice(0, 2),
        "return_delay": slice(9, 10),
        "mode": slice(11, 12),
        "torque": slice(64, 65),
        "goal": slice(116, 120),
        "position": slice(132, 136),
        "voltage": slice(144, 146),
        "temperature": slice(146, 147),
    }
    factory: ClassVar[dict[str, int]] = {"model": 1020, "mode": 3}
    overload = 0x80

    @staticmethod
    def take(buffer: bytearray) -> Instruction | None:
        while (start := buffer.find(_HEADER + b"\0")) >= 0:
            del buffer[:start]
            if len(buffer) < 7 or len(buffer) < (end := 7 + buffer[5] + (buffer[6] << 8)):
                return None
            packet = bytes(buffer[:end])
            sound = _crc16(packet[:-2]) == packet[-2:] and end > 9
            del buffer[: end if sound else 1]
            if sound:
                return Instruction(packet[4], packet[7], packet[8:-2].replace(_STUFFED, _HEADER))
        return None

    @staticmethod
    def reply(servo: int, error: int, data: bytes) -> bytes:
        body = (bytes([_STATUS, error]) + data).replace(_HEADER, _STUFFED)
        packet = _HEADER + bytes([0, servo]) + (len(body) + 2).to_bytes(2, "little") + body
        return packet + _crc16(packet)


_HEADER, _STUFFED, _STATUS = b"\xff\xff\xfd", b"\xff\xff\xfd\xfd", 0x55
PROTOCOLS = {"feetech": Feetech, "dynamixel": Dynamixel}


def _crc16_of_byte(byte: int) -> int:
    crc = byte << 8
    for _ in range(8):
        crc = (crc << 1 ^ 0x8005 * (crc >> 15)) & 0xFFFF
    return crc


_CRC16 = [_crc16_of_byte(byte) for byte in range(256)]


def _crc16(data: bytes) -> bytes:
    crc = 0
    for byte in data:
        crc = crc << 8 & 0xFFFF ^ _CRC16[crc >> 8 ^ byte]
    return crc.to_bytes(2, "little")
