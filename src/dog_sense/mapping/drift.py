"""Finds the odometry's drift from how clouds and feet miss the map: a Kalman filter on x, y, z
and yaw."""

import math
from typing import NamedTuple

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from dog_model.robot import Robot
from dog_model.state import Pose2D, rotate
from dog_sense.mapping.cloud import Cloud
from dog_sense.mapping.grid import Grid
from dog_sense.mapping.underfoot import ASSUMED

_WANDER = np.array([0.006, 0.006, 0.02, 0.01])
"""The drift of x, y, z (m) and yaw (rad) over the first metre, at size 1; then as the root."""
_CREEP = 0.01
"""Time alone makes it drift as walking at this speed does, m/s at size 1."""
_INDEPENDENT = 40
"""A cloud's errors are so alike that it counts as no more points than this."""
_STRIDE = 3
"""Every so many points are matched."""
_SOLE_NOISE = 0.008
"""Of a sole's height at one frame, m at size 1. The joints' error is the same at the next."""
_TILT = 0.003
"""Of the roll and pitch with which a cloud was placed, rad."""
_STEEPEST = 1.5
"""A cell at a wall has the wall's top, which says little of where the wall is."""
_OUTLIER = 2.5
"""A point that misses by this many standard deviations counts half."""


class Correction(NamedTuple):
    """Where odom lies in the map frame."""

    origin: Pose2D = Pose2D()
    height: float = 0.0


class DriftFilter:
    def __init__(self, robot: Robot) -> None:
        self.correction = Correction()
        self._size = size = robot.size
        # A localiser's x, y and yaw don't drift.
        free = np.array([0, 0, 1, 0]) if robot.sensors.localiser else 1
        self._growth = np.diag(free * _WANDER**2 * [size, size, size, 1 / size])
        self._covariance: np.ndarray = np.zeros((4, 4))

    def predict(self, distance: float, elapsed: float) -> None:
        self._covariance += self._growth * (distance + _CREEP * self._size * elapsed)

    def update(self, grid: Grid, cloud: Cloud, soles: Array, body: Array) -> None:
        """`cloud`, the standing `soles` and the `body`'s origin were placed with `correction`."""
        surest = (ASSUMED * self._size / 2) ** 2
        points, variances = cloud.points[::_STRIDE].copy(), cloud.variances[::_STRIDE].copy()
        seen, count = _normal_equations(grid, points, variances, body, surest)
        seen *= min(1.0, _INDEPENDENT / max(count, 1))
        variances = np.full(len(soles), (_SOLE_NOISE * self._size) ** 2)
        felt, _ = _normal_equations(grid, soles, variances, body, math.inf)
        # Roll and pitch are solved for too, so that their errors are not taken for drift.
        prior = np.diag([0, 0, 0, 0, _TILT**2, _TILT**2])
        prior[:4, :4] = self._covariance
        information, pull = (seen + felt)[:, :6], (seen + felt)[:, 6]
        posterior = np.linalg.solve(np.eye(6) + prior @ information, prior)
        dx, dy, dz, turn = (posterior @ pull)[:4].tolist()
        self._covariance = posterior[:4, :4]
        origin, height = self.correction
        x, y = rotate(origin.x - body[0], origin.y - body[1], turn)
        moved = Pose2D(float(body[0] + x + dx), float(body[1] + y + dy), origin.yaw + turn)
        self.correction = Correction(moved, height + dz)


@kernel
def _normal_equations(
    grid: Grid, points: Array, variances: Array, pivot: Array, most_variance: float
) -> tuple[Array, int]:
    """For the shift in x, y and z and the turn in yaw, roll and pitch that lay `points` on the map.

    The matrix, with the right-hand side as its last column; and how many points took part.
    """
    equations, terms, count = np.zeros((6, 7)), np.empty(7), 0
    for k in range(len(points)):
        u = points[k, 0] / grid.cell - grid.first_column
        v = points[k, 1] / grid.cell - grid.first_row
        if not (2 <= v < grid.height.shape[0] - 2 and 2 <= u < grid.height.shape[1] - 2):
            continue
        row, column = int(v + 0.5), int(u + 0.5)
        level, rise_x, rise_y, roughness, variance = _plane_at(grid, row, column)
        if not (variance < most_variance and rise_x**2 + rise_y**2 < _STEEPEST**2):
            continue
        level += grid.cell * (rise_x * (u - column) + rise_y * (v - row))
        # A slope no greater than the map's noise is no hold against sliding.
        noise = 4 * (variance + roughness) / grid.cell**2
        hold = max(1 - noise / (rise_x**2 + rise_y**2 + 1e-12), 0.0)
        x, y = points[k, 0] - pivot[0], points[k, 1] - pivot[1]
        terms[0], terms[1], terms[2] = -hold * rise_x, -hold * rise_y, 1.0
        terms[3], terms[4], terms[5] = hold * (rise_x * y - rise_y * x), y, -x
        terms[6] = level - points[k, 2]
        variance += variances[k] + roughness
        weight = 1 / variance / (1 + terms[6] ** 2 / (_OUTLIER**2 * variance)) ** 2
        for i in range(6):
            for j in range(7):
                equations[i, j] += weight * terms[i] * terms[j]
        count += 1
    return equations, count


@kernel
def _plane_at(grid: Grid, row: int, column: int) -> tuple[float, float, float, float, float]:
    """Through 3 x 3 cells: its height, its slopes along x and y, the cells' mean square distance
    from it, and their mean variance. NaN if one is unknown."""
    level = rise_x = rise_y = variance = roughness = 0.0
    for i in range(-1, 2):
        for j in range(-1, 2):
            height = grid.height[row + i, column + j]
            level, variance = level + height / 9, variance + grid.variance[row + i, column + j] / 9
            rise_x, rise_y = rise_x + j * height / 6, rise_y + i * height / 6
    for i in range(-1, 2):
        for j in range(-1, 2):
            roughness += (grid.height[row + i, column + j] - level - j * rise_x - i * rise_y) ** 2
    return level, rise_x / grid.cell, rise_y / grid.cell, roughness / 6, variance
