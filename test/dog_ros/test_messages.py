import math

import numpy as np
import pytest
from builtin_interfaces.msg import Time
from hypothesis import given
from hypothesis import strategies as st
from omnidog import msg
from rclpy.serialization import deserialize_message, serialize_message

from dog_model.errors import InputError
from dog_model.geometry.shapes import SHAPES
from dog_model.height_map import HeightMap
from dog_model.state import RobotState
from dog_ros import messages


def wired(message):
    return deserialize_message(serialize_message(message), type(message))


@given(st.floats(0, 2e9))
def test_stamps_keep_microseconds(time):
    messages.set_stamp(stamp := Time(), time)
    assert messages.seconds(stamp) == pytest.approx(time, abs=1e-6, rel=0)


def test_a_state_survives_the_wire():
    vectors = [(n + 0.1, n + 0.2, n + 0.3) for n in range(5)]
    state = RobotState(
        1.5, *vectors, [0.1 * n for n in range(12)], [True, False] * 2, [1.0, 2, 3, 4]
    )
    messages.set_state(message := msg.RobotState(), state)
    assert messages.state_from_message(wired(message)) == state


def test_a_path_keeps_its_headings_through_pi():
    path = SHAPES["circle-spin"]()
    back, frame = messages.take_path(wired(messages.path_message(path.poses, "map")))
    assert (back.poses, frame) == (pytest.approx(path.poses), "map")


def test_a_path_in_two_frames_is_refused():
    message = messages.path_message([(0, 0, 0), (1, 0, 0)], "map")
    message.poses[1].header.frame_id = "odom"
    with pytest.raises(InputError, match="mixes the frames map and odom"):
        messages.take_path(message)


def test_a_lopsided_terrain_keeps_its_axes_and_its_holes():
    terrain = HeightMap(np.array([[0, 0.5, 1], [2, math.nan, 4]]), (-1.0, 2.0), (0.1, 0.2))
    message = wired(messages.terrain_message(terrain, "map"))
    back = messages.terrain_from_message(message)
    np.testing.assert_array_equal(back.heights, terrain.heights)
    assert (back.origin, back.cell) == (terrain.origin, terrain.cell)
    message.columns = 4
    with pytest.raises(InputError, match="rows of 4"):
        messages.terrain_from_message(message)


@given(
    st.lists(st.tuples(*[st.floats(-50, 50)] * 3, st.booleans()), min_size=1, max_size=6),
    st.text("abc/_é", max_size=12),
)
def test_a_path_read_from_its_bytes_is_the_same(poses, frame):
    message = messages.path_message([pose[:3] for pose in poses], frame)
    for stamped, (*_, named) in zip(message.poses, poses, strict=True):
        stamped.header.frame_id = frame * named
    quick, found = messages.path_from_bytes(serialize_message(message))
    slow, expected = messages.take_path(message)
    assert found == expected and np.allclose(np.exp(1j * quick.poses), np.exp(1j * slow.poses))
