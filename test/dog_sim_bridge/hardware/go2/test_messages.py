import json
import math
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message, serialize_message
from unitree_go.msg import LowCmd, LowState

from dog_sim_bridge.hardware.go2.messages import command_crc, decode_state, encode_command
from dog_sim_bridge.nodes.mock_go2 import firmware_crc

UNITREES_HASHES = {
    "LowCmd": "0da1142c994d184f6102948c3acf52b9557836cfe5062b924a1f08ac8b72dc34",
    "LowState": "db5172cac933e3cfc0e705903343eb4eea42e65e224e9d726d3e672aec0caf0f",
}
numbers = st.floats(-64, 64, width=32)
twelve = st.lists(numbers, min_size=12, max_size=12)


@pytest.mark.parametrize("name", UNITREES_HASHES)
def test_the_types_are_unitrees(name):
    described = json.loads(Path(sys.prefix, f"share/unitree_go/msg/{name}.json").read_text())
    assert described["type_hashes"][0]["hash_string"] == f"RIHS01_{UNITREES_HASHES[name]}"


def test_the_crc_is_what_unitrees_sdk_gives():
    data = encode_command([n / 8 for n in range(12)], 35.0, 0.5)
    assert int.from_bytes(command_crc(data), "little") == 0xD04628BC


@given(twelve, numbers, numbers)
def test_ros_reads_a_command_as_it_was_meant(angles, kp, kd):
    command = deserialize_message(encode_command(angles, kp, kd), LowCmd)
    used, unused = command.motor_cmd[:12], command.motor_cmd[12:]
    assert [(m.q, m.dq, m.tau, m.kp, m.kd) for m in used] == [(q, 0, 0, kp, kd) for q in angles]
    assert not any(motor.kp or motor.kd or motor.tau for motor in unused)
    assert command.crc == firmware_crc(command)


@given(twelve, twelve, st.integers(0, 2**32 - 1), st.booleans())
def test_a_state_is_read_as_ros_wrote_it(angles, others, tick, pressed):
    message = LowState(tick=tick, foot_force=[1, -2, 3, 400], power_v=others[6])
    message.imu_state.gyroscope[:], message.imu_state.accelerometer[:] = others[:3], others[3:6]
    message.wireless_remote[2:4] = 0x20, 0x02 * pressed
    for heat, (motor, q, torque) in enumerate(
        zip(message.motor_state, angles, others, strict=False)
    ):
        motor.q, motor.tau_est, motor.temperature = q, torque, heat
    state = decode_state(serialize_message(message))
    assert [*state.angles, *state.torques, *state.temperatures] == [*angles, *others, *range(12)]
    assert [*state.gyro, *state.acceleration, state.voltage] == others[:7]
    assert (state.clock, state.stop_pressed) == (tick / 1000, pressed)
    assert state.foot_forces == [1, -2, 3, 400]


def test_anything_else_is_dropped():
    sound, broken = serialize_message(LowState()), LowState()
    broken.motor_state[3].q = math.nan
    wrong = [b"", sound[:-20], sound + bytes(20), b"\0\0" + sound[2:], serialize_message(broken)]
    assert decode_state(sound) and not any(map(decode_state, wrong))
