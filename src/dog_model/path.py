"""A path on the floor, with a heading at every point."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dog_model.errors import InputError
from dog_model.state import Pose2D

MAX_POINTS = 1_000_000
MAX_LENGTH = 100_000.0
"""m."""
MAX_COORDINATE = 1e8
"""m. UTM coordinates fit, and doubles still resolve a micrometre."""


@dataclass(frozen=True, eq=False)
class PlanarPath:
    """A linear spline. Between two poses the heading turns the short way round."""

    poses: NDArray[np.float64]
    """(n, 3): x and y, m, and the unwrapped heading, rad."""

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
        path = cls(np.column_stack([xy, np.unwrap(_tangents(xy) if headings is None else yaw)]))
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
    def distances(self) -> NDArray[np.float64]:
        """How far along the path each pose lies, m."""
        steps = np.hypot(*np.diff(self.poses[:, :2], axis=0).T)
        return np.concatenate([[0.0], np.cumsum(steps)])

    @property
    def length(self) -> float:
        """m."""
        return float(self.distances[-1])

    def placed(self, origin: Pose2D) -> "PlanarPath":
        """This path, given in a frame that stands at `origin`, in that frame's parent."""
        cos, sin = np.cos(origin.yaw), np.sin(origin.yaw)
        return PlanarPath(
            self.poses @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) + origin
        )


def _tangents(xy: NDArray[np.float64]) -> NDArray[np.float64]:
    """The direction in which the path leaves each point; repeated points share it."""
    steps = np.diff(xy, axis=0)
    moving = np.flatnonzero(np.hypot(*steps.T) > 1e-9)
    if len(moving) == 0:
        return np.zeros(len(xy))
    leaving = moving[np.searchsorted(moving, np.arange(len(xy))).clip(max=len(moving) - 1)]
    return np.arctan2(steps[leaving, 1], steps[leaving, 0])
