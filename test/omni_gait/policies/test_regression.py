import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from omni_gait.policies.features import feature_matrix
from omni_gait.policies.regression import (
    alternating,
    coefficient_pca,
    least_squares,
    output_pca,
    reduced_rank,
    ridge,
)

seeds, ranks = st.integers(0, 10**6), st.integers(1, 3)


def problem(seed):
    random = np.random.default_rng(seed)
    return random.normal(size=(20, 5)) * [1, 1, 3, 0.2, 0.05], random.normal(size=(20, 7))


def error(x, y, a):
    return np.sum((y - x @ a @ least_squares(x @ a, y)) ** 2)


@given(seeds, ranks)
def test_the_closed_form_is_the_papers_equation(seed, rank):
    x, y = problem(seed)
    full = np.linalg.inv(x.T @ x) @ x.T @ y
    v = np.linalg.eigh(y.T @ x @ full)[1][:, -rank:]
    a = reduced_rank(x, y, rank)
    assert np.allclose(a @ least_squares(x @ a, y), full @ v @ v.T)


@settings(max_examples=5)
@given(seeds, ranks)
def test_no_numerical_search_or_pca_does_better(seed, rank):
    x, y = problem(seed)
    best = error(x, y, reduced_rank(x, y, rank))
    starts = [problem(seed + more)[0][:rank].ravel() for more in (1, 2, 3)]
    found = min(minimize(lambda a: error(x, y, a.reshape(5, rank)), start).fun for start in starts)
    assert best - 1e-9 <= found <= 1.01 * best
    assert best <= min(error(x, y, pca(x, y, rank)) for pca in (coefficient_pca, output_pca)) + 1e-9


@settings(max_examples=15)
@given(seeds, ranks)
def test_alternating_agrees_where_the_worlds_share_their_manoeuvres(seed, rank):
    x, y = problem(seed)
    a = alternating([x] * 7, list(y.T), rank)
    assert error(x, y, a) == pytest.approx(error(x, y, reduced_rank(x, y, rank)), rel=1e-5)


def test_alternating_recovers_a_basis_from_different_manoeuvres():
    random = np.random.default_rng(0)
    truth, xs = random.normal(size=(8, 2)), random.normal(size=(30, 6, 8))
    a = alternating(list(xs), [x @ truth @ random.normal(size=2) for x in xs], 2)
    assert np.allclose(a @ least_squares(a, truth), truth, atol=1e-4)


@given(seeds, st.floats(0.01, 10))
def test_ridge_solves_its_normal_equations(seed, penalty):
    x, y = problem(seed)
    assert np.allclose(
        ridge(x, y, penalty), np.linalg.solve(x.T @ x + penalty * np.eye(5), x.T @ y)
    )


def test_the_49_nearly_dependent_fourier_features_still_fit():
    direction, skew = np.random.default_rng(0).uniform([0, -1], [2 * np.pi, 1], (100, 2)).T
    x = feature_matrix("paper", np.column_stack([np.cos(direction), np.sin(direction), skew]))
    y = np.sin(2 * direction) * np.cos(3 * skew)
    assert x.shape == (100, 49)
    assert np.allclose(x @ least_squares(x, y), y)
