"""The ground that no forward camera sees, but that the robot knows by standing on it.

Assumed ground must not beget more of itself, or the robot would walk off a table sideways.
"""

import numpy as np
from numpy.typing import NDArray

from dog_model.geometry.arrays import Array
from dog_model.robot import Robot
from dog_model.state import Pose2D
from dog_sense.mapping.grid import Grid

ASSUMED = 0.01
"""The standard deviation of ground that was not seen. Lengths here are m at size 1."""
_ROUND_THE_FEET = 0.065
_BLIND_AHEAD = 0.3
"""From the body's origin to where a forward camera's view of the floor begins, at most."""
_PLANE = 0.008
"""How far feet and ground may lie from a plane and still be on it."""
_LEVEL = 0.06
"""A smaller slope between the feet is more likely the joints' error, as rise over run."""
_AGREEING = 0.7
"""The share of the known ground round the robot that must lie on the feet's plane."""
_STEP = 0.02
"""A foot that stands this far from where it stood has taken a step."""

Mask = NDArray[np.bool_]


class Underfoot:
    def __init__(self, robot: Robot, grid: Grid, pose: Pose2D, soles: Array) -> None:
        """The robot starts on a plane, with room to turn. `soles`, (4, 3), are where it stands."""
        self._robot, self._soles = robot, soles.copy()
        self._stepped_blind = np.zeros(4, bool)
        """Whether each foot's last step was onto unknown ground."""
        self._has_stepped = False
        near = self._near(grid, pose)
        self._assume(near, self._room_to_turn(near, pose), self._plane(near)[0])

    def mark(self, grid: Grid, pose: Pose2D, soles: Array, standing: Mask) -> None:
        """Fills unknown cells under the standing feet; and on a plane, the blind spot ahead."""
        robot, near = self._robot, self._near(grid, pose)
        places = near.places
        for leg in np.flatnonzero(standing):
            distances = np.abs(places - complex(*soles[leg, :2]))
            if np.linalg.norm(soles[leg] - self._soles[leg]) > _STEP * robot.size:
                self._has_stepped = True
                self._stepped_blind[leg] = np.isnan(near.height.flat[distances.argmin()])
            self._soles[leg] = soles[leg]
            under = distances <= robot.foot_radius + grid.cell
            self._assume(near, under, np.full(places.shape, soles[leg, 2]))
        (plane, flat), room = self._plane(near), self._room_to_turn(near, pose)
        plane = self._tilted_to_seen(near, pose, plane)
        if not self._has_stepped:  # The estimate is still settling, and the seen ground with it.
            assumed = np.isfinite(near.height) & ~self._seen(near)
            near.height[assumed] = plane[assumed]
        on_plane = (
            np.abs(near.height - plane)[room & np.isfinite(near.height)] < _PLANE * robot.size
        )
        if not (flat and on_plane.sum() >= _AGREEING * len(on_plane)):
            return
        # No planner steps onto unknown ground. Someone has driven it there, as to a new start.
        if self._stepped_blind.sum() >= 2:
            self._stepped_blind[:] = False
            self._assume(near, room, plane)
        self._assume(near, self._blind_spot(near, pose, plane), plane)

    def _near(self, grid: Grid, pose: Pose2D) -> Grid:
        return grid.around(pose.x, pose.y, (_BLIND_AHEAD + _ROUND_THE_FEET) * self._robot.size)

    def _plane(self, grid: Grid) -> tuple[Array, bool]:
        """The height of the feet's plane in each cell, and whether they all lie on it."""
        middle = self._soles.mean(axis=0)
        terms, rises = self._soles[:, :2] - middle[:2], self._soles[:, 2] - middle[2]
        slope = np.linalg.lstsq(terms, rises, rcond=None)[0]
        slope *= np.hypot(*slope) > _LEVEL
        away = grid.places - complex(*middle[:2])
        flat = np.abs(rises - terms @ slope).max() < _PLANE * self._robot.size
        return middle[2] + slope[0] * away.real + slope[1] * away.imag, bool(flat)

    def _tilted_to_seen(self, grid: Grid, pose: Pose2D, plane: Array) -> Array:
        """Turned about the feet's middle to meet the seen ground that lies close to it.

        Joints and a fresh estimate each err by a degree, which would put a step where they meet.
        """
        away, size = grid.places - complex(*self._soles.mean(axis=0)[:2]), self._robot.size
        misses = grid.height - plane
        close = self._seen(grid) & (np.abs(misses) < 2 * _PLANE * size)
        close &= np.abs(grid.places - complex(pose.x, pose.y)) <= _BLIND_AHEAD * size
        terms = np.column_stack([away.real[close], away.imag[close]])
        # The ridge keeps a few cells from turning it far.
        slope = np.linalg.solve(
            terms.T @ terms + 0.1 * size**2 * np.eye(2), terms.T @ misses[close]
        )
        return np.asarray(plane + slope[0] * away.real + slope[1] * away.imag)

    def _seen(self, grid: Grid) -> Mask:
        return np.asarray(grid.variance < (ASSUMED * self._robot.size) ** 2)

    def _room_to_turn(self, grid: Grid, pose: Pose2D) -> Mask:
        radius = self._robot.stance_radius + _ROUND_THE_FEET * self._robot.size
        return np.asarray(np.abs(grid.places - complex(pose.x, pose.y)) <= radius)

    def _blind_spot(self, grid: Grid, pose: Pose2D, plane: Array) -> Mask:
        """In each lane ahead of the body, up to the first seen ground, unless that lies lower."""
        robot, size = self._robot, self._robot.size
        local = (grid.places - complex(pose.x, pose.y)) * np.exp(-1j * pose.yaw)
        half_width = max(foot[1] for foot in robot.stance) + _ROUND_THE_FEET * size
        strip = (np.abs(local.imag) <= half_width) & (local.real > 0)
        strip &= local.real <= _BLIND_AHEAD * size
        lanes = ((local.imag + half_width) / (2 * grid.cell)).astype(int) * strip
        seen = strip & self._seen(grid)
        lower = np.where(seen, grid.height, grid.upper_bound) < plane - 2 * _PLANE * size
        first_seen, first_lower = np.full((2, lanes.max() + 1), np.inf)
        np.minimum.at(first_seen, lanes[seen], local.real[seen])
        np.minimum.at(first_lower, lanes[strip & lower], local.real[strip & lower])
        reach = np.where(first_seen < first_lower, first_seen + grid.cell, 0.0)
        return np.asarray(strip & (local.real < reach[lanes]))

    def _assume(self, grid: Grid, where: Mask, heights: Array) -> None:
        """But not where a ray has passed below: that is a hole."""
        size = self._robot.size
        where = where & np.isnan(grid.height) & (heights < grid.upper_bound + _PLANE * size)
        grid.height[where], grid.variance[where] = heights[where], (ASSUMED * size) ** 2
