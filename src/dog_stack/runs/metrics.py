"""How well a path was followed, from the true state alone."""

import math
from dataclasses import dataclass

import numpy as np

from dog_model.geometry.arrays import Array, rows_at, running_total
from dog_model.geometry.path_fitting import fitted
from dog_model.path import PlanarPath, thinned
from dog_model.state import LEGS
from dog_stack.runs.trace import Trace
from omni_gait.balance.touchdowns import TouchdownTimer
from omni_gait.gait import GaitStatus

GAIT_COLUMNS = ("stepping", "phase", "swing", "offset_x", "offset_y")
"""What a trot's `Trace` holds beyond the true state; see `gait_columns`."""

_FINISH = 0.02
"""A lap ends this close to the last point, m."""
_CORNER = 0.02
"""This close to a corner, m at size 1, the robot is at it."""
_RADIAN = 0.1
"""What a radian counts for, m, when telling how far along the path the robot is."""
_SEARCH = 0.15
"""How far along the path the nearest point is sought, m at size 1. Other laps don't count."""


def gait_columns(status: GaitStatus) -> tuple[float, ...]:
    return status.stepping, status.phase, status.swing, *status.offset


@dataclass(frozen=True)
class PathErrors:
    """For each tick of the lap."""

    time: Array
    distance: Array
    """From the body's origin to the nearest point of the path, m."""
    angle: Array
    """Yaw less the path's heading at that point, rad."""
    finished: bool


@dataclass(frozen=True)
class Metrics:
    lap_time: float
    """s; NaN if the lap was not finished."""
    distance_rmse: float
    """m."""
    angle_rmse: float
    """rad."""
    foot_hit_rmse: float
    """s; NaN if no pair of feet swung."""
    fallen: bool


def measure(errors: PathErrors, trace: Trace) -> Metrics:
    times, lags = foot_hits(trace)
    return Metrics(
        lap_time=float(errors.time[-1]) if errors.finished else math.nan,
        distance_rmse=rms(errors.distance),
        angle_rmse=rms(errors.angle),
        foot_hit_rmse=rms(lags[times <= errors.time[-1]]),
        fallen=trace.fallen,
    )


def rms(values: Array) -> float:
    return math.sqrt(np.mean(values**2)) if len(values) else math.nan


def foot_hits(trace: Trace) -> tuple[Array, Array]:
    """When each swing began, and how much later its front foot landed than its back foot, s."""
    timer, hits, lifted = TouchdownTimer(), [], [0.0, 0.0]
    contacts = trace[tuple(f"contact_{leg}" for leg in LEGS)].astype(bool).tolist()
    gait = trace["t", "stepping", "phase", "swing"].tolist()
    for (time, stepping, phase, swing), touching in zip(gait, contacts, strict=True):
        if landing := timer.update(GaitStatus(time, stepping > 0, phase, swing), touching):
            hits.append((lifted[landing.pair], landing.lag))
            lifted[landing.pair] = time
    times, lags = np.array(hits).reshape(-1, 2).T
    return times, lags


def path_errors(path: PlanarPath, trace: Trace, size: float = 1.0) -> PathErrors:
    """For a robot of `size`."""
    search = _SEARCH * max(size, 1.0)
    knots, poses = _short_segments(fitted(path))
    steps = np.diff(poses, axis=0)
    on_the_spot = np.hypot(steps[:, 0], steps[:, 1]) < 1e-9
    # The share of a segment that a pose has passed is its offset's product with this.
    axes = steps * np.where(on_the_spot[:, None], (0, 0, 1), (1, 1, 0))
    axes /= np.maximum((axes**2).sum(axis=1, keepdims=True), 1e-18)
    errors, place, finished = [], 0, False
    for pose in trace["x", "y", "yaw"]:
        first, last = np.searchsorted(knots, (knots[place] - search, knots[place] + search))
        near = slice(first, min(last + 1, len(steps)))
        away = pose - poses[near]
        away[:, 2] = (away[:, 2] + np.pi) % math.tau - np.pi
        away -= (away * axes[near]).sum(axis=1, keepdims=True).clip(0, 1) * steps[near]
        distance, angle = np.hypot(away[:, 0], away[:, 1]), away[:, 2]
        # Where the path doubles back on itself, the later stretch wins a tie.
        best = int(np.argmin(np.hypot(distance, _RADIAN * angle) - 1e-3 * knots[near]))
        if distance[best] < search:  # A short cut is no progress.
            place = first + best
        if not on_the_spot[first + best]:
            best = int(np.argmin(distance + 1e-6 * abs(angle)))
        # A corner that is turned on the spot has every heading of that turn.
        turning = np.append(angle[on_the_spot[near] & (distance < _CORNER * size)], angle[best])
        errors.append((distance[best], turning[np.argmin(np.abs(turning))]))
        slack = _FINISH if on_the_spot[place] else 4 * _FINISH
        if knots[-1] - knots[place] <= slack and math.dist(pose[:2], poses[-1, :2]) <= _FINISH:
            finished = True
            break
    distances, angles = np.array(errors).T
    return PathErrors(trace["t"][: len(errors)], distances, angles, finished)


def _short_segments(path: PlanarPath) -> tuple[Array, Array]:
    """Progress and poses, a millimetre to a centimetre apart, with the path's corners kept."""
    weighted = path.poses * (1, 1, _RADIAN)
    given = running_total(np.linalg.norm(np.diff(weighted, axis=0), axis=1))
    knots = np.sort(np.append(given, np.arange(0.0, given[-1], 0.01)))
    knots = np.append(knots[np.diff(knots // 0.001, prepend=-1) > 0], given[-1] + 1e-12)
    # A recording's jitter is no progress, so that is measured between points further apart.
    apart = thinned(weighted, _FINISH)
    progress = running_total(np.linalg.norm(np.diff(weighted[apart], axis=0), axis=1))
    return np.interp(knots, given[apart], progress), rows_at(knots, given, path.poses)
