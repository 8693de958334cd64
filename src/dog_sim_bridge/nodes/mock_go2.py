"""Go2's motor board, for the mock robot. It uses the real message types, and no driver's code."""

import struct
from collections.abc import Sequence
from typing import Any

from rclpy.serialization import deserialize_message, serialize_message

from dog_model.robot import Robot
from dog_model.state import RobotState
from dog_sim_bridge.hardware.link_settings import HealthSettings
from dog_sim_bridge.hardware.mock import FaultSettings
from dog_sim_bridge.mocks.body import LIMP, Drive
from dog_sim_bridge.mocks.wiring import MockWiring, faulty_forces

STATES_A_TICK = 5

_LEGS = (1, 0, 3, 2)
"""Those of omnidog, as Go2 lists them: front right, front left, back right, back left."""
_JOINTS = [3 * leg + part for leg in _LEGS for part in range(3)]
_FOOT_ZEROS = (18, 24, 15, 21)
_MARK = 0x7A7B7C7D
"""Stands for the clock in a serialised state, so that five can be made of one."""
_L2_AND_B = (0x20, 0x02)


class Go2Board:
    def __init__(self, robot: Robot, wiring: MockWiring, types: Any) -> None:
        """`types` is the module `unitree_go.msg`."""
        self.rejected = 0
        """The commands whose head or CRC was wrong."""
        self._robot, self._wiring, self._types = robot, wiring, types
        self._health = wiring.settings(HealthSettings)
        self._state, self._drives, self._command = self._types.LowState(), list(LIMP), b""

    def take(self, lowcmd: bytes) -> None:
        self._command = lowcmd

    @property
    def drives(self) -> Sequence[Drive]:
        """By the newest command. Without one, the motors keep to the last."""
        data, self._command = self._command, b""
        if data:
            self._obey(deserialize_message(data, self._types.LowCmd))
        return self._drives

    def states(self, state: RobotState, clock: float, faults: FaultSettings) -> list[bytes]:
        """The serialised LowStates of one tick, from `clock` on, s."""
        message, stiffness = self._state, self._robot.actuator.stiffness
        message.imu_state.gyroscope[:], message.imu_state.accelerometer[:] = self._wiring.imu(state)
        for motor, joint in zip(message.motor_state, _JOINTS, strict=False):
            (goal, gain, _), angle = self._drives[joint], state.joints[joint]
            motor.q, motor.temperature = angle, round(faults.temperature(joint, self._health))
            motor.tau_est = 0.0 if goal is None else gain * stiffness * (goal - angle)
        forces = faulty_forces(self._robot, state, faults)
        readings = [self._wiring.foot(leg, forces[leg]) + _FOOT_ZEROS[leg] for leg in _LEGS]
        message.foot_force[:] = [round(reading) for reading in readings]
        message.wireless_remote[2:4] = _L2_AND_B if faults.remote_stop else (0, 0)
        message.power_v, message.tick = faults.voltage(self._health), _MARK
        before, _, after = bytes(serialize_message(message)).rpartition(struct.pack("<I", _MARK))
        ticks = [(round(1000 * clock) + 2 * n) % 2**32 for n in range(STATES_A_TICK)]
        return [before + struct.pack("<I", tick) + after for tick in ticks]

    def own_command(self) -> Any:
        """What its own controller sends while the robot lies."""
        command = self._types.LowCmd(head=[0xFE, 0xEF], level_flag=0xFF)
        for motor in command.motor_cmd:
            motor.mode, motor.kd = 1, 2.0
        command.crc = firmware_crc(command)
        return command

    def _obey(self, command: Any) -> None:
        if list(command.head) != [0xFE, 0xEF] or command.crc != firmware_crc(command):
            self.rejected += 1
            return
        actuator = self._robot.actuator
        for motor, joint in zip(command.motor_cmd, _JOINTS, strict=False):
            goal, damping = motor.q if motor.kp else None, max(0.0, motor.kd - actuator.damping)
            on = Drive(goal, motor.kp / actuator.stiffness, damping)
            self._drives[joint] = on if motor.mode == 1 else Drive()


def firmware_crc(command: Any) -> int:
    """Of a LowCmd as it lies in the board's memory, a word at a time from its highest bit."""
    c = command
    memory = struct.pack(
        "<4B4IH2x", *c.head, c.level_flag, c.frame_reserve, *c.sn, *c.version, c.bandwidth
    )
    for m in c.motor_cmd:
        memory += struct.pack("<B3x5f3I", m.mode, m.q, m.dq, m.tau, m.kp, m.kd, *m.reserve)
    rest = (c.bms_cmd.off, *c.bms_cmd.reserve, *c.wireless_remote, *c.led, *c.fan, c.gpio)
    memory += struct.pack("<59BxI", *rest, c.reserve)
    crc = 0xFFFFFFFF
    for (word,) in struct.iter_unpack("<I", memory):
        crc ^= word
        for _ in range(4):
            crc = (crc << 8 & 0xFFFFFFFF) ^ _CRC_OF_BYTE[crc >> 24]
    return crc


def _crc_of_byte(byte: int) -> int:
    crc = byte << 24
    for _ in range(8):
        crc = (crc << 1 & 0xFFFFFFFF) ^ 0x04C11DB7 * (crc >> 31)
    return crc


_CRC_OF_BYTE = [_crc_of_byte(byte) for byte in range(256)]
