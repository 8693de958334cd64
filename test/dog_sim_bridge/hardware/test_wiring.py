import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dog_model.errors import InputError
from dog_model.robot import load_robot
from dog_sim_bridge.driver_settings import JointSettings, SensorSettings
from dog_sim_bridge.hardware.wiring import JointMap, Mounts

ROBOT = load_robot()
NAMES = [f"m{number}" for number in range(12)]
ANGLES = st.lists(st.floats(-3, 3), min_size=12, max_size=12)
SIGNS = st.lists(st.sampled_from([-1.0, 1.0]), min_size=12, max_size=12)


@given(ANGLES, ANGLES, SIGNS, st.permutations(NAMES))
def test_a_command_reads_back_as_itself(joints, offsets, signs, order):
    settings = JointSettings(names=NAMES, signs=signs, offsets=offsets, command_order=order)
    joint_map = JointMap(ROBOT, settings)
    sent = dict(zip(order, joint_map.to_hardware(joints), strict=True))
    assert sent["m3"] == signs[3] * joints[3] + offsets[3]
    assert joint_map.from_hardware([sent[name] for name in NAMES]) == pytest.approx(joints)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"names": NAMES[:11]}, "12 different names"),
        ({"names": ["a"] * 12}, "12 different names"),
        ({"signs": [0.5] * 12}, "1 or -1"),
        ({"offsets": [0.0] * 3}, "12 numbers, not 3"),
        ({"command_order": NAMES}, "each of these once"),
    ],
)
def test_bad_wiring_is_named(values, cause):
    with pytest.raises(InputError, match=cause):
        JointMap(ROBOT, JointSettings(**values))


def test_sensors_are_taken_to_the_body():
    settings = SensorSettings(
        marker_position=[0.1, 0, 0.05], marker_rpy=[0, 0, 0.5], imu_rpy=[0, 0, math.pi / 2]
    )
    position, rpy = Mounts(settings).body_pose((1.0, 2.1, 0.2), (0, 0, math.pi / 2 + 0.5))
    assert (*position, *rpy) == pytest.approx((1.0, 2.0, 0.15, 0, 0, math.pi / 2))
    mounts = Mounts(settings.changed(gyro_unit="deg/s", accelerometer_unit="g"))
    gyro, acceleration = mounts.imu((180.0, 0.0, 0.0), (0.1, 0.0, 1.0))
    assert (*gyro, *acceleration) == pytest.approx((0, math.pi, 0, 0, 0.981, 9.81))
    with pytest.raises(InputError, match="degrees"):
        Mounts(SensorSettings(imu_rpy=[180, 0, 0]))
