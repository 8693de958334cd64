from contextlib import closing

import numpy as np
import pytest

from dog_model.path import PlanarPath
from dog_model.robot import load_robot
from dog_model.shapes import CIRCLES, SHAPES
from dog_model.state import BodyVelocity
from dog_stack.headless import follow
from dog_stack.plants import simulate
from dog_stack.stress import worst_tilt
from omni_gait.kit import Kit
from omni_gait.shipped import choose_policy
from omni_gait.walker import Walker
from robots import BUNDLED, disguise, edited, littledog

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


def test_it_does_not_veer_without_a_follower():
    kit = Kit.of(littledog())
    with closing(simulate(kit.robot, "pybullet", 3001)) as plant:
        walker = Walker(plant, kit, choose_policy(kit))
        walker.gait.steered = False
        for _ in range(500):
            walker.tick(BodyVelocity(y=-2.0))
        assert abs(plant.truth().rpy[2]) < 0.12


def test_random_commands_past_the_limits_do_not_topple_it():
    kit = Kit.of(littledog())
    assert worst_tilt(kit, choose_policy(kit), "pybullet", SEED, 30) < 0.4


@pytest.mark.parametrize(
    "name", ["a1/a1.urdf", "laikago/laikago_toes_zup.urdf", "quadruped/spirit40.urdf"]
)
def test_other_robots_trot_straight_from_their_urdf(name):
    result = run(CIRCLES["circle-spin"](1.0), load_robot(BUNDLED / name))
    assert result.metrics.distance_rmse < 0.03


def test_littledog_in_other_frames_trots_as_well(tmp_path):
    robot = load_robot(edited(tmp_path, lambda root: disguise(root, 1)))
    assert run(CIRCLES["circle-spin"](), robot, "mujoco").metrics.distance_rmse < 0.006
