from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage

from dog_model.height_map import HeightMap
from gait_library.settings import PlannerSettings
from gait_library.terrain.footholds import UNSTEPPABLE, least_within
from gait_library.terrain.generator import generate
from gait_library.terrain.layers import COST, EASE, LEVEL, REST, SNAP_X, SNAP_Y, UNMAPPED, WIDE
from gait_library.terrain.preparation import prepare
from gait_library.terrain.windows import covering
from robots import littledog

ROBOT, SETTINGS = littledog(), PlannerSettings()
WORLD = np.tile(generate("rocks", 7001, 0.08).heights[::2, ::2], (3, 4))
WORLD[60:75, 100:140] = np.nan


def view(row, column, rows=120, columns=150, cell=0.01):
    heights = WORLD[row : row + rows, column : column + columns].copy()
    return HeightMap(heights, (cell * column, cell * row), (cell, cell))


@settings(max_examples=12)
@given(*[st.integers(0, 60)] * 2, *[st.integers(70, 150)] * 2, st.sampled_from([0.05, np.nan]))
def test_an_update_gives_what_a_fresh_start_gives(row, column, rows, columns, bump):
    old, new = prepare(ROBOT, view(30, 30), SETTINGS), view(row, column, rows, columns)
    new.heights[40:50, 35:42] += bump
    before = old.grid.copy()
    updated, fresh = prepare(ROBOT, new, SETTINGS, old).grid, prepare(ROBOT, new, SETTINGS).grid
    np.testing.assert_array_equal(old.grid, before)
    np.testing.assert_array_equal(updated[..., UNMAPPED], fresh[..., UNMAPPED])
    known = fresh[..., UNMAPPED] == 0
    for layer, tolerance in ((REST, 1e-6), (WIDE, 1e-6), (LEVEL, 1e-6), (COST, 0.02), (EASE, 0.02)):
        np.testing.assert_allclose(updated[known, layer], fresh[known, layer], atol=tolerance)
    assert (updated[~known, COST] >= UNSTEPPABLE).all()
    # Kernels follow these offsets without checking.
    for index, layer, count in zip(
        np.indices(known.shape), (SNAP_Y, SNAP_X), known.shape, strict=True
    ):
        assert (
            0 <= (index + updated[..., layer]).min() <= (index + updated[..., layer]).max() < count
        )


def test_only_what_changed_is_computed():
    old, new = prepare(ROBOT, view(0, 0), SETTINGS), view(0, 0)
    assert prepare(ROBOT, new, SETTINGS, old).changed == []
    new.heights[50:53, 20:23] += 0.02
    ((left, bottom, right, top),) = prepare(ROBOT, new, SETTINGS, old).changed
    assert left < 0.2 < 0.22 < right < left + 0.15 and bottom < 0.5 < 0.52 < top < bottom + 0.15


def test_a_map_whose_cells_are_no_multiple_of_the_planners_may_roll():
    old = prepare(ROBOT, view(0, 0, cell=0.013), SETTINGS)
    new = prepare(ROBOT, view(0, 3, cell=0.013), SETTINGS, old)
    assert sum((right - left) * (top - bottom) for left, bottom, right, top in new.changed) < 0.6
    assert new.at(0.9, 0.4, REST) == old.at(0.9, 0.4, REST)
    assert new.model.origin[0] > old.model.origin[0] + 0.03


def test_a_map_elsewhere_or_other_settings_start_afresh():
    old = prepare(ROBOT, view(0, 0), SETTINGS)
    far = prepare(ROBOT, replace(view(0, 0), origin=(50.0, 0.0)), SETTINGS, old)
    assert far.at(50.9, 0.4, REST) == pytest.approx(old.at(0.9, 0.4, REST))
    strict = prepare(ROBOT, view(0, 0), SETTINGS.changed(max_slope=0.1), old)
    assert strict.grid[..., COST].sum() > old.grid[..., COST].sum()


@given(arrays(bool, (90, 130), fill=st.just(False)), st.integers(0, 30))
def test_windows_cover_every_change(changed, margin):
    left = changed.copy()
    for window in covering(changed, margin):
        left[window.cells] = False
    assert not left.any()


@given(
    arrays(np.float32, array_shapes(min_dims=2, max_dims=2), elements=st.integers(-9, 9)),
    st.integers(0, 9),
)
def test_the_least_within_reach_is_scipys(layer, reach):
    expected = ndimage.minimum_filter(layer, 2 * reach + 1, mode="nearest")
    np.testing.assert_array_equal(least_within(layer, reach), expected)
