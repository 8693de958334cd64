"""Takes a plan up where the robot is, and as it faces, without a stop."""

import numpy as np

from dog_model.geometry.arrays import Array, rows_at, running_total
from dog_model.path import PlanarPath
from dog_model.state import Pose2D, wrap_angle

_REACH = 1.5
"""From further off, the robot first walks to the path. This and the rest are in stance radii."""
_SHORT = 2.0
"""Over less than this, facing along the path is not worth the two turns."""
_MERGE = 4.0
"""The distance over which the robot moves onto the path."""
_TURN = 0.75
"""Each such distance leaves 1/e of the turn toward the path's heading."""
_THERE = 0.2
_STEP = 0.05


def joined(
    path: PlanarPath, pose: Pose2D, radius: float, distance_left: float | None = None
) -> PlanarPath:
    """What lies ahead of `pose`, bent to start there; the whole path, if it is too far away.

    Where a path passes by twice, the stretch with about `distance_left` to go, m, is taken.
    """
    weights = np.array([1.0, 1.0, 1e-3 * radius if path.fitted else radius])
    poses = np.vstack([path.poses, path.goal])
    steps, away = np.diff(poses, axis=0) * weights, pose - poses[:-1]
    middles = away[:, 2] - steps[:, 2] / weights[2] / 2
    away[:, 2] += (middles + np.pi) % (2 * np.pi) - np.pi - middles
    away *= weights
    shares = ((away * steps).sum(axis=1) / (steps**2).sum(axis=1).clip(1e-18)).clip(0, 1)
    gaps = np.linalg.norm(away - shares[:, None] * steps, axis=1)
    passed = path.distances + shares * np.hypot(steps[:, 0], steps[:, 1])
    expected = 0.0 if distance_left is None else path.length - distance_left
    doubts = np.minimum(
        0.01 * np.abs(passed - expected), np.inf if distance_left is None else 0.25 * radius
    )
    best = int(np.argmin(gaps + doubts))
    if gaps[best] > _REACH * radius:
        return path
    first = poses[best] + shares[best] * (poses[best + 1] - poses[best])
    ahead = np.vstack([first, poses[best + 1 :]])
    return _merged(ahead, pose, radius) if path.fitted else PlanarPath(ahead)


def _merged(poses: Array, pose: Pose2D, radius: float) -> PlanarPath:
    walked = PlanarPath(poses).distances
    if walked[-1] < _THERE * radius:
        return PlanarPath(poses[-1:], fitted=True)
    # Turns on the spot must keep their place among the added poses.
    knots = running_total(np.diff(walked) + 1e-9)
    span = min(_MERGE * radius, walked[-1])
    places = np.union1d(knots, np.arange(0.0, span, _STEP * radius))
    poses, share = rows_at(places, knots, poses), (places / span).clip(max=1)
    poses[:, :2] += np.outer(1 - share**2 * (3 - 2 * share), pose[:2] - poses[0, :2])
    if walked[-1] < _SHORT * radius:
        poses = np.vstack([poses, poses[-1]])
        poses[:-1, 2], poses[-1, 2] = pose.yaw, pose.yaw + wrap_angle(poses[-1, 2] - pose.yaw)
    else:
        left = np.exp(-places / (_TURN * radius)) * (1 - share**4)
        poses[:, 2] += left * wrap_angle(pose.yaw - poses[0, 2])
    return PlanarPath(poses, fitted=True)
