import math
from contextlib import closing

import numpy as np
import pytest

from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.robot import load_robot
from dog_model.state import Pose2D
from dog_sense.velocity import VelocityFilter
from dog_sim_bridge.estimation import ContactSwitch
from dog_sim_bridge.simulation.simulator import Simulator
from dog_sim_bridge.simulation.world import World
from robots import disguise, edited, littledog

both_engines = pytest.mark.parametrize("engine", ("pybullet", "mujoco"))


def hold(plant, joints, ticks):
    states = []
    for _ in range(ticks):
        plant.write(joints)
        states.append(plant.read())
    return states


@both_engines
def test_it_stands_on_its_feet_wherever_it_starts(engine, tmp_path):
    robot = load_robot(edited(tmp_path, lambda root: disguise(root, 0)))
    with closing(Simulator(robot, engine, 0, Pose2D(5e5, -4e6, 2.0))) as plant:
        state = hold(plant, robot.standing_joints, 200)[-1]
    assert state.position == pytest.approx((5e5, -4e6, 0.1503), abs=0.002, rel=0)
    assert state.rpy == pytest.approx((0, 0, 2.0), abs=0.01)
    assert sum(state.foot_forces) == pytest.approx(robot.weight, rel=0.02)
    assert state.acceleration == pytest.approx((0, 0, 9.81), abs=0.1)


@both_engines
def test_servos_have_their_time_constant_and_speed_limit(engine):
    def travel(joint, step, ticks):
        with closing(Simulator(littledog(), engine)) as plant:
            joints, before = list(littledog().standing_joints), plant.read().joints[joint]
            joints[joint] += step
            return [state.joints[joint] - before for state in hold(plant, joints, ticks)]

    assert travel(2, -0.05, 3)[-1] / -0.05 == pytest.approx(1 - math.exp(-2), abs=0.1)
    assert np.diff(travel(1, 1.0, 8))[-1] / 0.01 == pytest.approx(8, rel=0.03)


@both_engines
def test_servos_give_way_past_their_torque(engine):
    with closing(Simulator(littledog(), engine)) as plant:
        plant.add_payload(2.0, (0, 0, 0))
        state = hold(plant, littledog().standing_joints, 30)[-1]
        assert sum(state.foot_forces) == pytest.approx(littledog().weight + 2 * 9.81, rel=0.05)
        plant.add_payload(14.0, (0, 0, 0))
        hold(plant, littledog().standing_joints, 80)
        assert plant.truth().position[2] < 0.1


@both_engines
def test_a_seed_gives_one_run_with_late_noisy_sensors(engine):
    def run(seed):
        with closing(Simulator(littledog(), engine, seed)) as plant:
            return hold(plant, littledog().standing_joints, 100), plant.truth()

    states, truth = run(1000)
    assert states == run(1000)[0] != run(1001)[0]
    assert states[-1].time == pytest.approx(truth.time - 0.01)
    assert np.std([state.position[0] for state in states]) == pytest.approx(0.0005, rel=0.3)
    bias = World.draw(littledog(), 1000).joint_bias
    assert np.subtract(truth.joints, states[-1].joints) == pytest.approx(bias, abs=0.004)


def test_worlds_have_the_stated_spread():
    worlds = [World.draw(littledog(), seed) for seed in range(1000, 1300)]
    assert np.std([world.joint_bias for world in worlds]) == pytest.approx(0.03, rel=0.05)
    assert np.std([world.body.center[:2] for world in worlds]) == pytest.approx(0.004, rel=0.1)
    assert np.std([world.body.mass for world in worlds]) == pytest.approx(0.144, rel=0.15)
    assert not World.draw(littledog(), 0).joint_bias.any()


@both_engines
def test_it_starts_along_a_slope_and_not_off_the_map(engine):
    x, y = np.meshgrid(np.linspace(4, 6, 101), np.linspace(1, 2, 41))
    slope = HeightMap(0.1 * x + 0.2 * y, (4, 1), (0.02, 0.025))
    with closing(Simulator(littledog(), engine, 0, Pose2D(5.2, 1.4), slope)) as plant:
        assert plant.truth().position == pytest.approx((5.2, 1.4, 0.95), abs=0.008)
        assert plant.truth().rpy == pytest.approx((0.2, -0.1, 0), abs=0.02)
    with pytest.raises(InputError, match="no ground under a foot"):
        Simulator(littledog(), engine, 0, Pose2D(4.05, 1.4), slope)


def test_contacts_have_hysteresis_and_velocity_follows_a_ramp():
    switch, velocity = ContactSwitch(2, 1), VelocityFilter()
    assert [switch.update([f] * 4)[0] for f in (1.5, 2.5, 1.5, 0.5)] == [False, True, True, False]
    estimates = [velocity.update(t, (0.3 * t, 0, 0)) for t in np.arange(30) * 0.01]
    assert estimates[-1] == pytest.approx((0.3, 0, 0), abs=1e-4)


@both_engines
@pytest.mark.parametrize(("rise", "slides"), [(0.7, False), (0.9, True)])
def test_friction_is_as_stated(engine, rise, slides):
    ramp = HeightMap(rise * np.tile(np.linspace(-1, 1, 41), (21, 1)), (-1, -0.5), (0.05, 0.05))
    with closing(Simulator(littledog(), engine, 0, terrain=ramp)) as plant:
        crouch = littledog().inverse(
            [(1.2 * x - 0.03, y, -0.09) for x, y, _ in littledog().stance]
        )[0]
        states = hold(plant, crouch, 100)
    assert (states[-1].position[0] - states[-20].position[0] < -0.03) == slides
