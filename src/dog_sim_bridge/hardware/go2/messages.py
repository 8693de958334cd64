"""Go2's `lowcmd` and `lowstate`, as the bytes that ROS sends.

At 500 Hz, making their forty Python message objects would take a good part of a core. Both have a
fixed size, and CDR pads each number to its own size just as `struct` does natively.
"""

import math
import zlib
from array import array
from collections.abc import Sequence
from struct import Struct
from typing import NamedTuple

from dog_model.state import Vector3

LEG_PLACES = (1, 0, 3, 2)
"""Where each of `LEGS` stands in Unitree's order: FR, FL, RR, RL."""
MOTORS = tuple(f"{leg}_{part}" for leg in ("FR", "FL", "RR", "RL") for part in (0, 1, 2))
"""In the messages' order, by the names of Unitree's SDK."""
JOINT_MOTORS = tuple(MOTORS[3 * place + part] for place in LEG_PLACES for part in (0, 1, 2))
"""In the order of `Robot.joint_names`."""

_CDR = b"\x00\x01\x00\x00"
_SLOTS = 20
"""The messages have room for more motors than Go2 has."""
_HEAD = (0xFE, 0xEF, 0xFF, 0, 0, 0, 0, 0, 0)
"""The frame's mark, then the flag for low-level control."""
_SERVO_MODE = 1
_NO_ANGLE, _NO_SPEED = 2.146e9, 16000.0
"""The values that switch a motor's position and speed loops off."""
_UNUSED = (_SERVO_MODE, _NO_ANGLE, _NO_SPEED, 0.0, 0.0, 0.0, 0, 0, 0)
_COMMAND = Struct("4B4IH" + "B5f3I" * _SLOTS + "59x2I")
_COMMAND_IN_MEMORY = Struct("<4B4IH2x" + "B3x5f3I" * _SLOTS + "64x")
"""The firmware's C structure up to its CRC, over which that is taken."""
_STATE = Struct(
    "22x0f16x3f3f12xx"  # The head; the IMU's quaternion, gyro, accelerometer, angles and heat.
    + "xf8xf12xb0I12x" * 12  # A motor's mode, angle, speeds, torque, raw values, heat and losses.
    + "x0f28xx0I12x" * (_SLOTS - 12)
    + "44x4h8xI2xH36x"  # The battery, the feet, the clock, and the remote's buttons.
    + "x0f4x2xf20x"  # The voltage, among flags, temperatures, fans and the CRC.
)
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_DAMPING_BUTTONS = 1 << 5 | 1 << 9
"""L2 and B, which stop the robot under its own controller too."""


class LowState(NamedTuple):
    """Motors and feet are in Unitree's order."""

    clock: float
    """s. Zero if the sender keeps none."""
    gyro: Vector3
    acceleration: Vector3
    angles: Sequence[float]
    torques: Sequence[float]
    temperatures: Sequence[float]
    """°C."""
    foot_forces: Sequence[float]
    """In the sensors' own unit."""
    voltage: float
    """V. Zero if the sender gives none."""
    stop_pressed: bool


def decode_state(data: bytes) -> LowState | None:
    """None if it is anything but a finite LowState in plain little-endian CDR."""
    if data[:2] != _CDR[:2] or not 0 <= len(data) - len(_CDR) - _STATE.size < 8:
        return None
    values = _STATE.unpack_from(data, len(_CDR))
    if not math.isfinite(sum(values)):
        return None
    motors, (*feet, milliseconds, buttons, voltage) = values[6:42], values[42:]
    return LowState(
        clock=milliseconds / 1000,
        gyro=values[0:3],
        acceleration=values[3:6],
        angles=motors[0::3],
        torques=motors[1::3],
        temperatures=motors[2::3],
        foot_forces=feet,
        voltage=voltage,
        stop_pressed=buttons & _DAMPING_BUTTONS == _DAMPING_BUTTONS,
    )


def encode_command(angles: Sequence[float], kp: float, kd: float) -> bytes:
    """A LowCmd that pulls the `MOTORS` toward `angles`, rad."""
    values: list[float] = [*_HEAD]
    for angle in angles:
        values += _SERVO_MODE, angle, 0.0, 0.0, kp, kd, 0, 0, 0
    values += _UNUSED * (_SLOTS - len(angles))
    return _CDR + _COMMAND.pack(*values, 0, crc(_COMMAND_IN_MEMORY.pack(*values)))


def command_crc(data: bytes) -> bytes:
    """That field of a LowCmd, by which a sender knows its own."""
    return data[_COMMAND.size : _COMMAND.size + 4]


def crc(memory: bytes) -> int:
    """CRC-32/MPEG-2 over little-endian words. zlib has its polynomial, with the bits mirrored."""
    words = array("I", memory.translate(_MIRRORED))
    words.byteswap()
    mirrored = zlib.crc32(words) ^ 0xFFFFFFFF
    return int.from_bytes(mirrored.to_bytes(4, "little").translate(_MIRRORED), "big")
