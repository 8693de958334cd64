"""A path made ready for following: evenly sampled, with a safe speed at every sample.

Progress is measured along x, y and heading together, so a turn on the spot is an ordinary stretch.
"""

import math

import numpy as np

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array, rows_at, running_total
from dog_model.path import MAX_LENGTH, PlanarPath, thinned
from dog_model.state import Pose2D, wrap_angle
from omni_gait.trot.parameters.speed_limits import SpeedLimits

_MAX_SAMPLES = 1_000_000
_SAMPLES_PER_RADIUS = 20
_MOST_SWERVE = 0.9
"""A share of the acceleration."""
_SMOOTHING = 4
"""Directions and bends are taken over this many samples each way, which also rides out jitter."""


class TrackedPath:
    def __init__(
        self, path: PlanarPath, start: Pose2D, radius: float, turn_weight: float = 1.0
    ) -> None:
        """It first leads from `start` to the path. A radian counts as `turn_weight * radius`, m."""
        self.radius = radius
        if (away := math.dist(start[:2], path.start[:2])) + path.length > MAX_LENGTH:
            raise InputError(
                f"the path starts {away / 1000:.4g} km from the robot and is"
                f" {path.length / 1000:.4g} km long; the limit is {MAX_LENGTH / 1000:g} km in all"
            )
        poses = path.poses.copy()
        poses[:, 2] += start.yaw + wrap_angle(poses[0, 2] - start.yaw) - poses[0, 2]
        weights = np.array([1.0, 1.0, turn_weight * radius])
        if np.linalg.norm((poses[0] - start) * weights) > 0.1 * radius:
            poses = np.vstack([start, poses])
        poses = poses[thinned(poses * weights, radius / _SAMPLES_PER_RADIUS)]  # Drops jitter.
        knots = running_total(np.linalg.norm(np.diff(poses, axis=0) * weights, axis=1))
        self.length = float(knots[-1])
        count = min(math.ceil(self.length / radius * _SAMPLES_PER_RADIUS), _MAX_SAMPLES)
        progress = np.linspace(0.0, self.length, max(count, 1) + 1)
        self.spacing = max(float(progress[1]), 1e-9)
        self.poses = rows_at(progress, knots, poses)
        self.tangents = self._slope(self.poses)
        """The change of x, y and heading for each metre of progress."""
        walked = PlanarPath(self.poses).distances
        self._table = np.column_stack([self.poses, self.tangents, walked[-1] - walked, walked * 0])

    def plan_speeds(self, limits: SpeedLimits, acceleration: float) -> None:
        """Slows for fast turns, for corners and for the goal, in time to brake for each."""
        (x, y, turn), heading = self.tangents.T, self.poses[:, 2]
        cos, sin = np.cos(heading), np.sin(heading)
        in_body = np.column_stack([cos * x + sin * y, cos * y - sin * x, turn])
        bends = np.linalg.norm(self._slope(self.tangents) * (1, 1, self.radius), axis=1)
        with np.errstate(divide="ignore"):
            squares = 1 / ((in_body / limits) ** 2).sum(axis=1)
            squares = np.minimum(np.minimum(squares, limits.forward**2), acceleration / bends)
        squares[-1] = 0.0
        # A velocity that swings round the body leaves less for braking. Turning with it is free.
        swerve = np.linalg.norm(self._slope(in_body[:, :2]), axis=1) - np.abs(turn) * np.hypot(x, y)
        used = np.clip(squares * swerve / acceleration, 0.0, _MOST_SWERVE)
        braking = np.cumsum(2 * acceleration * self.spacing * np.sqrt(1 - used**2))
        self._table[:, -1] = np.minimum.accumulate((squares + braking)[::-1])[::-1] - braking

    def at(self, progress: float) -> list[float]:
        """Pose, tangent, distance left to walk and the safe speed squared, in constant time."""
        place = max(0.0, min(progress, self.length)) / self.spacing
        index = min(int(place), len(self._table) - 2)
        share = place - index
        row: list[float] = np.dot((1 - share, share), self._table[index : index + 2]).tolist()
        return row

    def _slope(self, values: Array) -> Array:
        index = np.arange(len(values))
        behind, ahead = (index - _SMOOTHING).clip(0), (index + _SMOOTHING).clip(max=index[-1])
        return np.asarray(
            (values[ahead] - values[behind]) / ((ahead - behind)[:, None] * self.spacing)
        )
