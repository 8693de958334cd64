import math
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba.core.event import install_recorder

from dog_cli.bench.sensing.drift import drift
from dog_model.errors import InputError
from dog_model.geometry.shapes import SHAPES
from dog_model.state import GRAVITY, TICK, UNKNOWN, BodyVelocity, Fix, RobotState
from dog_sense.estimator import Estimator
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from dog_stack.headless import follow
from dog_stack.setup.blind import Obstacle
from omni_gait.kit import Kit
from omni_gait.shipped import choose_policy
from sensed import errors, replay, robot, walk

KINDS = [("littledog", "onboard"), ("sts3215", "encoders"), ("pwm", "imu")]


def standing(tick, gyro=(0.0, 0.0, 0.0), joints=None, force=7.0):
    joints, feet = joints or robot().standing_joints, ([force > 0] * 4, [force] * 4)
    return RobotState(tick * TICK, *[UNKNOWN] * 3, gyro, (0.0, 0.0, GRAVITY), joints, *feet)


@pytest.mark.parametrize(("kind", "most"), list(zip(KINDS, (0.02, 0.04, 0.1), strict=True)))
def test_it_steers_by_its_estimate_which_drifts_little_and_knows_how_much(kind, most):
    found = drift(Kit.of(robot(*kind)), SHAPES["circle-fixed"](0.4), "pybullet", 2001)
    assert found.share < most and found.position_covered > 0.75


@pytest.mark.parametrize("seed", [2101, 2106])
def test_a_robot_without_encoders_laps_by_a_localiser_and_no_servo_is_blamed(seed):
    kit = Kit.of(robot("pwm", "imu", localiser=True))
    run = follow(SHAPES["circle-spin"](), kit, choose_policy(kit), seed=seed)
    assert run.failure is None and run.metrics.distance_rmse < 0.02


@pytest.mark.parametrize("obstacle", [Obstacle("up", 12), Obstacle("step", 0.1)])
@pytest.mark.parametrize("kind", KINDS[:2])
def test_it_knows_its_height_tilt_and_speed_on_a_slope_and_a_step(kind, obstacle):
    samples = walk(kind[0], obstacle, seconds=2.5, seed=0)  # Biased joints would blur a step.
    states, truths = replay(robot(*kind), samples), [sample.truth for sample in samples]
    climb = truths[-1].position[2] - truths[0].position[2]
    miss = abs(states[-1].position[2] - states[0].position[2] - climb)
    assert miss < 0.015 and miss**2 < 9 * states[-1].covariances.pose[2, 2]
    assert truths[-1].position[0] > 0.4  # It is on the obstacle.
    assert states[-1].rpy[:2] == pytest.approx(truths[-1].rpy[:2], abs=0.025)
    speeds = np.gradient([truth.position for truth in truths], TICK, axis=0)
    assert np.median(abs(speeds - [state.velocity for state in states])) < 0.015


@pytest.mark.parametrize("kind", [*KINDS, ("pwm", "none")])
def test_what_its_sensors_lack_is_never_simulated_and_never_read(kind):
    model, samples = robot(*kind), walk(kind[0])[:150]
    with closing(Simulator(model, seed=1)) as plant:
        given = plant.read()
    unknown = {"position": True, "rpy": True, "velocity": True}
    unknown |= dict.fromkeys(("gyro", "acceleration"), not model.sensors.imu)
    unknown |= {"joints": not model.sensors.encoders, "foot_forces": not model.sensors.feet}
    assert {name: bool(np.isnan(getattr(given, name)).all()) for name in unknown} == unknown
    blanks = {name: getattr(given, name) for name in unknown if unknown[name]}
    blanks |= {} if model.sensors.feet else {"contacts": given.contacts}
    told, untold = Controller(model), Controller(model)
    for controller in (told, untold):
        controller.drive(BodyVelocity(0.2))
    for raw, _, _ in samples:
        assert told.step(raw) == untold.step(replace(raw, **blanks))


def test_with_no_sensor_at_all_it_trots_slowly_and_says_what_it_cannot_tell():
    model = robot("pwm", "none")
    controller = Controller(model)
    controller.drive(BodyVelocity(1.0))
    with closing(Simulator(model, seed=2001)) as plant:
        for _ in range(400):
            plant.write(controller.step(plant.read()))
        assert not plant.truth().fallen and 0.15 < plant.truth().position[0] < 0.7
    assert "has fallen" in model.sensors.notice
    with pytest.raises(InputError, match="no IMU"):
        controller.adapt()


def test_a_biased_gyro_does_not_turn_a_standing_robot():
    estimator = Estimator(robot())
    for tick in range(1000):
        state = estimator.step(standing(tick, gyro=(0.01, 0.0, 0.02)))
    assert state.rpy == pytest.approx((0, 0, 0), abs=0.015)
    assert state.gyro == pytest.approx((0, 0, 0), abs=0.002)
    assert state.position == pytest.approx((0, 0, robot().standing_height), abs=0.003)


def test_it_stays_where_it_is_once_no_foot_is_loaded():
    samples = walk()[:200]
    estimator = Estimator(robot())
    place = replay(robot(), samples, estimator=estimator)[-1].position
    for tick in range(201, 700):
        state = estimator.step(standing(tick, force=0.0))
    assert math.dist(state.position, place) < 0.1 and math.hypot(*state.velocity) < 0.01


def test_a_foot_that_skids_does_not_move_the_estimate():
    model, estimator = robot(), Estimator(robot())
    for tick in range(100):
        feet = [list(foot) for foot in model.stance]
        feet[0][0] += 0.003 * np.clip(tick - 50, 0, 10)
        state = estimator.step(standing(tick, joints=model.inverse(feet)[0]))
    assert math.hypot(*state.position[:2]) < 0.002  # The mean of the feet would give 7.5 mm.


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_is_compiled_once_it_runs(kind):
    samples, estimator = walk(kind[0]), Estimator(robot(*kind, localiser=True))
    resting = [samples[0]._replace(raw=standing(tick - 60)) for tick in range(60)]
    with install_recorder("numba:compiler_lock") as recorder:
        replay(None, resting + samples, lambda tick: Fix(tick * TICK, *[(0, 0, 0)] * 2), estimator)
    assert not recorder.buffer


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.sampled_from(KINDS),
    st.sampled_from(["time", "gyro", "acceleration", "joints", "foot_forces"]),
    st.floats() | st.floats(-50, 50),
)
def test_it_gets_over_any_one_bad_sample(kind, field, value):
    samples = walk(kind[0])[:200]
    raw = samples[50].raw
    bad = value if field == "time" else [value] * len(getattr(raw, field))
    samples[50] = samples[50]._replace(raw=replace(raw, **{field: bad}))
    last = replay(robot(*kind), samples)[-1]
    assert np.isfinite([*last.position, *last.rpy, *last.velocity]).all()
    assert np.linalg.eigvalsh(last.covariances.pose).min() > -1e-12
    if not math.isfinite(value):
        assert abs(errors([last], samples[-1:])).max() < 0.05


@pytest.mark.parametrize("kind", KINDS)
def test_it_finds_its_speed_again_after_a_knock_that_the_imu_got_wrong(kind):
    samples = walk(kind[0])[:]
    samples[100] = samples[100]._replace(
        raw=replace(samples[100].raw, acceleration=(150.0, 0.0, GRAVITY), gyro=(0.0, 15.0, 0.0))
    )
    sound, knocked = (replay(robot(*kind), each)[-1] for each in (walk(kind[0]), samples))
    assert knocked.velocity == pytest.approx(sound.velocity, abs=0.1)
    assert knocked.rpy[:2] == pytest.approx(sound.rpy[:2], abs=0.03)


@pytest.mark.parametrize("kind", KINDS)
def test_after_a_blackout_in_mid_stride_it_finds_the_robot_at_rest(kind):
    estimator, command = Estimator(robot(*kind)), walk(kind[0])[0].command
    before = replay(None, walk(kind[0])[:200], estimator=estimator)[-1]
    for tick in range(360, 500):
        state = estimator.step(standing(tick), command)
    assert math.hypot(*state.velocity) < 0.03 and math.dist(state.position, before.position) < 0.05
    assert state.covariances.pose[0, 0] > 0.03**2


def test_a_robot_that_is_set_upright_unseen_is_found_upright():
    estimator = Estimator(robot())
    assert estimator.step(replace(standing(0), acceleration=(0.0, 0.0, -GRAVITY))).toppled
    for tick in range(500, 600):
        state = estimator.step(standing(tick))
    assert state.rpy[:2] == pytest.approx((0, 0), abs=0.01) and math.hypot(*state.velocity) < 0.01


def test_bad_sensors_are_refused_by_name():
    with pytest.raises(InputError, match="choose mocap, onboard"):
        Controller(sensors="lidar")
    with pytest.raises(InputError, match="takes no localiser"):
        Controller(localiser=True)
