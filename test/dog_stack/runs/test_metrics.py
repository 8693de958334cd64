import math

import numpy as np
import pytest

from dog_model.geometry.shapes import circle, figure_eight
from dog_model.path import PlanarPath
from dog_model.plant import TrueState
from dog_stack.runs.metrics import GAIT_COLUMNS, foot_hits, measure, path_errors
from dog_stack.runs.trace import Trace


def traced(poses, contacts=None):
    trace = Trace(GAIT_COLUMNS)
    for tick, (x, y, yaw) in enumerate(poses):
        touching = contacts(tick) if contacts else [True] * 4
        truth = TrueState(7 + tick / 100, (x, y, 0.15), (0, 0, yaw), [0] * 12, touching, False)
        trace.append(truth, 1, tick / 22 % 1, 0.45, 0, 0)
    return trace


def measured(path, trace):
    return measure(path_errors(path, trace), trace)


def test_a_lap_with_known_errors():
    angle = np.linspace(0, math.tau, 1001)
    metrics = measured(
        circle(-1),
        traced(np.column_stack([0.51 * np.sin(angle), 0.5 - 0.51 * np.cos(angle), 0.05 - angle])),
    )
    assert (metrics.distance_rmse, metrics.angle_rmse) == pytest.approx((0.01, 0.05), rel=0.01)
    assert metrics.lap_time == pytest.approx(
        10 * (1 - math.sqrt(0.02**2 - 0.01**2) / math.pi), abs=0.015
    )


def test_a_closed_path_is_not_finished_by_standing_at_its_start_or_cutting_across():
    assert math.isnan(measured(circle(0), traced([(0, 0, 0)] * 50)).lap_time)
    out_and_back = [(0, 1 - abs(y), 0) for y in np.linspace(-1, 1, 300)]
    assert math.isnan(measured(circle(0), traced(out_and_back)).lap_time)


@pytest.mark.parametrize(
    "path",
    [
        figure_eight(),
        PlanarPath.through(np.outer(0.5 - abs(np.linspace(-0.5, 0.5, 201)), (1, 0)), [0] * 201),
        PlanarPath.through([(0, 0)] * 200, np.linspace(0, 8, 200)),
    ],
)
def test_crossings_reversals_and_turns_on_the_spot_cause_no_error(path):
    metrics = measured(path, traced(path.poses))
    assert max(metrics.distance_rmse, metrics.angle_rmse) < 1e-3
    assert metrics.lap_time == pytest.approx(len(path.poses) / 100, rel=0.05)


def test_every_swing_is_timed_when_the_period_is_a_whole_number_of_ticks():
    def contacts(tick):
        return [
            not 1 < (tick - lift) % 22 < land for lift, land in ((0, 9), (11, 7), (11, 8), (0, 7))
        ]

    lags = foot_hits(traced([(0, 0, 0)] * 2205, contacts))[1]
    assert lags == pytest.approx([0.02, -0.01] * 99 + [0.02])


def test_a_corner_that_is_turned_slightly_off_its_point_causes_no_angle_error():
    path = PlanarPath.through([(0, 0), (0.5, 0), (0.5, 0.5)])
    there = [(x, 0, 0) for x in np.linspace(0, 0.495, 100)]
    turn = [(0.495, 0.002, yaw) for yaw in np.linspace(0, math.pi / 2, 100)]
    on = [(0.5, y, math.pi / 2) for y in np.linspace(0, 0.5, 100)]
    assert np.abs(path_errors(path, traced(there + turn + on)).angle).max() < 0.01
    short = [(x, y, min(yaw, 1.2)) for x, y, yaw in there + turn + on]
    assert np.abs(path_errors(path, traced(short)).angle).max() == pytest.approx(math.pi / 2 - 1.2)


@pytest.mark.parametrize("noise", [0.001, 0.003])
def test_a_recording_that_jitters_at_rest_has_a_lap_time(noise):
    clean = np.outer(np.linspace(-0.5, 1.5, 2000).clip(0, 1), (1, 0, 0))
    jittery = clean + np.random.default_rng(0).normal(0, noise, clean.shape)
    path = PlanarPath.through(jittery[:, :2], jittery[:, 2])
    assert measured(path, traced(clean[500:1500:4].tolist())).lap_time == pytest.approx(
        2.45, abs=0.05
    )


def test_a_run_without_swings_has_no_foot_hit_error():
    assert math.isnan(measured(circle(0), traced([(0, 0, 0)] * 3)).foot_hit_rmse)
