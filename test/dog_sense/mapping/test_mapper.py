import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from dog_model.drawing.terrain_mesh import known_points
from dog_model.errors import InputError, RobotError
from dog_model.geometry.rotations import pose_matrix
from dog_model.height_map import HeightMap
from dog_model.sensing.camera import CameraSettings
from dog_sense.mapping.cloud import MAX_POINTS
from dog_sense.mapping.mapper import Mapper
from dog_sense.mapping.settings import MapperSettings
from dog_sim_bridge.simulation.camera import DepthCamera
from looking import carried, ground, look, sensed
from robots import littledog

ROBOT = littledog()


def hills(x, y):
    return 0.03 * np.sin(14 * x) ** 2 * (1 + 0.8 * np.cos(17 * y)) * (x > math.pi / 7)


def mapped(terrain, frames=10, mapper=None):
    mapper, camera = mapper or Mapper(ROBOT), DepthCamera(ROBOT, 2001, terrain)
    for frame in range(frames):
        look(mapper, camera, carried(ROBOT, mapper.frames / 15, 0.01 * frame))
    return mapper


def test_the_map_is_the_ground_and_is_surer_nearby():
    terrain = ground(hills)
    height_map, variances = mapped(terrain, 20).elevation_map()
    x, y = np.meshgrid(np.arange(-0.1, 0.6, 0.01), np.arange(-0.1, 0.1, 0.01))
    errors = np.abs(height_map.height_at(x, y) - terrain.height_at(x, y))
    assert np.nanmax(errors) < 0.008 and np.isnan(errors).mean() < 0.05  # Shadows.
    row = variances[np.argmin(np.abs(height_map.y))]
    near, far = (row[np.argmin(np.abs(height_map.x - x))] for x in (0.4, 0.8))
    assert near < far / 2
    assert np.isnan(height_map.height_at(0.0, 0.3))


def test_the_ground_under_the_robot_is_known_before_any_cloud():
    mapper = Mapper(ROBOT)
    with pytest.raises(RobotError, match="first state"):
        mapper.height_map()
    mapper.step(sensed(carried(ROBOT, 0.0, 5.0, 2.0, math.pi / 2), (0.0, 0.0, 1.0)))
    heights = mapper.height_map().height_at([5.0, 4.9, 5.0], [2.0, 1.9, 2.15])
    assert heights == pytest.approx([1.0] * 3, abs=1e-3)
    assert mapper.height_map() is mapper.height_map()


def test_an_error_in_the_first_pitch_puts_no_step_in_the_floor():
    mapper, truth = Mapper(ROBOT), carried(ROBOT, 0.0)
    mapper.step(replace(sensed(truth), rpy=(0.0, 0.03, 0.0)))
    mapper.see(*DepthCamera(ROBOT).render(truth))
    heights = mapper.height_map().height_at(np.arange(-0.1, 0.4, 0.02), 0.0)
    assert np.abs(np.diff(heights)).max() < 0.0015


def test_after_a_turn_the_blind_spot_is_known_too():
    mapper, camera = Mapper(ROBOT), DepthCamera(ROBOT, 2001)
    for frame in range(11):
        look(mapper, camera, carried(ROBOT, frame / 15, yaw=0.3 * frame))
    assert np.abs(mapper.height_map().height_at(-np.arange(0, 0.5, 0.01), 0.0)).max() < 0.008


def test_no_ground_is_assumed_past_the_edge_of_a_table():
    table = HeightMap(np.zeros((2, 2)), (-1.0, -0.2), (1.45, 0.4))
    mapper, camera = Mapper(ROBOT), DepthCamera(ROBOT, 2001, table)
    for frame in range(60):  # Up to a corner, and round.
        x, yaw = 0.01 * min(frame, 30), -0.1 * max(frame - 30, 0)
        look(mapper, camera, carried(ROBOT, frame / 15, x, -x / 5, yaw))
    x, y, _ = known_points(mapper.height_map()).T
    assert x.max() < 0.48 and np.abs(y).max() < 0.23


def test_a_robot_that_was_driven_onto_unseen_ground_has_room_to_step():
    mapper, camera = Mapper(ROBOT), DepthCamera(ROBOT, 2001)
    for frame in range(20):
        look(mapper, camera, carried(ROBOT, frame / 15, -0.05 * frame))
    assert np.abs(mapper.height_map().height_at(np.arange(-1.05, -0.6, 0.01), 0.0)).max() < 0.008


def test_its_own_leg_is_no_ground():
    joints = ROBOT.inverse([(0.25, 0.06, -0.05), *ROBOT.stance[1:]])[0]
    mapper, camera = mapped(None, 1), DepthCamera(ROBOT, 2001)
    for frame in range(1, 4):
        truth = carried(ROBOT, frame / 15, joints=joints)
        truth.contacts = [False, True, True, True]
        look(mapper, camera, truth)
    assert np.nanmax(mapper.height_map().heights) < 0.015


@pytest.mark.parametrize("beyond", [0.0, np.nan], ids=["on a floor", "over a pit"])
def test_a_box_that_has_gone_is_forgotten(beyond):
    def box(x, y):
        return (abs(x - 0.5) < 0.05) & (abs(y) < 0.08)

    def floor(x, y):
        return np.where((x > 0.42) & (x < 0.7), beyond, 0.0)

    mapper = mapped(ground(lambda x, y: np.where(box(x, y), 0.08, floor(x, y))))
    assert mapper.height_map().height_at(0.5, 0.0) == pytest.approx(0.08, abs=0.008)
    left = mapped(ground(floor), 20, mapper).height_map()
    x, y = np.meshgrid(left.x, left.y)
    assert (left.heights[box(x, y)] > 0.02).mean() < 0.03


def test_missing_points_are_filled_in_but_a_trench_is_not():
    trench = ground(lambda x, y: np.where(abs(x - 0.4) < 0.018, np.nan, 0.0))
    height_map = mapped(trench, 12).height_map()
    across = np.arange(-0.1, 0.1, 0.01)
    assert not (height_map.height_at(0.4, across) > -0.01).any()
    assert np.isfinite(
        mapped(None, 1).height_map().height_at(*np.meshgrid(0.55 + across, across))
    ).all()


@pytest.mark.parametrize("correct", [False, True])
def test_drift_is_corrected_against_the_map(correct):
    robot, camera = ROBOT.with_sensors("onboard"), DepthCamera(ROBOT, 2001, ground(hills))
    mapper, drift = Mapper(robot, MapperSettings(correct_drift=correct)), np.array([1, -1, 3]) / 100
    for tick in range(200):
        truth = carried(ROBOT, tick / 100, 0.3 * tick / 200)
        error = drift * min(max(tick - 20, 0) / 150, 1)
        state = look(mapper, camera, truth, error) if tick % 7 == 0 else None
        state = state or mapper.step(sensed(truth, error))
    left = np.abs(np.subtract(state.position, truth.position) / drift)
    assert (left < [0.75, 0.75, 0.1]).all() if correct else left == pytest.approx([1, 1, 1])


def test_the_map_rolls_along_and_does_not_grow():
    mapper, camera = Mapper(ROBOT), DepthCamera(ROBOT, 2001)
    for frame in range(60):
        look(mapper, camera, carried(ROBOT, frame / 15, 0.15 * frame, -0.02 * frame))
    height_map = mapper.height_map()
    assert max(height_map.heights.shape) <= mapper.settings.cells
    assert abs(height_map.height_at(8.0, -1.07)) < 0.01 and height_map.origin[0] > 6.0


def test_any_frame_gives_the_same_map():
    truth = carried(ROBOT, 0.0, 0.1, 0.05, 0.4)
    frame = DepthCamera(ROBOT, 2001, ground(hills)).render(truth)
    pose = pose_matrix(truth.position, truth.rpy) @ CameraSettings().mount
    usual, fixed = Mapper(ROBOT), Mapper(ROBOT)
    for mapper in (usual, fixed):
        mapper.step(sensed(truth))
    usual.see(*frame)
    fixed.see_in_odom(frame.points @ pose[:3, :3].T + pose[:3, 3], 0.0, np.eye(4))
    np.testing.assert_allclose(usual.height_map().heights, fixed.height_map().heights, atol=1e-6)


@pytest.mark.parametrize(
    ("points", "time", "cause"),
    [
        (np.zeros((5, 2)), 0.0, "shape"),
        ([["a", "b", "c"]], 0.0, "three numbers"),
        ([[1, 2, 3], [1]], 0.0, "three numbers"),
        (np.broadcast_to(0.0, (MAX_POINTS + 1, 3)), 0.0, "limit"),
        (np.zeros((5, 3)), math.nan, "finite"),
    ],
)
def test_a_bad_cloud_is_refused(points, time, cause):
    with pytest.raises(InputError, match=cause):
        mapped(None, 1).see(points, time)


def test_a_cloud_without_a_state_of_its_time_is_dropped():
    mapper = mapped(None, 1)
    assert not any(mapper.see(np.ones((1, 3)), time) for time in (-5.0, 5.0))
    assert mapper.frames == 1


@given(
    arrays(
        float, st.tuples(st.integers(0, 30), st.just(3)), elements=st.floats() | st.floats(-1, 1)
    )
)
def test_no_numbers_spoil_the_map(points):
    mapper = Mapper(ROBOT.with_sensors("onboard"))
    mapper.step(sensed(carried(ROBOT, 0.0)))
    assert mapper.see(points, 0.0)
    assert np.nanmax(np.abs(mapper.height_map().heights)) < 1.0
    assert np.isfinite(mapper.step(sensed(carried(ROBOT, 0.01))).position).all()
