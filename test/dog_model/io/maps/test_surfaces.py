import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from pypcd4 import Encoding, PointCloud

from dog_model.errors import InputError
from dog_model.height_map_files import read_height_map
from dog_model.io.maps.surfaces import Surface

PROBES = ([0.2, 0.7, 0.7], [0.3, 0.1, 0.5])
"""The floor, the block, and the floor beside it."""


def block_on_a_floor():
    floor = trimesh.creation.box(bounds=[(0, 0, -0.01), (1, 0.6, 0)])
    return floor + trimesh.creation.box(bounds=[(0.5, 0, 0), (0.9, 0.3, 0.04)])


def scanned():
    xy = np.random.default_rng(1).uniform(0, (1, 0.6), (20_000, 2))
    return np.column_stack([xy, 0.04 * ((abs(xy[:, 0] - 0.7) < 0.2) & (xy[:, 1] < 0.3))])


def assert_block(file):
    terrain = read_height_map(file)
    assert terrain.height_at(*PROBES) == pytest.approx([0, 0.04, 0], abs=1e-6)
    assert np.isnan(terrain.heights).mean() < 0.03


@pytest.mark.parametrize("suffix", ["stl", "obj", "ply"])
def test_a_mesh_is_seen_from_above(tmp_path, suffix):
    block_on_a_floor().export(file := tmp_path / f"room.{suffix}")
    assert_block(file)
    file.write_bytes(file.read_bytes()[:100])
    with pytest.raises(InputError, match=f"room.{suffix}: "):
        read_height_map(file)


@pytest.mark.parametrize("encoding", ["ASCII", "BINARY", "BINARY_COMPRESSED"])
def test_a_pcd_cloud_with_lost_points(tmp_path, encoding):
    points = np.vstack([scanned(), [np.nan] * 3])
    PointCloud.from_xyz_points(points).save(file := tmp_path / "a.pcd", Encoding[encoding])
    if encoding == "ASCII":
        file.write_bytes(file.read_bytes().replace(b"\n", b" \r\n"))
    assert_block(file)
    file.write_bytes(file.read_bytes()[:5000])
    with pytest.raises(InputError, match=r"truncated|announces"):
        read_height_map(file)


def test_clouds_in_ply_and_text(tmp_path):
    trimesh.PointCloud(scanned()).export(tmp_path / "a.ply")
    np.savetxt(tmp_path / "a.txt", scanned())
    assert_block(tmp_path / "a.ply")
    assert_block(tmp_path / "a.txt")


def test_a_cad_export_is_refused_until_its_axis_and_unit_are_given(tmp_path):
    mesh = block_on_a_floor()
    mesh.vertices = 1000 * mesh.vertices[:, [0, 2, 1]] * (1, 1, -1)
    mesh.export(file := tmp_path / "a.stl")
    with pytest.raises(InputError, match="up: y"):
        read_height_map(file)
    (tmp_path / "a.yaml").write_text("up: y")
    with pytest.raises(InputError, match="1000 x 600 x 50; describe it with `length_unit`"):
        read_height_map(file)
    (tmp_path / "a.yaml").write_text("up: y\nlength_unit: mm")
    assert_block(file)
    (tmp_path / "a.yaml").write_text("up: y\nlength_unit: mm\nresolution: 0.00001")
    with pytest.raises(InputError, match="the limit is 25000000"):
        read_height_map(file)


def test_a_ceiling_can_be_cut_off(tmp_path):
    np.savetxt(tmp_path / "a.xyz", np.vstack([scanned(), np.add(scanned(), (0, 0, 1))]))
    (tmp_path / "a.yaml").write_text("max_height: 0.5")
    assert_block(tmp_path / "a.xyz")


def test_a_wall_between_two_samples_is_kept():
    mesh = block_on_a_floor() + trimesh.creation.box(bounds=[(0.201, 0, 0), (0.202, 0.6, 0.3)])
    heights = Surface(np.array(mesh.vertices), np.array(mesh.faces)).height_map().heights
    assert heights[:, 40] == pytest.approx(0.3)


@given(st.floats(-1, 1), st.floats(-1, 1), st.floats(0, 3))
def test_a_plane_keeps_its_slope(slope_x, slope_y, turn):
    angles = turn + np.arange(3) * 2.1
    xy = 0.2 * np.column_stack([np.cos(angles), np.sin(angles)])
    corners = np.column_stack([xy, xy @ (slope_x, slope_y)])
    terrain = Surface(corners, np.array([[0, 1, 2]])).height_map()
    assert terrain.height_at(0.02, -0.03) == pytest.approx(0.02 * slope_x - 0.03 * slope_y)
    assert np.isnan(terrain.heights).mean() > 0.4
