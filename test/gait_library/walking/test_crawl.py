from contextlib import closing

import numpy as np
import pytest

from dog_model.state import Pose2D
from dog_stack.plants import simulate
from gait_library.plan import Stance
from gait_library.settings import CrawlSettings
from gait_library.walking.crawl import Crawl, CrawlState
from gait_library.walking.motion import Motion
from planning import on_floor, shaped
from robots import littledog

GOAL = Pose2D(0.45)


def walk(plant, crawl, goal=GOAL, until=lambda: False):
    """Plans as if the ground were flat, and returns the worst tilt."""
    plan = on_floor().plan(Stance.measured(littledog(), plant.read()), goal)
    crawl.follow(Motion.of(on_floor().terrain, plan, crawl.settings))
    tilt = 0.0
    while crawl.state is not CrawlState.STANDING and not until():
        plant.write(crawl.step(plant.read()))
        tilt = max(tilt, *np.abs(plant.truth().rpy[:2]))
    return tilt


def raised(plant):
    return Stance.measured(littledog(), plant.read()).feet[:, 2].max() > 0.022


def test_it_arrives_in_the_trots_stance_and_holds_it():
    with closing(simulate(littledog(), "pybullet", 1001)) as plant:
        walk(plant, crawl := Crawl(littledog()))
        assert not crawl.stopping
        assert plant.truth().pose[:2] == pytest.approx(GOAL[:2], abs=0.012)
        assert crawl.step(plant.read()) == pytest.approx(littledog().standing_joints, abs=1e-3)


def test_feedback_cancels_the_drift_that_joint_bias_causes():
    misses = []
    for gain in (0.0, 3.0):
        settings = CrawlSettings(
            position_gain=gain, attitude_gain=gain, stray_distance=0.5, trot=False
        )
        with closing(simulate(littledog(), "mujoco", 1008)) as plant:
            walk(plant, Crawl(littledog(), settings))
            misses.append(np.hypot(*np.subtract(plant.truth().pose[:2], GOAL[:2])))
    assert misses[1] < min(0.012, misses[0])


@pytest.mark.parametrize("edge", [0.14, 0.24])
@pytest.mark.parametrize("surprise", [0.012, -0.012])
def test_ground_higher_or_lower_than_the_map_is_met_by_contact(surprise, edge):
    ground = shaped(lambda x, y: surprise * ((edge < x) & (x < edge + 0.14) & (y > 0)))
    with closing(simulate(littledog(), "pybullet", 0, terrain=ground)) as plant:
        tilt = walk(plant, crawl := Crawl(littledog()))
    assert not crawl.stopping
    assert tilt < 0.1


def test_a_stop_puts_the_foot_down_first():
    with closing(simulate(littledog(), "pybullet", 0)) as plant:
        crawl = Crawl(littledog())
        walk(plant, crawl, until=lambda: crawl.steps_done >= 4 and raised(plant))
        crawl.stop()
        done = crawl.steps_done
        for _ in range(200):
            plant.write(crawl.step(plant.read()))
        assert crawl.state is CrawlState.STANDING and crawl.steps_done - done in range(1, 7)
        feet = Stance.measured(littledog(), plant.read()).feet
        assert feet[:, 2] == pytest.approx(littledog().foot_radius, abs=0.003)


def test_it_goes_on_from_a_stance_with_a_foot_in_the_air():
    with closing(simulate(littledog(), "pybullet", 0)) as plant:
        crawl, robot = Crawl(littledog()), littledog()
        walk(plant, crawl, until=lambda: raised(plant))
        frozen = crawl.step(plant.read())
        for _ in range(50):
            plant.write(frozen)
        crawl = Crawl(robot)
        assert walk(plant, crawl) < 0.25
        assert not crawl.stopping
