"""A path on the floor, with a heading at every point."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array, rows_at, running_total
from dog_model.state import Pose2D, wrap_angle

MAX_POINTS = 1_000_000
MAX_LENGTH = 100_000.0
"""m."""
MAX_COORDINATE = 1e8
"""m. UTM coordinates fit, and doubles still resolve a micrometre."""

_CHORD = 0.02
"""Directions are taken between points at least this far apart, m, which rides out jitter."""
_COMPARED, _SAME_HEADING = 200, 0.05
"""At how many places two paths are compared; and rad."""
_CORNER = 0.6
"""A sharper turn, rad, is made on the spot."""


@dataclass(frozen=True, eq=False)
class PlanarPath:
    """A linear spline. Between two poses the heading turns the short way round."""

    poses: Array
    """(n, 3): x and y, m, and the unwrapped heading, rad."""
    fitted: bool = False
    """Whether it is fitted to a plan, whose start and headings on the way are only a guide."""

    @classmethod
    def through(cls, points: ArrayLike, headings: ArrayLike | None = None) -> "PlanarPath":
        """A checked path through (n, 2) `points`. Without `headings`, it faces along itself."""
        xy = np.asarray(points, dtype=float).reshape(-1, 2)
        yaw = np.zeros(len(xy)) if headings is None else np.asarray(headings, dtype=float)
        if len(xy) == 0:
            raise InputError("the path has no points")
        if len(xy) > MAX_POINTS:
            raise InputError(f"the path has {len(xy)} points; the limit is {MAX_POINTS}")
        usable = (np.abs(np.column_stack([xy, yaw])) <= MAX_COORDINATE).all(axis=1)
        if not usable.all():
            raise InputError(
                f"point {np.argmin(usable) + 1} of the path is not a finite number"
                f" within ±{MAX_COORDINATE:g}"
            )
        path = cls(_facing_along(xy) if headings is None else np.column_stack([xy, np.unwrap(yaw)]))
        if path.length > MAX_LENGTH:
            raise InputError(f"the path is {path.length:.0f} m long; the limit is {MAX_LENGTH:g} m")
        return path

    @property
    def start(self) -> Pose2D:
        return Pose2D(*self.poses[0].tolist())

    @property
    def goal(self) -> Pose2D:
        return Pose2D(*self.poses[-1].tolist())

    @property
    def distances(self) -> Array:
        """How far along the path each pose lies, m."""
        return running_total(np.hypot(*np.diff(self.poses[:, :2], axis=0).T))

    @property
    def length(self) -> float:
        """m."""
        return float(self.distances[-1])

    def last(self, length: float) -> "PlanarPath":
        """Its end, of that `length`, m."""
        distances = self.distances
        if (start := distances[-1] - length) <= 0.0:
            return self
        first = rows_at(start, distances, self.poses)
        return PlanarPath(np.vstack([first, self.poses[distances > start]]), self.fitted)

    def retraces(self, other: "PlanarPath", tolerance: float) -> bool:
        """Whether it keeps within `tolerance`, m, of the end of `other`, and ends as that does."""
        shares = np.linspace(0.0, 1.0, _COMPARED)
        own, others = (
            rows_at(shares * path.length, path.distances, path.poses)
            for path in (self, other.last(self.length))
        )
        turn = wrap_angle(self.goal.yaw - other.goal.yaw)
        return bool(
            np.hypot(*(own - others).T[:2]).max() <= tolerance and abs(turn) < _SAME_HEADING
        )

    def repeated(self, laps: int) -> "PlanarPath":
        poses = np.tile(self.poses, (laps, 1))
        return PlanarPath.through(poses[:, :2], poses[:, 2])

    def placed(self, origin: Pose2D) -> "PlanarPath":
        """This path, given in a frame that stands at `origin`, in that frame's parent."""
        cos, sin = np.cos(origin.yaw), np.sin(origin.yaw)
        turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        return PlanarPath(self.poses @ turn + origin, self.fitted)


def thinned(points: Array, gap: float) -> list[int]:
    """The indices of the first and the last point, and of those between that lie `gap` apart."""
    rows, kept = points.tolist(), [0]
    for index, row in enumerate(rows):
        if math.dist(row, rows[kept[-1]]) >= gap:
            kept.append(index)
    return [*(kept[:-1] or [0]), len(rows) - 1]


def _facing_along(xy: Array) -> Array:
    """Poses for the points. A corner gets two: one that arrives, and one that leaves."""
    anchors = np.array(thinned(xy, _CHORD))
    chords = np.diff(xy[anchors], axis=0)
    directions = np.unwrap(np.arctan2(chords[:, 1], chords[:, 0]))
    arriving, leaving = np.append(directions[0], directions), np.append(directions, directions[-1])
    corner = np.abs(leaving - arriving) > _CORNER
    arriving[~corner] = leaving[~corner] = ((arriving + leaving) / 2)[~corner]
    places = np.column_stack([anchors, anchors + 0.5]).ravel()
    rows = np.sort(np.append(np.arange(len(xy)), anchors[corner] + 0.5))
    yaw = np.interp(rows, places, np.column_stack([arriving, leaving]).ravel())
    return np.column_stack([xy[rows.astype(int)], yaw])
