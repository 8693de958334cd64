import numpy as np
import pytest

from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from gait_library.settings import PlannerSettings
from gait_library.terrain.footholds import UNSTEPPABLE
from gait_library.terrain.layers import BELLY, COST, REST, Terrain
from planning import shaped
from robots import littledog

RADIUS = 0.0103


def prepared(height_map):
    return Terrain(littledog(), height_map, PlannerSettings())


def test_axes_and_heights_follow_a_lopsided_map_far_from_the_origin():
    x, y = np.meshgrid(0.002 * np.arange(300), 0.011 * np.arange(40))
    terrain = prepared(HeightMap(1 + 0.1 * x + 0.03 * y, (5e5, -4e6), (0.002, 0.011)))
    for x, y in ((0.1, 0.35), (0.5, 0.1)):
        expected = 1 + 0.1 * x + 0.03 * y + RADIUS
        assert terrain.at(5e5 + x, y - 4e6, REST) == pytest.approx(expected, abs=5e-4)


def test_slopes_cost_more_until_they_are_unsteppable():
    costs = [prepared(shaped(lambda x, y, s=s: s * x)).at(0, 0, COST) for s in (0, 0.2, 0.5, 0.7)]
    assert costs[0] == 0 < costs[1] < costs[2] < costs[3] == UNSTEPPABLE


def test_an_edge_is_unsteppable_and_its_neighbourhood_costly():
    terrain = prepared(shaped(lambda x, y: 0.05 * (x < 0.001)))
    far, near, edge = (terrain.at(x, 0, COST) for x in (-0.1, -0.01, 0.0))
    assert far == 0 < near < edge == UNSTEPPABLE


def test_a_pocket_is_cheaper_than_a_bump():
    pocket, bump = (
        prepared(shaped(lambda x, y, h=h: h * np.exp(-(x**2 + y**2) / 0.02**2))).at(0, 0, COST)
        for h in (-0.008, 0.008)
    )
    assert pocket + 0.5 < bump


def test_unknown_ground_and_all_off_the_map_are_unsteppable():
    terrain = prepared(shaped(lambda x, y: np.where(np.hypot(x, y) < 0.02, np.nan, 0.0)))
    for place in ((0, 0), (0.025, 0), (0.7, 0), (0, 0.41), (1e9, -1e9)):
        assert terrain.at(*place, COST) == UNSTEPPABLE
    assert np.isfinite(terrain.grid).all()


def test_a_spike_between_two_planning_cells_is_kept():
    heights = np.zeros((200, 200))
    heights[102, 102] = 0.1
    terrain = prepared(HeightMap(heights, (0.0, 0.0), (0.001, 0.001)))
    assert terrain.at(0.1, 0.1, BELLY) == pytest.approx(0.1)


def test_a_map_in_millimetres_is_refused_before_it_is_resampled():
    with pytest.raises(InputError, match="limit is 225 m²"):
        prepared(HeightMap(np.zeros((100, 100)), (0.0, 0.0), (6.0, 6.0)))
