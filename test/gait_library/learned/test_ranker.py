import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import log_softmax

from gait_library.learned.features import FEATURES
from gait_library.learned.ranker import SIZE, Ranker, loss_gradient


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_the_gradient_is_that_of_the_cross_entropy(seed):
    random = np.random.default_rng(seed)
    parameters, change = random.normal(0, 0.15, (2, SIZE))
    features, counts = random.normal(size=(6, 5, FEATURES)), random.integers(1, 6, 6)
    chosen = random.integers(counts)

    def loss(parameters):
        scores = (Ranker(parameters).scores(f[:n]) for f, n in zip(features, counts, strict=True))
        return -np.mean([log_softmax(each)[i] for each, i in zip(scores, chosen, strict=True)])

    slope = (loss(parameters + 1e-7 * change) - loss(parameters - 1e-7 * change)) / 2e-7
    found = loss_gradient(parameters, features, counts, chosen) @ change
    assert found == pytest.approx(slope, rel=1e-4, abs=1e-6)
