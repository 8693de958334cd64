import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

from dog_model.state import Pose2D
from gait_library.courses import Course
from gait_library.learned.records import Run, scenes_of
from gait_library.planner import Planner
from gait_library.report.contexts import EDGES, PATCH, Contexts, terrain_images
from gait_library.report.embeddings import Principal
from gait_library.report.evaluation import Evaluator
from gait_library.report.methods import ALL_METHODS, METHODS, contexts_of, method_adviser
from gait_library.report.metric import fit_metric, soft_error
from gait_library.report.predictors import Nearest, with_fallback
from planning import searched, shaped, shipped
from robots import a1, littledog


@pytest.fixture(scope="module")
def training():
    return list(scenes_of(littledog(), shipped().runs[:45]))


def unseen(seed):
    _, planner, plan = searched(seed)
    return Run.of(planner.terrain, plan).on(planner.terrain)


def test_a_context_has_960_numbers_in_the_robots_frame():
    planner = Planner(littledog(), shaped(lambda x, y: 0.5 + 0.1 * y, 0.7))
    plan = planner.plan(Pose2D(0, -0.2, np.pi / 2), Pose2D(0, 0.3, np.pi / 2))
    contexts = contexts_of(Run.of(planner.terrain, plan).on(planner.terrain), [])
    assert contexts.vectors.shape == (len(plan.steps), 960)
    ahead = 0.015 * (np.arange(PATCH) - 14.5)
    assert np.allclose(contexts.patch()[0].reshape(PATCH, PATCH), 0.1 * ahead, atol=0.001)
    assert contexts.motion[0, :2] == pytest.approx(littledog().stance[0][:2], abs=1e-3)
    assert contexts.motion[0, -2:] == pytest.approx((0.24, 0), abs=0.01)


@pytest.mark.parametrize("name", EDGES)
def test_each_detector_finds_a_step_and_nothing_else(name):
    terrain = Planner(littledog(), shaped(lambda x, y: 0.04 * (x > 0.2) + 0.1 * y)).terrain
    columns = terrain_images(terrain, [name])[name][20:-20].mean(axis=0)
    found = terrain.model.origin[0] + 0.005 * np.flatnonzero(columns > 0.2)
    assert len(found) and np.abs(found - 0.195).max() < 0.025


def test_eigen_heightmaps_agree_with_scikit_learn():
    rows = np.random.default_rng(0).normal(size=(300, 80)) * 0.9 ** np.arange(80)
    ours, theirs = Principal.of(rows), PCA(50, svd_solver="full").fit(rows)
    assert np.allclose(np.abs(ours.coefficients(rows)), np.abs(theirs.transform(rows)), atol=1e-6)
    assert np.allclose(ours.importance, theirs.explained_variance_ / theirs.explained_variance_[0])


@given(st.integers(0, 1000))
def test_the_leave_one_out_gradient_matches_finite_differences(seed):
    points, change, footsteps = np.random.default_rng(seed).normal(size=(3, 12, 3))
    misses = cdist(footsteps, footsteps)
    above, below = (soft_error(points + step * change, misses)[0] for step in (1e-6, -1e-6))
    slope = (soft_error(points, misses)[1] * change).sum()
    assert slope == pytest.approx((above - below) / 2e-6, abs=1e-6)


def test_a_learned_metric_finds_the_dimension_that_matters():
    contexts = np.random.default_rng(0).normal(size=(300, 8)).astype(np.float32)
    weights = np.abs(fit_metric(contexts, contexts[:, [2, 2]], np.ones(8, np.float32)))
    assert weights[2] > 5 * np.delete(weights, 2).max()


def test_the_kd_tree_and_the_scan_find_the_same_neighbours(training):
    recorded = Contexts.joined([contexts_of(scene, []) for scene in training])
    nearest, scene = Nearest(recorded, lambda contexts: contexts.vectors), unseen(1008)
    singly = [
        nearest.look_up(contexts_of(scene._replace(situations=[one]), []))[1][0]
        for one in scene.situations
    ]
    assert singly == pytest.approx(nearest.look_up(contexts_of(scene, []))[1], abs=1e-3)


@pytest.mark.parametrize("by_context", [False, True])
def test_an_outlier_falls_back_to_the_mean_step(by_context):
    def contexts(places, footsteps):
        return Contexts(np.zeros(len(places), int), {}, np.float32(places)[:, None], footsteps)

    places = np.append(np.linspace(-1, 1, 50), [10, 20, 30, 40])
    footsteps = np.outer(np.append(places[:50], [-9, 9, -9, 9]), [1, 0])
    predict = with_fallback(Nearest(contexts(places, footsteps), lambda c: c.motion), by_context)
    assert predict(contexts([0.5, 25.5], footsteps[:2]))[:, 0] == pytest.approx([0.5, 0], abs=0.03)


def test_every_method_is_scored_both_ways(training):
    class Oracle:
        def predict(self, context):
            return footholds.pop(0)

    scenes = [unseen(seed) for seed in range(1008, 1017)]
    footholds = [situation.foothold for scene in scenes for situation in scene.situations]
    errors = Evaluator(ALL_METHODS, training).errors(scenes, shipped(), {"oracle": Oracle()})
    raw, valid = ({r["method"]: r["all_cm"] for r in errors.rows(s)} for s in ("raw", "validated"))
    assert set(raw) == set(valid) == {*ALL_METHODS, "oracle"}
    assert raw["oracle"] < 1e-6 and valid["oracle"] < 0.2
    for method in METHODS:
        assert valid["default"] < valid[method] < raw[method] < 1.1 * raw["mean"]
    assert raw["default"] < raw["mean"] and valid["default"] < valid["cheapest"]


def test_a_method_of_the_report_plans(training):
    course = searched(1013)[0]
    planner = Planner(littledog(), course.height_map)
    planner.adviser = method_adviser("mixed", training)
    assert "library" in {step.source for step in planner.plan(course.start, course.goal).steps}


def test_a_larger_robots_contexts_are_given_at_size_one():
    robot = a1()
    course = Course.generated(1010, robot.size, 0.03)
    planner = Planner(robot, course.height_map)
    plan = planner.plan(course.start, course.goal, "search")
    scene = Run.of(planner.terrain, plan).on(planner.terrain)
    assert np.abs(contexts_of(scene, []).footsteps).max() < 0.25
    assert np.median(Evaluator([], [scene]).errors([scene]).validated["cheapest"]) < 0.005
