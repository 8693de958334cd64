from contextlib import closing

import numpy as np
import pytest

from dog_model.geometry.shapes import CIRCLES, SHAPES
from dog_model.path import PlanarPath
from dog_model.robot import LITTLEDOG, load_robot
from dog_model.state import BodyVelocity
from dog_sim_bridge.simulation.world import World
from dog_stack.controller import Controller
from dog_stack.headless import follow
from dog_stack.plants import simulate
from dog_stack.setup.stress import worst_tilt
from omni_gait.kit import Kit
from omni_gait.shipped import choose_policy
from robots import A1, BUNDLED, disguise, edited, littledog, pitch_first_dog, rerooted, with_servos

SEED = 5000


def run(path, robot=None, engine="pybullet", gait="default", values=None):
    kit = Kit.of(robot or littledog(), gait, values)
    result = follow(path, kit, choose_policy(kit), engine, SEED)
    assert result.failure is None
    return result


@pytest.mark.parametrize("name", SHAPES)
def test_littledog_follows_every_built_in_path(name):
    metrics = run(SHAPES[name](), engine="pybullet" if name in CIRCLES else "mujoco").metrics
    assert metrics.distance_rmse < 0.006
    assert metrics.angle_rmse < 0.04
    assert name not in CIRCLES or metrics.lap_time < 9


def test_the_papers_gait_laps_a_circle():
    assert run(CIRCLES["circle-spin"](), engine="mujoco", gait="paper").metrics.distance_rmse < 0.02


def test_the_same_seed_gives_the_same_run_and_it_ends_standing():
    first, second = (run(PlanarPath.through([(0, 0), (0.3, 0.1)])).trace for _ in range(2))
    assert np.array_equal(first[first.columns], second[second.columns])
    assert np.ptp(first["x", "y"][-5:], axis=0).max() < 0.002


def test_a_speed_past_the_robots_is_scaled_down():
    result = run(CIRCLES["circle-spin"](), values={"path_follower": {"speed": 4.0}})
    assert result.metrics.distance_rmse < 0.01


def test_it_does_not_drift_sideways_without_a_follower():
    kit = Kit.of(littledog())
    with closing(simulate(kit.robot, "pybullet", 3001)) as plant:
        controller = Controller.of(kit, choose_policy(kit))
        controller.drive(BodyVelocity(y=-2.0))
        for _ in range(500):
            plant.write(controller.step(plant.read()))
        assert abs(plant.truth().rpy[2]) < 0.12


def test_random_commands_past_the_limits_do_not_topple_it():
    kit = Kit.of(littledog())
    assert worst_tilt(kit, choose_policy(kit), "pybullet", SEED, 30) < 0.4


@pytest.mark.parametrize(
    "name", ["a1/a1.urdf", "laikago/laikago_toes.urdf", "quadruped/spirit40.urdf"]
)
def test_other_robots_trot_straight_from_their_urdf(name):
    result = run(CIRCLES["circle-spin"](1.0), load_robot(BUNDLED / name))
    assert result.metrics.distance_rmse < 0.03


def test_littledog_in_other_frames_trots_as_well(tmp_path):
    robot = load_robot(edited(tmp_path, lambda root: disguise(root, 1)))
    assert run(CIRCLES["circle-spin"](), robot, "mujoco").metrics.distance_rmse < 0.006


@pytest.mark.parametrize("velocity", [1.0, 2.5, 5.0])
def test_slow_servos_get_a_gait_that_they_can_keep_up_with(tmp_path, velocity):
    robot = with_servos(tmp_path, A1, velocity=velocity)
    assert run(CIRCLES["circle-spin"](0.25), robot, "mujoco").metrics.distance_rmse < 0.01


def test_placeholder_inertias_and_efforts_do_not_spoil_the_simulation(tmp_path):
    def placeholders(root):
        for inertia in root.iter("inertia"):
            inertia.attrib.update(ixx="100", iyy="100", izz="100")

    robot = with_servos(tmp_path, edited(tmp_path, placeholders), effort=1000)
    assert run(CIRCLES["circle-spin"](), robot, "mujoco").metrics.distance_rmse < 0.02


def test_a_root_on_the_floor_and_off_centre_trots_as_well(tmp_path):
    robot = rerooted(tmp_path, LITTLEDOG, xyz=(0.05, 0.0, 0.15))
    assert run(CIRCLES["circle-spin"](), robot, "mujoco").metrics.distance_rmse < 0.01


def test_it_learns_by_how_much_one_pair_of_legs_is_too_short():
    kit, seed = Kit.of(load_robot(A1, "littledog")), 1003
    robot, trot = kit.robot, kit.gait_settings
    feet = np.add(robot.stance, [(0, side * trot.spread, -trot.rise) for side in (1, -1, 1, -1)])
    true_feet = robot.feet(robot.inverse(feet)[0] + World.draw(robot, seed).joint_bias)
    short = (true_feet - feet)[:, 2] @ (1, -1, -1, 1) / 4
    with closing(simulate(robot, "pybullet", seed)) as plant:
        controller = Controller.of(kit, choose_policy(kit))
        controller.drive(BodyVelocity(0.1))
        for _ in range(400):
            plant.write(controller.step(plant.read()))
        assert short > 0.005 and controller.gait.status.warp == pytest.approx(short, abs=0.003)


@pytest.mark.parametrize("actuator", ["sts3215", "pwm"])
def test_littledogs_body_trots_on_hobby_servos(actuator):
    result = run(CIRCLES["circle-spin"](), littledog().with_actuator(actuator))
    assert result.metrics.distance_rmse < 0.015 and result.metrics.lap_time < 17


def test_legs_that_pitch_first_trot():
    assert (
        run(CIRCLES["circle-spin"](), pitch_first_dog(0.01), "mujoco").metrics.distance_rmse < 0.02
    )
