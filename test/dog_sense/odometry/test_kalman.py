import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from dog_sense.odometry.kalman import SIZE, couple, new_filter, observe, rotated

quick = settings(max_examples=20, deadline=None, derandomize=True)


def random_covariance(random):
    root = random.normal(size=(SIZE, SIZE))
    return root @ root.T


@quick
@given(st.integers(0, 1000))
def test_measurements_one_by_one_give_the_textbook_update(seed):
    random, kalman = np.random.default_rng(seed), new_filter()
    kalman["covariance"] = before = random_covariance(random)
    rows, residuals = random.normal(size=(3, SIZE)), random.normal(size=3)
    for row, residual in zip(rows, residuals, strict=True):
        kalman["row"] = row
        observe(kalman, residual, 0.5)
    gain = before @ rows.T @ np.linalg.inv(rows @ before @ rows.T + 0.5 * np.eye(3))
    assert np.allclose(kalman["error"], gain @ residuals)
    assert np.allclose(kalman["covariance"], before - gain @ rows @ before)


@quick
@given(st.integers(0, SIZE - 1), st.integers(1, SIZE - 1), st.floats(-3, 3))
def test_coupling_is_the_transition_matrix_on_both_sides(target, gap, factor):
    covariance, transition = random_covariance(np.random.default_rng(0)), np.eye(SIZE)
    transition[target, (target + gap) % SIZE] = factor
    expected = transition @ covariance @ transition.T
    couple(covariance, target, (target + gap) % SIZE, factor)
    assert np.allclose(covariance, expected)


@quick
@given(st.tuples(*[st.floats(-3, 3)] * 3))
def test_a_rotation_vector_turns_as_scipy_has_it(turn):
    assert np.allclose(rotated((1.0, 2.0, 3.0), turn), Rotation.from_rotvec(turn).apply([1, 2, 3]))
