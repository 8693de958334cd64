import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dog_model.geometry.rotations import rpy_matrix
from gait_library.search.posture import Pose, frame_of, supported, to_body, to_map
from planning import support_margin
from robots import littledog


def numbers(count, bound):
    return st.tuples(*count * [st.floats(-bound, bound)])


@given(numbers(6, 3.0), numbers(3, 1.0))
def test_frames_agree_with_the_rotation_matrix(pose, point):
    placed = to_map(frame_of(Pose(*pose)), *point)
    assert placed == pytest.approx(rpy_matrix(*pose[3:]) @ point + pose[:3])
    assert to_body(frame_of(Pose(*pose)), *placed) == pytest.approx(point, abs=1e-9)


@given(numbers(8, 0.025), st.integers(0, 3), st.floats(0.005, 0.2))
def test_the_support_point_has_the_margin_that_is_stated(shifts, leg, wanted):
    feet = np.zeros((4, 4))
    feet[:, :2] = np.array(littledog().stance)[:, :2] + np.reshape(shifts, (4, 2))
    x, y, margin = supported(feet, leg, 0.0, 0.0, wanted)
    assert margin == pytest.approx(support_margin(np.delete(feet, leg, 0), (x, y)), abs=1e-9)
    assert margin > min(0.9 * wanted, 0.015)
