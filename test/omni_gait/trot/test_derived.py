import pytest
from hypothesis import given
from hypothesis import strategies as st

from omni_gait.kit import Kit
from omni_gait.trot.speed_limits import SpeedLimits
from robots import A1, with_servos


@given(velocity=st.floats(0.4, 200))
def test_the_follower_never_asks_for_more_than_the_legs_give(tmp_path_factory, velocity):
    kit = Kit.of(with_servos(tmp_path_factory.getbasetemp(), A1, velocity=velocity))
    trot, follower, _ = kit.settings
    limits = SpeedLimits.of(kit.robot, trot)
    assert follower.speed < limits.forward and follower.turn_rate < limits.turn
    assert follower.speed * follower.side_share < limits.sideways
    assert trot.max_acceleration > 2 * follower.acceleration
    assert trot.period / 0.02 == pytest.approx(round(trot.period / 0.02))
