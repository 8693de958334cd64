import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dog_model.state import TICK
from dog_sim_bridge.hardware.imu_stream import ImuStream


def put(stream, value, stamp, now):
    stream.put(((value, 0.0, 0.0), (0.0, 0.0, value)), stamp, now)


def test_samples_in_step_with_the_ticks_pass_as_they_are():
    stream = ImuStream()
    for tick, value in enumerate([1.0, -3.0, 20.0, 0.0], 1):
        put(stream, value, tick * TICK, tick * TICK)
        assert stream.mean(TICK)[1][2] == pytest.approx(value)


@given(st.sampled_from([1, 2, 5]), st.integers(0, 999), st.sampled_from([0.0, 0.012, 0.03]))
def test_a_footfall_counts_once_at_any_rate_and_in_any_order(per_tick, seed, jitter):
    random, period = np.random.default_rng(seed), TICK / per_tick
    stamps = 5 + period * np.arange(1, 60 * per_tick)
    values = np.where(abs(stamps - 5.3) < period / 2, 1 / period, 0.0)
    arrivals = stamps + random.uniform(0, jitter, len(stamps))
    stream, integral = ImuStream(), 0.0
    put(stream, 0.0, 5.0, 5.0)
    for now in 5.0001 + TICK * np.arange(60):
        for sample in sorted(
            np.flatnonzero((now - TICK < arrivals) & (arrivals <= now)), key=arrivals.item
        ):
            put(stream, values[sample], stamps[sample], now)
        integral += TICK * stream.mean(TICK)[0][0]
    assert integral == pytest.approx(1.0, abs=0.05)


def test_a_clock_that_leaps_leaves_no_debt():
    stream = ImuStream()
    for stamp in (100.0, 100.01, 7.0, 7.01, 300.0):
        put(stream, 9.8, stamp, 0.0)
        assert stream.mean(TICK)[1][2] == pytest.approx(9.8)
