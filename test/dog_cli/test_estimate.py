import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from dog_cli.estimate import Estimate


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.integers(-1000, 1000), min_size=2, max_size=30, unique=True))
def test_the_interval_is_students(values):
    found = Estimate.of([*values, math.nan])
    interval = stats.ttest_1samp(values, 0).confidence_interval(0.95)
    assert (found.mean - found.margin, found.mean + found.margin) == pytest.approx(interval)
    assert found.count == len(values)


def test_it_shows_only_what_is_known():
    samples = [[], [1.234], [0.021, 0.0212, 0.0214], [0, 0], [1, math.inf]]
    texts = ["-", "1.23", "0.0212 ± 0.0005", "0.00 ± 0.00", "inf"]
    assert [str(Estimate.of(values)) for values in samples] == texts
