import pytest

from dog_model.allowance import GUARD_HORIZON
from dog_model.state import STILL, BodyVelocity
from omni_gait.ground_lease import GroundLease

FAST = BodyVelocity(3.0, 0.0, 1.5)


def heard(objection=""):
    lease = GroundLease(size=1.0)
    lease.hear(10.0, objection)
    return lease


def test_without_a_terrain_anything_goes():
    assert GroundLease(1.0).allowed(FAST, 0.0, terrain=False, braking=0.1) == FAST


@pytest.mark.parametrize("braking", [0.3, 2.0])
def test_it_allows_only_a_speed_that_can_be_shed_on_the_checked_ground(braking):
    speed, _, turn = heard().allowed(FAST, 10.1, True, braking)
    assert 0.2 * speed + speed**2 / (2 * braking) == pytest.approx(GUARD_HORIZON * speed)
    assert turn == pytest.approx(speed / 2)


def test_a_short_silence_pauses_the_trot_and_a_long_one_ends_it():
    lease = heard()
    assert lease.allowed(FAST, 10.3, False, 99.0) == STILL and not lease.veto
    lease.hear(10.4, "")
    assert lease.allowed(FAST, 10.4, False, 99.0) == FAST
    assert [lease.allowed(FAST, time, False, 99.0) for time in (10.7, 12.8)] == [STILL] * 2
    assert "is crawl_gait running" in lease.veto


def test_after_an_objection_only_a_new_request_moves_it():
    lease = heard("a drop")
    assert lease.allowed(FAST, 10.0, True, 99.0) == STILL
    lease.hear(10.1, "")
    answers = [lease.allowed(asked, 10.1, True, 99.0) for asked in (FAST, STILL, FAST)]
    assert answers == [STILL, STILL, FAST]
