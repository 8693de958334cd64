import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dog_model.servos.stage import holding_command
from dog_model.state import TICK, BodyVelocity
from omni_gait.kit import Kit
from omni_gait.paper.gait import box_locus
from robots import littledog
from walking import state_at

both_gaits = pytest.mark.parametrize("name", ["default", "paper"])
commands = st.builds(BodyVelocity, *[st.floats(-5, 5) | st.sampled_from([math.nan, math.inf])] * 3)


def run(gait, command, ticks):
    """The commands to a robot that does just as it is told, (ticks, 12)."""
    outputs = []
    for _ in range(ticks):
        state = state_at(gait.status.time + TICK, velocity=(*gait.status.velocity[:2], 0.0))
        state.gyro, state.joints = (0, 0, gait.status.velocity.yaw), gait.robot.standing_joints
        outputs.append(gait.step(state, command))
    return np.array(outputs)


@both_gaits
@pytest.mark.parametrize("actuator", ["littledog", "sts3215"])
@settings(max_examples=10)
@given(sequence=st.lists(st.tuples(commands, st.integers(1, 60)), max_size=5))
def test_any_commands_end_in_the_stance(name, actuator, sequence):
    robot = littledog().with_actuator(actuator)
    kit = Kit.of(robot, name)
    gait = kit.gait(kit.proportional_policy())
    outputs = np.concatenate(
        [run(gait, c, n) for c, n in [(BodyVelocity(), 2), *sequence, (BodyVelocity(), 250)]]
    )
    assert gait.standing and np.isfinite(outputs).all()
    assert np.allclose(outputs[[0, -1]], holding_command(robot, robot.standing_joints), atol=2e-3)


def test_a_command_past_the_limits_keeps_its_curve_ramps_and_says_so():
    gait = Kit.of(littledog()).gait()
    run(gait, BodyVelocity(0.1), 5)
    assert not gait.status.capped
    run(gait, BodyVelocity(4, 2, 8), 5)
    assert math.hypot(*gait.status.velocity[:2]) <= 11 * TICK * gait.settings.max_acceleration
    run(gait, BodyVelocity(4, 2, 8), 200)
    assert np.divide(gait.status.velocity, gait.status.velocity.y) == pytest.approx((2, 1, 4))
    assert gait.limits.nimble.use(gait.status.velocity) == pytest.approx(1) and gait.status.capped


def test_period_and_duty_follow_the_speed():
    kit = Kit.of(littledog().with_actuator("sts3215"))
    trot, gait = kit.gait_settings, kit.gait()
    for speed, period, duty in (
        (1e-6, trot.period, trot.duty),
        (
            trot.fast_speed / 2,
            (trot.period + trot.fast_period) / 2,
            (trot.duty + trot.fast_duty) / 2,
        ),
    ):
        run(gait, BodyVelocity(speed), 150)
        phase = gait.status.phase
        run(gait, BodyVelocity(speed), 1)
        assert TICK / ((gait.status.phase - phase) % 1) == pytest.approx(period, rel=0.01)
        assert gait.status.swing == pytest.approx(1 - duty, abs=0.002)


def test_the_offset_moves_the_footholds_and_a_new_policy_blends_in():
    def mean_foot_x(ticks):
        return np.mean(
            [littledog().feet(q) for q in run(gait, BodyVelocity(0.3), ticks)[100:]], (0, 1)
        )[0]

    kit = Kit.of(littledog())
    gait = kit.gait()
    plain = mean_foot_x(500)
    gait.policy = policy = kit.proportional_policy()
    run(gait, BodyVelocity(0.3), 1)
    full = policy.offset(BodyVelocity(0.3))[0]
    assert 0 < gait.status.offset[0] < 0.05 * full
    assert mean_foot_x(500) == pytest.approx(plain - full, abs=0.2 * full)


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
