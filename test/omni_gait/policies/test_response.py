import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dog_model.errors import InputError
from dog_model.state import TICK, ZERO, BodyVelocity, RobotState
from omni_gait.policies.features import feature_matrix
from omni_gait.policies.policy import Policy
from omni_gait.policies.response import ResponseRecord

LIMITS = (0.5, 0.4, 2.0)
PERIOD = 0.2


def wandering(times):
    return 0.8 * np.sin(np.outer(times, (0.9, 1.37, 0.61))) * LIMITS


def record(seconds, gain=1.0, lag=0.0, turn=0.0):
    """Of a swaying body that makes `gain` of the command, and turns as it goes sideways."""
    times, found = np.arange(0, seconds, TICK), ResponseRecord()
    made = gain * wandering(times - lag) + 0.1 * np.sin(2 * np.pi * times / PERIOD)[:, None]
    for command, (x, y, yaw) in zip(wandering(times), made, strict=True):
        state = RobotState(0, ZERO, ZERO, (x, y, 0), (0, 0, yaw + turn * y), ZERO, (), (), ())
        found.add(BodyVelocity(*command), state)
    return found


@settings(max_examples=5)
@given(gain=st.floats(0.85, 1.2), lag=st.floats(0.02, 0.12), turn=st.floats(-0.4, 0.4))
def test_it_finds_the_slip_and_the_lag(gain, lag, turn):
    response = record(50, gain, lag, turn).fit("default", LIMITS, PERIOD)
    wanted = np.array([0.2, 0.25, 0.0])
    x, y, yaw = gain * (wanted + response.slip @ feature_matrix("default", [wanted])[0])
    assert (x, y, yaw + turn * y) == pytest.approx(wanted, abs=0.02)
    assert response.lag == pytest.approx(lag / gain, abs=0.01)


def test_a_short_record_gives_nothing():
    assert record(5).fit("default", LIMITS, PERIOD) is None


@pytest.mark.parametrize(
    "fields", [{"slip": np.zeros((2, 20))}, {"slip": np.full((3, 20), np.nan)}, {"lag": 70.0}]
)
def test_an_impossible_response_is_refused(fields):
    with pytest.raises(InputError, match=r"slip|lag"):
        Policy("default", np.zeros((2, 20)), **fields)
