"""How well a path was followed, from the true state alone."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dog_model.path import PlanarPath
from dog_model.state import LEGS
from dog_stack.trace import Trace
from omni_gait.gait import GaitStatus
from omni_gait.touchdowns import TouchdownTimer

GAIT_COLUMNS = ("stepping", "phase", "swing", "offset_x", "offset_y")
"""What a trot's `Trace` holds beyond the true state; see `gait_columns`."""

_FINISH = 0.02
"""A lap ends this close to the last point, m."""
_RADIAN = 0.1
"""What a radian counts for, m, when telling how far along the path the robot is."""
_SEARCH = 0.15
"""How far along the path, each way, the nearest point is sought, m. Other laps don't count."""


def gait_columns(status: GaitStatus) -> tuple[float, ...]:
    return status.stepping, status.phase, status.swing, *status.offset


@dataclass(frozen=True)
class PathErrors:
    """For each tick of the lap."""

    time: NDArray[np.float64]
    distance: NDArray[np.float64]
    """From the body's origin to the nearest point of the path, m."""
    angle: NDArray[np.float64]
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
    """s."""
    fallen: bool


def measure(path: PlanarPath, trace: Trace) -> Metrics:
    errors = path_errors(path, trace)
    times, lags = foot_hits(trace)
    return Metrics(
        lap_time=float(errors.time[-1]) if errors.finished else math.nan,
        distance_rmse=rms(errors.distance),
        angle_rmse=rms(errors.angle),
        foot_hit_rmse=rms(lags[times <= errors.time[-1]]),
        fallen=trace.fallen,
    )


def rms(values: NDArray[np.float64]) -> float:
    return math.sqrt(np.mean(values**2)) if len(values) else 0.0


def foot_hits(trace: Trace) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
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


def path_errors(path: PlanarPath, trace: Trace) -> PathErrors:
    knots, poses = _short_segments(path)
    steps = np.diff(poses, axis=0)
    squares = steps[:, 0] ** 2 + steps[:, 1] ** 2
    errors, place, finished = [], 0, False
    for pose in trace["x", "y", "yaw"]:
        first, last = np.searchsorted(knots, (knots[place] - _SEARCH, knots[place] + _SEARCH))
        near = slice(first, min(last + 1, len(steps)))
        step, away = steps[near], pose - poses[near]
        along = away[:, 0] * step[:, 0] + away[:, 1] * step[:, 1]
        away -= (along / np.maximum(squares[near], 1e-18)).clip(0, 1)[:, None] * step
        distance, angle = np.hypot(away[:, 0], away[:, 1]), (away[:, 2] + np.pi) % math.tau - np.pi
        # Where the path doubles back on itself, the later stretch wins a tie.
        place = first + int(np.argmin(np.hypot(distance, _RADIAN * angle) - 1e-3 * knots[near]))
        turning_on_the_spot = squares[place] < 1e-18
        nearest = (
            place - first if turning_on_the_spot else int(np.argmin(distance + 1e-6 * abs(angle)))
        )
        errors.append((distance[nearest], angle[nearest]))
        slack = _FINISH if turning_on_the_spot else 4 * _FINISH
        if knots[-1] - knots[place] <= slack and math.dist(pose[:2], poses[-1, :2]) <= _FINISH:
            finished = True
            break
    distances, angles = np.array(errors).T
    return PathErrors(trace["t"][: len(errors)], distances, angles, finished)


def _short_segments(path: PlanarPath) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Progress and poses, a millimetre to a centimetre apart, with the path's corners kept."""
    steps = np.linalg.norm(np.diff(path.poses, axis=0) * (1, 1, _RADIAN), axis=1)
    given = np.concatenate([[0.0], np.cumsum(steps)])
    knots = np.union1d(given, np.arange(0.0, given[-1], 0.01))
    knots = np.append(knots[np.unique(knots // 0.001, return_index=True)[1]], given[-1] + 1e-12)
    return knots, np.column_stack([np.interp(knots, given, column) for column in path.poses.T])
