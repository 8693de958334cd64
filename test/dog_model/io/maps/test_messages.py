import json
import sys
from array import array
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sensor_msgs.msg import PointCloud2, PointField

from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.io.maps.messages import points_from_message, terrain_from_grid_map
from dog_ros.map_messages import cloud_message, grid_map_message
from rough_ground import foreign_grid_map


def slope(x, y):
    return 0.1 * x + 0.01 * y


def test_the_type_has_the_hash_of_the_grid_map_librarys():
    described = json.loads(Path(sys.prefix, "share/grid_map_msgs/msg/GridMap.json").read_text())
    official = "RIHS01_343b0e72887541beda6b035cc053f2d6fffaad9d6dcb2773c15a808dfca31fde"
    assert described["type_hashes"][0]["hash_string"] == official


@given(st.integers(0, 11), st.integers(0, 7), st.booleans())
def test_a_circular_buffer_is_unrolled(start_x, start_y, row_major):
    message = foreign_grid_map(slope, (3.0, -2.0), (12, 8), 0.1, (start_x, start_y), row_major)
    terrain = terrain_from_grid_map(message)
    assert terrain.origin == pytest.approx((2.45, -2.35))
    assert terrain.heights == pytest.approx(slope(terrain.x, terrain.y[:, None]), abs=1e-6)


def test_our_own_grid_map_is_laid_out_as_another_mappers():
    theirs = foreign_grid_map(slope, (3.0, -2.0), (12, 8), 0.1)
    ours = grid_map_message(terrain_from_grid_map(theirs), "map")
    assert ours.data[0] == theirs.data[theirs.layers.index("elevation")]
    assert ours.info.pose.position.x == pytest.approx(3.0) and ours.info.length_y == pytest.approx(
        0.8
    )


def test_a_cell_that_a_basic_layer_lacks_is_unknown():
    valid = np.array([[0.0, np.nan], [0.0, 0.0]])
    terrain = HeightMap(np.zeros((2, 2)), (0.0, 0.0), (1.0, 1.0))
    message = grid_map_message(terrain, "map", valid=valid)
    assert not np.isnan(terrain_from_grid_map(message).heights).any()
    message.basic_layers = ["valid"]
    np.testing.assert_array_equal(terrain_from_grid_map(message).heights, valid)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (
            lambda m: setattr(m, "layers", ["color", "height"]),
            "no layer named elevation, only color",
        ),
        (lambda m: m.data.pop(), "names 2 layers"),
        (lambda m: m.data[1].data.pop(), "but has 95"),
        (lambda m: m.data[1].layout.dim.clear(), "row_index"),
        (lambda m: setattr(m.info, "resolution", 0.0), "resolution"),
        (lambda m: setattr(m.info, "length_x", float("nan")), "resolution"),
        (lambda m: setattr(m.info, "resolution", 1e-5), "limit"),
        (lambda m: setattr(m.info.pose.position, "x", float("inf")), "finite"),
        (lambda m: setattr(m.info.pose.orientation, "z", 0.5), "turned"),
        (lambda m: setattr(m, "inner_start_index", 8), "start index"),
    ],
)
def test_a_bad_grid_map_is_refused(spoil, cause):
    spoil(message := foreign_grid_map(slope, (0.0, 0.0), (12, 8), 0.1))
    with pytest.raises(InputError, match=cause):
        terrain_from_grid_map(message)


@given(st.sampled_from(["<f4", ">f4", "<f8", ">f8"]), st.permutations("xyzi"), st.integers(0, 9))
def test_any_layout_of_points_is_read(kind, names, padding):
    layout = np.dtype([("rgb", "u1", 3), *((name, kind) for name in names)])
    image, points = np.zeros((3, 5), layout), np.arange(45.0).reshape(3, 5, 3)
    image["x"], image["y"], image["z"] = np.moveaxis(points, 2, 0)
    cloud = PointCloud2(height=3, width=5, point_step=layout.itemsize, is_bigendian=kind[0] == ">")
    datatype = PointField.FLOAT32 if kind[2] == "4" else PointField.FLOAT64
    cloud.fields = [
        PointField(name=n, offset=layout.fields[n][1], datatype=datatype) for n in names
    ]
    cloud.row_step = 5 * layout.itemsize + padding
    cloud.data = array("B", b"".join(row.tobytes() + bytes(padding) for row in image))
    np.testing.assert_array_equal(points_from_message(cloud), points.reshape(-1, 3))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda c: c.fields.pop(), "has x, y"),
        (lambda c: c.data.pop(), "59 bytes"),
        (lambda c: setattr(c, "height", 2**32 - 1), "bytes"),
        (lambda c: setattr(c, "point_step", 0), "point_step"),
        (lambda c: setattr(c.fields[0], "datatype", PointField.INT16), "FLOAT32"),
    ],
)
def test_a_bad_cloud_is_refused(spoil, cause):
    spoil(cloud := cloud_message(np.ones((5, 3)), "camera"))
    with pytest.raises(InputError, match=cause):
        points_from_message(cloud)
