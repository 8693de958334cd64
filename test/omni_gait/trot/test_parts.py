import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dog_model.state import STILL, BodyVelocity
from omni_gait.kit import Kit
from omni_gait.trot.foot import TrotFoot, TrotFootState
from omni_gait.trot.forces import StanceForces
from omni_gait.trot.ground import GroundPlane
from omni_gait.trot.schedule import Schedule
from robots import a1

ROBOT = a1()
KIT = Kit.of(ROBOT)
SETTINGS = KIT.gait_settings
CENTER = ROBOT.center_of_mass(ROBOT.standing_joints)
HEIGHT = CENTER[2] - ROBOT.stance[0][2]


def triples(most):
    return st.tuples(*[st.floats(-most, most)] * 3)


def wrench_of(forces):
    return np.sum(forces, axis=0), np.cross(ROBOT.stance - CENTER, forces).sum(axis=0)


@given(triples(10), triples(1))
def test_four_feet_give_the_wrench(push, moment):
    force = np.add(push, (0, 0, ROBOT.weight))
    given = wrench_of(
        StanceForces(ROBOT).share_out(force, moment, ROBOT.stance, [1] * 4, HEIGHT, 0)
    )
    assert given[0] == pytest.approx(force) and given[1] == pytest.approx(moment, abs=0.1)


@given(triples(5), triples(0.5))
def test_two_feet_give_the_moment_by_pushing_sideways(push, moment):
    force, loads = np.add(push, (0, 0, ROBOT.weight)), [1, 0, 0, 1]
    forces = StanceForces(ROBOT).share_out(force, moment, ROBOT.stance, loads, HEIGHT, 1.0)
    assert not np.any(forces[1:3]) and wrench_of(forces)[1] == pytest.approx(moment, abs=0.01)


@given(triples(500), triples(100), st.tuples(*[st.floats(0, 1)] * 4))
def test_no_foot_pulls_or_leaves_its_friction_cone(push, moment, loads):
    force = (*push[:2], 1 + abs(push[2]))
    for x, y, z in StanceForces(ROBOT).share_out(force, moment, ROBOT.stance, loads, HEIGHT, 1.0):
        assert np.hypot(x, y) <= 0.6 * z + 1e-9


@given(st.floats(0.36, 0.5), st.floats(0.02, 0.2))
def test_the_schedule_knows_for_how_long_the_feet_carry_the_body(duty, ramp):
    schedule = Schedule(SETTINGS.changed(duty=duty, load_ramp=ramp, load_overlap=0.3))
    loads = [schedule.load(phase) for phase in np.arange(1000) / 1000]
    assert 2 * np.mean(loads) == pytest.approx(schedule.support, abs=0.005)


@given(st.floats(-0.4, 0.4), st.floats(-0.4, 0.4))
def test_the_diagonals_give_the_slope(slope_x, slope_y):
    ground, feet = (
        GroundPlane(ROBOT),
        [(x, y, z + slope_x * x + slope_y * y) for x, y, z in ROBOT.stance],
    )
    for front in (0, 1) * 60:
        ground.feel_stance(feet[front], feet[3 - front], 0.0, SETTINGS)
    assert ground._estimate == pytest.approx((slope_x, slope_y), abs=1e-3)


def test_a_swing_reaches_its_foothold_unless_the_ground_comes_early():
    early, usual = TrotFoot((0, 0, 0)), TrotFoot((0, 0, 0))
    for foot, ticks in ((early, 7), (usual, 10)):
        foot.lift_off(homing=False)
        for tick in range(ticks):
            foot.swing((tick + 1) / 10, (0.1, 0.02, 0.0), 0.05, 0.0, SETTINGS)
    early.land(0.04, SETTINGS)
    assert (usual.x, usual.y, usual.lift, usual.step) == (0.1, 0.02, 0, TrotFootState.STANCE)
    assert (early.bump, early.lift, early.step) == (
        0.04,
        0,
        TrotFootState.STANCE,
    ) and early.x < 0.09


@given(triples(20))
def test_only_a_run_straight_ahead_passes_the_ellipsoid(command):
    envelope = KIT.envelope
    x, y, yaw = allowed = envelope.scaled(BodyVelocity(*command))
    assert np.cross(allowed, command) == pytest.approx(STILL, abs=1e-9) and x <= envelope.top_speed
    if envelope.nimble.use(allowed) > 1 + 1e-9:
        assert envelope.nimble.use((0, y, yaw)) <= 1 + 1e-9 - x / envelope.top_speed and x > 0
