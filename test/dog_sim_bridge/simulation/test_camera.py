import numpy as np
import pytest

from dog_model.geometry.rotations import pose_matrix
from dog_model.sensing.camera import CameraSettings
from dog_sim_bridge.simulation.camera import DepthCamera
from looking import carried, ground
from robots import littledog


def on_the_map(frame, truth):
    pose = pose_matrix(truth.position, truth.rpy) @ CameraSettings().mount
    return frame.points @ pose[:3, :3].T + pose[:3, 3]


def test_a_perfect_cameras_points_lie_on_the_ground():
    hills = ground(lambda x, y: 0.02 * np.sin(9 * x) * np.cos(7 * y))
    truth = carried(littledog(), 0.0, 0.1, -0.05, 0.3)
    x, y, z = on_the_map(DepthCamera(littledog(), 0, hills).render(truth), truth).T
    assert len(z) > 8000 and np.abs(z - hills.height_at(x, y)).max() < 1e-4


def test_it_sees_nothing_behind_a_wall_nor_off_the_map():
    wall = ground(lambda x, y: 0.1 * (abs(x - 0.4) < 0.005))
    truth = carried(littledog(), 0.0, y=0.7)
    x, y, _ = on_the_map(DepthCamera(littledog(), 0, wall).render(truth), truth).T
    shadow_end = 0.15 + 0.25 * 0.21 / 0.11
    assert not ((x > 0.41) & (x < shadow_end - 0.01)).any() and (x > shadow_end).any()
    assert 0.79 < y.max() < 0.8


def test_it_sees_a_raised_leg():
    robot = littledog()
    joints = robot.inverse([(0.25, 0.06, -0.05), *robot.stance[1:]])[0]
    truth = carried(robot, 0.0, joints=joints)
    points = on_the_map(DepthCamera(robot).render(truth), truth)
    foot = np.add(robot.feet(joints)[0], truth.position)
    assert (points[:, 2] > 0.01).sum() > 50
    assert np.linalg.norm(points - foot, axis=1).min() == pytest.approx(robot.foot_radius, rel=0.2)


def test_frames_come_at_15_hz_and_50_ms_late():
    camera = DepthCamera(littledog())
    shown = [(tick / 100, camera.exposure(carried(littledog(), tick / 100))) for tick in range(204)]
    lags = [now - truth.time for now, truth in shown if truth]
    assert lags == pytest.approx([0.05] * 30)


def test_noise_and_dropout_are_those_of_the_benchmark():
    camera, truth = DepthCamera(littledog(), 2001), carried(littledog(), 0.0)
    frames = [camera.render(truth).points for _ in range(30)]
    depths = {}
    for x, y, z in np.vstack([frame[np.abs(frame[:, 0] / frame[:, 2]) < 0.1] for frame in frames]):
        depths.setdefault((round(x / z, 5), round(y / z, 5)), []).append(z)
    scores = [np.std(z, ddof=1) / (0.0005 + 0.02 * np.mean(z) ** 2) for z in depths.values()]
    assert np.mean(scores) == pytest.approx(1.0, abs=0.04)
    assert np.mean([len(z) for z in depths.values()]) / 30 == pytest.approx(0.95, abs=0.01)
