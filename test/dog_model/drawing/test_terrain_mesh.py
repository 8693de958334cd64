import numpy as np
import pytest

from dog_model.drawing.terrain_mesh import coarsened, triangulate
from dog_model.height_map import HeightMap


def test_faces_look_up_and_leave_out_unknown_cells():
    heights = np.array([[0.0, 0.1, 0.2], [0.3, 0.4, np.nan]])
    vertices, faces = triangulate(HeightMap(heights, (1.0, 2.0), (0.5, 0.25)))
    a, b, c = vertices[faces].transpose(1, 0, 2)
    assert np.cross(b - a, c - a)[:, 2] == pytest.approx([0.125, 0.125])
    assert vertices[2].tolist() == [2.0, 2.0, 0.2] and np.isfinite(vertices).all()


@pytest.mark.parametrize("shape", [(300, 400), (2, 50_000)])
def test_a_thinned_map_is_small_and_keeps_its_heights_in_place(shape):
    full = HeightMap(np.random.default_rng(0).random(shape), (1.0, 2.0), (0.01, 0.02))
    thin = coarsened(full, 1000)
    assert thin.heights.size < 1300
    assert thin.heights == pytest.approx(full.height_at(*np.meshgrid(thin.x, thin.y)))
