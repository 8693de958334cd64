"""Turns a grid planner's steps, or a recording's samples, into a smooth path."""

import math
from itertools import pairwise

import numpy as np

from dog_model.geometry.arrays import Array, running_total
from dog_model.path import PlanarPath

_COARSEST = 0.25
"""Points further apart than this, m, are waypoints, not cells."""
_FINEST = 0.02
"""m. Closer points at one heading are a drawing or a recording, not a plan."""
_LEAST_STEPS = 8
_STIFFNESS = 5.0**4
"""The spline evens out what is shorter than about five steps each way."""
_ATTEMPTS = 20
_ROUGH = 0.2
"""A larger change, rad, from one point's turn to the next's is not a curve's."""
_CORNER, _STRAIGHT_STEPS = 1.2, 4
"""A sharper turn, rad, with this many straight steps on each side, is meant."""
_LEAST_SAMPLES = 100
_JITTER = (0.0002, 0.02)
"""Less noise than this, m, slows no robot, and more may be the path itself."""
_JITTER_REACH = 6.0
"""How far a point may be moved, in standard deviations of the noise."""


def looks_planned(path: PlanarPath) -> bool:
    """Whether a path from a message is a planner's, which sets no heading but the last."""
    steps = np.diff(path.distances)
    if len(steps) < _LEAST_STEPS:
        return False
    return _unset(path) and _FINEST <= float(np.median(steps)) <= _COARSEST


def fitted(path: PlanarPath, planned: bool = False) -> PlanarPath:
    """The path itself, unless it is known to be `planned`, or is seen to step from cell to cell.

    Then it is smoothed, and faces along itself if its headings are unset or only repeat its steps.
    """
    moves = np.append(True, np.diff(path.distances) > 1e-9)
    xy, yaw = path.poses[moves, :2], path.poses[moves, 2]
    if path.fitted:
        return path
    if len(xy) < 2:
        return PlanarPath(path.poses[-1:], fitted=True) if planned and _unset(path) else path
    steps = np.diff(xy, axis=0)
    lengths, directions = np.hypot(*steps.T), np.arctan2(steps[:, 1], steps[:, 0])
    step, turns = float(np.median(lengths)), _wrapped(np.diff(directions))
    corners = _corners(turns)
    bends = np.where(corners, 0.0, turns)
    rough = step <= _COARSEST and (np.abs(np.diff(bends)) > _ROUGH).any()
    if not (planned or (rough and _on_a_grid(lengths / step, turns))):
        return path
    if rough:
        ends = [0, *(np.flatnonzero(corners) + 1).tolist(), len(xy) - 1]
        pieces = [_spline(xy[first : last + 1], step)[:-1] for first, last in pairwise(ends)]
        xy = np.vstack([*pieces, xy[-1]])
    along = np.abs(_wrapped(yaw[1:-1] - directions[:-1] - turns / 2)) <= np.abs(turns) / 2 + 0.1
    if not (_unset(path) or (len(along) > 0 and along.mean() > 0.9)):
        return PlanarPath.through(xy, np.append(yaw[:-1], path.goal.yaw)) if rough else path
    poses = PlanarPath.through(xy).poses
    # A planner ends on the goal's heading. Any other path may only have run on.
    if planned or _unset(path) or abs(_wrapped(path.goal.yaw - directions[-1])) > 0.1:
        poses = np.vstack([poses, path.goal])
        poses[:, 2] = np.unwrap(poses[:, 2])
    return PlanarPath(poses, fitted=True)


def from_samples(points: Array, headings: Array | None) -> PlanarPath:
    """The path of a file's rows: fitted if it is a grid's, and without a recording's jitter."""
    path = fitted(PlanarPath.through(points, headings))
    if path.fitted or len(points) < _LEAST_SAMPLES:
        return path
    # White noise of one standard deviation gives second differences of this typical length.
    bends = float(np.median(np.hypot(*np.diff(points, 2, axis=0).T)))
    noise, step = bends / 2.88, np.median(np.hypot(*np.diff(points, axis=0).T))
    if not (_JITTER[0] < noise < _JITTER[1] and bends > 0.5 * step):
        return path
    for reach in (64, 32, 16, 8, 4, 2):
        smooth = np.column_stack([_running_mean(axis, reach) for axis in points.T])
        if np.hypot(*(smooth - points).T).max() < _JITTER_REACH * noise:
            turned = None if headings is None else _running_mean(np.unwrap(headings), reach)
            return PlanarPath.through(smooth, turned)
    return path


def _running_mean(values: Array, reach: int) -> Array:
    """Mirrored through the ends, so that they stay."""
    window = np.hanning(2 * reach + 3)[1:-1]
    padded = np.pad(values, reach, "reflect", reflect_type="odd")
    return np.asarray(np.convolve(padded, window / window.sum(), "valid"))


def _unset(path: PlanarPath) -> bool:
    """No planner comes back to its start, so a lap at the heading 0 is meant."""
    closed = math.dist(path.start[:2], path.goal[:2]) < 0.01 * path.length
    return not (closed or path.poses[:-1, 2].any())


def _on_a_grid(lengths: Array, turns: Array) -> bool:
    """`lengths` are in typical steps. The first and the last may lead to a cell's centre."""
    regular = (np.abs(np.sin(4 * turns)) < 0.05) & (np.abs(np.log(lengths[1:])) < 0.4)
    return len(lengths) >= _LEAST_STEPS and bool(regular[1:-1].mean() > 0.9)


def _corners(turns: Array) -> Array:
    bent = np.pad(np.abs(turns) > 0.05, _STRAIGHT_STEPS - 1, constant_values=True)
    nearby = np.convolve(bent, np.ones(2 * _STRAIGHT_STEPS - 1), "same")
    return np.asarray(
        (np.abs(turns) > _CORNER) & (nearby[_STRAIGHT_STEPS - 1 :][: len(turns)] == 1)
    )


def _spline(xy: Array, step: float) -> Array:
    """The points, moved onto a line or a smoothing spline within a step of each. The ends stay."""
    from scipy.interpolate import make_smoothing_spline

    cells = (xy - xy[0]) / step
    along = running_total(np.hypot(*np.diff(cells, axis=0).T))
    smooth, weights = np.outer(along / along[-1], cells[-1]), np.ones(len(xy))
    weights[[0, -1]] = 1e6
    for attempt in range(_ATTEMPTS):
        gaps = np.hypot(*(smooth - cells).T)
        if gaps.max() <= 1.0:
            return np.vstack([xy[0], xy[0] + step * smooth[1:-1], xy[-1]])
        if len(xy) < 5:
            break
        if attempt:  # Only where it strays, so that one tight bend doesn't make the rest wiggle.
            weights[gaps > 0.9] *= 3
        splines = (make_smoothing_spline(along, axis, weights, _STIFFNESS) for axis in cells.T)
        smooth = np.column_stack([spline(along) for spline in splines])
    return xy


def _wrapped(angles: Array) -> Array:
    return (angles + math.pi) % math.tau - math.pi
