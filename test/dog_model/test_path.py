import math

import numpy as np
import pytest

from dog_model.errors import InputError
from dog_model.geometry.shapes import CIRCLES, SHAPES
from dog_model.path import PlanarPath
from dog_model.state import Pose2D


def test_default_headings_lie_along_the_path_and_turn_on_the_spot_at_corners():
    path = PlanarPath.through([(0, 0), (0, 0), (0, 1), (0, 1), (-1, 1), (-1, 0), (-1, 0)])
    assert path.poses[:, 2] / (math.pi / 2) == pytest.approx([1, 1, 1, 2, 2, 2, 3, 3, 3])


@pytest.mark.parametrize(
    ("points", "reason"),
    [([], "no points"), ([(0, 0), (math.nan, 0)], "point 2"), ([(0, 0), (1e6, 0)], "m long")],
)
def test_bad_paths_are_refused(points, reason):
    with pytest.raises(InputError, match=reason):
        PlanarPath.through(points)


def test_placing_turns_then_shifts():
    path = PlanarPath.through([(1, 0)], [0.1]).placed(Pose2D(2, 3, math.pi / 2))
    assert path.start == pytest.approx((2, 4, math.pi / 2 + 0.1))


def test_built_in_paths_start_at_the_origin_and_circles_turn_as_named():
    assert np.allclose([shape().start for shape in SHAPES.values()], 0)
    assert [round(circle().goal.yaw / math.tau) for circle in CIRCLES.values()] == [-1, 1, 0]
    assert CIRCLES["circle-spin"]().length == pytest.approx(math.pi, rel=1e-4)


@pytest.mark.parametrize(
    ("points", "heading", "retraces"),
    [
        ([(1, 0.03), (2, 0), (2, 1)], 0.0, True),
        ([(2.02, 0.5), (2, 1)], 0.0, True),
        ([(1, 0), (1, 1), (2, 1)], 0.0, False),
        ([(1, 0), (2, 0), (2, 1)], 0.5, False),
        ([(-1, 0), (2, 0), (2, 1)], 0.0, False),
    ],
)
def test_a_renewed_plan_retraces_the_old_one_and_a_detour_does_not(points, heading, retraces):
    old = PlanarPath.through([(0, 0), (2, 0), (2, 1)], [0, 0, 0])
    assert PlanarPath.through(points, [heading] * len(points)).retraces(old, 0.1) is retraces
