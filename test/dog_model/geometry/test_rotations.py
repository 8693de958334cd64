import math

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from dog_model.geometry.rotations import (
    matrix_rpy,
    quaternion_rpy,
    rpy_matrix,
    rpy_quaternion,
    small_turn,
)


@given(st.floats(-3.1, 3.1), st.floats(-1.5, 1.5), st.floats(-3.1, 3.1))
def test_conversions_agree_with_scipy(roll, pitch, yaw):
    reference = Rotation.from_euler("xyz", (roll, pitch, yaw))
    assert np.allclose(rpy_matrix(roll, pitch, yaw), reference.as_matrix())
    assert Rotation.from_quat(rpy_quaternion(roll, pitch, yaw)).approx_equal(reference)
    assert np.allclose(quaternion_rpy(*3 * reference.as_quat()), (roll, pitch, yaw))


@given(*[st.floats(-7, 7)] * 3)
@example(0.3, math.pi / 2, 1.0)
def test_matrix_angles_hold_at_every_pitch(roll, pitch, yaw):
    matrix = rpy_matrix(roll, pitch, yaw)
    assert np.allclose(rpy_matrix(*matrix_rpy(matrix)), matrix)


@given(st.tuples(*[st.floats(-3, 3)] * 3), st.tuples(*[st.floats(-0.03, 0.03)] * 3))
def test_a_small_turn_is_found_in_the_bodys_frame(start, turn):
    before = Rotation.from_rotvec(start)
    after = before * Rotation.from_rotvec(turn)
    assert np.allclose(small_turn(before.as_quat(), -after.as_quat()), turn, atol=1e-5)
