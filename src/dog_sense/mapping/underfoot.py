"""The ground that no forward camera sees, but that the robot knows by standing on it."""

import numpy as np

from dog_model.arrays import Array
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


def mark_underfoot(grid: Grid, robot: Robot, pose: Pose2D, soles: Array, start: bool) -> None:
    """Fills unknown cells under each of `soles`, (4, 3): where each foot last stood.

    Where feet and known ground lie on one plane, it fills those under the body and in the blind
    spot ahead too. At the `start`, the ground is taken to be such a plane.
    """
    size = robot.size
    near = grid.around(pose.x, pose.y, (_BLIND_AHEAD + _ROUND_THE_FEET) * size)
    places, feet = near.places, soles[:, 0] + 1j * soles[:, 1]
    for foot, height in zip(feet, soles[:, 2], strict=True):
        under = np.abs(places - foot) <= robot.foot_radius + grid.cell
        _assume(near, under, np.full(places.shape, height), size)

    middle = feet.mean()
    terms = np.column_stack([(feet - middle).real, (feet - middle).imag])
    level = soles[:, 2].mean()
    slope = np.linalg.lstsq(terms, soles[:, 2] - level, rcond=None)[0]
    slope *= np.hypot(*slope) > _LEVEL
    plane = level + slope[0] * (places - middle).real + slope[1] * (places - middle).imag
    footprint = _footprint(robot, (places - complex(pose.x, pose.y)) * np.exp(-1j * pose.yaw))
    known = footprint & np.isfinite(near.height)
    on_plane = np.abs(near.height - plane)[known] < _PLANE * size
    flat = np.abs(soles[:, 2] - level - terms @ slope).max() < _PLANE * size
    if start or (flat and on_plane.sum() >= _AGREEING * len(on_plane)):
        _assume(near, footprint, plane, size)


def _footprint(robot: Robot, places: np.ndarray) -> np.ndarray:
    """Room to turn on the spot, and the strip ahead. `places` are x + iy in the body's frame."""
    margin = _ROUND_THE_FEET * robot.size
    beside = np.abs(places.imag) <= max(foot[1] for foot in robot.stance) + margin
    ahead = beside & (places.real > 0) & (places.real <= _BLIND_AHEAD * robot.size)
    return np.asarray(ahead | (np.abs(places) <= robot.stance_radius + margin))


def _assume(grid: Grid, where: np.ndarray, heights: Array, size: float) -> None:
    """But not where a ray has passed below: that is a hole."""
    where = where & np.isnan(grid.height) & (heights < grid.upper_bound + _PLANE * size)
    grid.height[where], grid.variance[where] = heights[where], (ASSUMED * size) ** 2
