import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dog_model.state import TICK, BodyVelocity, rotate
from omni_gait.balance.manoeuvres import proportional_policy
from omni_gait.kit import Kit
from omni_gait.paper.gait import box_locus
from robots import littledog
from walking import state_at

both_gaits = pytest.mark.parametrize("name", ["default", "paper"])
commands = st.builds(BodyVelocity, *[st.floats(-5, 5) | st.sampled_from([math.nan, math.inf])] * 3)


def run(gait, command, ticks):
    """The feet at each tick, (ticks, 4, 3)."""
    start = gait.status.time
    joints = [gait.step(state_at(start + (i + 1) * TICK), command) for i in range(ticks)]
    return np.array([gait.robot.feet(row) for row in joints])


@both_gaits
@settings(max_examples=15)
@given(sequence=st.lists(st.tuples(commands, st.integers(1, 60)), max_size=5))
def test_any_commands_move_the_feet_smoothly_and_end_in_the_stance(name, sequence):
    kit = Kit.of(littledog(), name)
    gait = kit.gait(proportional_policy(kit))
    feet = np.concatenate(
        [run(gait, c, n) for c, n in [(BodyVelocity(), 2), *sequence, (BodyVelocity(), 150)]]
    )
    assert gait.standing
    assert np.allclose(feet[[0, -1]], littledog().stance)
    if name == "default":
        assert np.abs(np.diff(feet, axis=0)).max() < 0.025


def test_stance_feet_move_with_the_ground():
    gait, command = Kit.of(littledog()).gait(), BodyVelocity(0.2, -0.1, 0.8)
    feet = run(gait, command, 150)[100:]
    down = np.isclose(feet[..., 2], feet[..., 2].min())
    for tick, leg in np.argwhere(down[:-1] & down[1:]):
        expected = rotate(*(feet[tick, leg, :2] - (0.2 * TICK, -0.1 * TICK)), -0.8 * TICK)
        assert feet[tick + 1, leg, :2] == pytest.approx(expected, abs=1e-4)
    assert (down[:, 0] == down[:, 3]).all()
    assert (down[:, 0] | down[:, 1]).all()


def test_a_command_past_the_limits_keeps_its_curve_and_ramps():
    gait = Kit.of(littledog()).gait()
    run(gait, BodyVelocity(4, 2, 8), 10)
    assert math.hypot(*gait.status.velocity[:2]) <= 10 * TICK * gait.settings.max_acceleration
    run(gait, BodyVelocity(4, 2, 8), 200)
    assert np.divide(gait.status.velocity, gait.status.velocity.y) == pytest.approx((2, 1, 4))
    assert math.hypot(*np.divide(gait.status.velocity, gait.limits)) == pytest.approx(1)


def test_settings_change_mid_stride_without_a_jump_or_an_overreach():
    gait = Kit.of(littledog()).gait()
    before = run(gait, BodyVelocity(0.3), 105)
    gait.settings = gait.settings.changed(period=1.2, duty=0.7, lift=0.04, rise=-0.02)
    feet = np.concatenate([before, run(gait, BodyVelocity(0.3), 400)])
    assert np.abs(np.diff(feet, axis=0)).max() < 0.02
    assert np.abs(feet - littledog().stance)[..., 0].max() < 0.1


def test_the_offset_moves_the_footholds_and_a_new_policy_blends_in():
    kit = Kit.of(littledog())
    gait = kit.gait()
    plain = run(gait, BodyVelocity(0.3), 300)[100:, :, 0].mean()
    gait.policy = policy = proportional_policy(kit, 0.4)
    run(gait, BodyVelocity(0.3), 1)
    full = policy.offset(BodyVelocity(0.3))[0]
    assert 0 < gait.status.offset[0] < 0.05 * full
    assert run(gait, BodyVelocity(0.3), 300)[100:, :, 0].mean() == pytest.approx(
        plain - full, abs=1e-3
    )


@both_gaits
def test_phase_follows_the_stamps(name):
    gait = Kit.of(littledog(), name).gait()
    run(gait, BodyVelocity(0.2), 30)
    phase = gait.status.phase
    for time in (gait.status.time, -5.0):
        gait.step(state_at(time), BodyVelocity(0.2))
        assert gait.status.phase == phase


def test_the_box_is_walked_at_constant_speed():
    corners = [box_locus(phase, 0.04, 0.02) for phase in (0, 0.125, 0.25, 0.375, 0.5, 0.75)]
    assert np.allclose(corners, [(-0.5, 0), (-0.5, 0.02), (0, 0.02), (0.5, 0.02), (0.5, 0), (0, 0)])
