import numpy as np
import pytest

from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.state import Pose2D
from gait_library.plan import NoPlanError
from gait_library.planner import Planner
from gait_library.terrain.generator import KINDS, generate
from gait_library.terrain.mending import mended
from robots import littledog

START, GOAL = Pose2D(0.3), Pose2D(1.3)


def floor(heights, cell=0.01):
    """`heights(x, y, random)`, over 1.6 m by 0.6 m."""
    x, y = np.meshgrid(np.arange(0, 1.601, cell), np.arange(-0.3, 0.301, cell))
    return HeightMap(heights(x, y, np.random.default_rng(4)) + 0 * x, (0.0, -0.3), (cell, cell))


FLAT_AS_SENSED = {
    "speckled": floor(lambda x, y, random: np.where(random.random(x.shape) < 0.05, np.nan, 0.0)),
    "noisy": floor(lambda x, y, random: random.normal(0, 0.005, x.shape), 0.005),
    "unseen start": floor(lambda x, y, random: np.where(x < 0.55, np.nan, 0.0)),
}


@pytest.mark.parametrize("name", FLAT_AS_SENSED)
def test_a_sensors_map_of_a_flat_floor_is_planned_as_a_flat_floor(name):
    flat = Planner(littledog(), floor(lambda *_: 0.0)).plan(START, GOAL)
    plan = Planner(littledog(), FLAT_AS_SENSED[name]).plan(START, GOAL)
    assert len(plan.steps) <= len(flat.steps) + 4
    assert max(abs(step.z) for step in plan.steps) < 0.002


@pytest.mark.parametrize("kind", KINDS)
def test_rough_ground_is_not_taken_for_noise(kind):
    ground = generate(kind, 7001, 0.1)
    assert mended(ground, 1.0) is ground


def test_a_step_and_a_thin_wall_survive_the_smoothing():
    def shape(x, y, _):
        return 0.04 * (x > 0.5) + 0.1 * (abs(x - 1) < 0.002)

    noisy = floor(lambda x, y, random: shape(x, y, 0) + random.normal(0, 0.004, x.shape), 0.005)
    assert np.abs(mended(noisy, 1.0).heights - floor(shape, 0.005).heights).max() < 0.005


@pytest.mark.parametrize(
    ("unknown", "cell"),
    [
        (lambda x, y: np.hypot(x - 0.8, y) < 0.021, 0.005),
        (lambda x, y: abs(x - 0.8) < 0.006, 0.01),
        (lambda x, y: np.hypot(x - 0.8, y) < 0.01, 0.05),
        (lambda x, y: np.hypot(x - 1.0, y) < 0.011, 0.005),
    ],
    ids=["a hole", "a crack", "one large cell", "at an edge"],
)
def test_what_may_be_a_real_hole_stays_unknown(unknown, cell):
    ground = floor(lambda x, y, _: np.where(unknown(x, y), np.nan, 0.05 * (x > 1)), cell)
    assert np.isnan(ground.heights).any() and mended(ground, 1.0) is ground


def test_a_lost_sample_on_a_steep_slope_is_filled_in():
    whole = floor(lambda x, y, _: 0.8 * x)
    holed = floor(lambda x, y, _: np.where(np.hypot(x - 0.8, y) < 0.005, np.nan, 0.8 * x))
    assert mended(holed, 1.0).heights == pytest.approx(whole.heights)


def test_the_floor_is_assumed_only_near_the_robot_and_only_for_its_own_start():
    planner = Planner(littledog(), FLAT_AS_SENSED["unseen start"])
    planner.plan(START, GOAL)
    with pytest.raises(InputError, match="no steppable ground"):
        planner.plan(GOAL, START)
    with pytest.raises((InputError, NoPlanError)):
        planner.plan(Pose2D(0.15), GOAL)
