"""Fuses an outside pose that is slow, late, and at times wrong or silent."""

import math
from bisect import bisect_left
from collections import deque
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.sensing.sensors import NoiseSettings
from dog_model.state import TICK, Fix, rotate, wrap_angle
from dog_sense.odometry.kalman import POSE, YAW, Pose, filtered_pose, observe, settle
from dog_sense.records import Record

LONGEST_LAG = 5.0
"""An older fix is dropped, s."""

_PLANAR = (0, 1, 5)
_EARLIEST = 5 * TICK
"""A fix that is stamped further ahead is on another clock, s."""
_SILENCE = 3.0
"""s."""
_OUTLIER = 5.0
"""Standard deviations."""
_JUMP_TIME, _WITNESSES = 1.0, 3
"""Outliers that agree for this long, s, and are this many, mean that the pose has jumped."""
_LAG_DOUBT = 0.05
"""Of the way covered since a fix was taken, as a share of it."""


class _Comparison(NamedTuple):
    """Of a fix with the filter. Each array has the six parts of a `Pose`."""

    parts: list[int]
    """Those that the fix tells of."""
    misses: Array
    variances: Array
    way: list[float]
    """How the pose has changed since the fix was taken."""


class Fixes:
    """Compares each with where the robot was at its stamp, by a track that no fix has moved."""

    def __init__(self, kalman: Record, noise: NoiseSettings) -> None:
        self._kalman = kalman
        self._deviations = (noise.fix_position,) * 3 + (noise.fix_angle,) * 3
        self._track: deque[tuple[float, Pose]] = deque(maxlen=round(LONGEST_LAG / TICK))
        self.pose: Pose = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
        """The filter's."""
        self._stamp, self._refusal = math.nan, ""
        self._fused = -math.inf
        self._outliers: list[Fix] = []

    @property
    def fault(self) -> str:
        """Why no fix has been used lately; empty if one has."""
        if not self._track or self._track[-1][0] - self._fused < _SILENCE:
            return ""
        return f"the localiser {self._refusal or 'is silent'}; going on without it"

    def follow(self, time: float, pose: Pose) -> None:
        """Call once a tick, with the filter's pose before any fix."""
        last, self.pose = self.pose, pose
        if self._track and time < self._track[-1][0]:  # The clock has been set back.
            self._track.clear()
            self._fused, self._outliers = min(self._fused, time), []
        if self._track:
            x, y, z, roll, pitch, yaw = self._track[-1][1]
            ahead_x, ahead_y = rotate(pose[0] - last[0], pose[1] - last[1], yaw - last[5])
            pose = (
                *(x + ahead_x, y + ahead_y, z + pose[2] - last[2]),
                *(roll + pose[3] - last[3], pitch + pose[4] - last[4]),
                yaw + wrap_angle(pose[5] - last[5]),
            )
        self._track.append((time, pose))

    def localise(self, fix: Fix) -> bool:
        """Whether the fix was news, and has been believed. The first always is."""
        if fix.time == self._stamp:
            return False
        self._stamp, seen = fix.time, self._compare(fix)
        if isinstance(seen, str):
            self._refusal = seen
            return False
        if math.isfinite(self._fused) and self._is_plausible(seen):
            self._observe(seen)
        elif math.isinf(self._fused) or self._has_jumped(fix, seen):
            self._relocate(seen)
        else:
            self._refusal = "disagrees with the legs and the IMU"
            return False
        self._fused, self._outliers, self._refusal = self._track[-1][0], [], ""
        return True

    def correct(self, fix: Fix) -> None:
        """By a fix in the filter's own frame, which therefore can't have jumped."""
        seen = self._compare(fix)
        if not isinstance(seen, str) and self._is_plausible(seen):
            self._observe(seen)

    def _compare(self, fix: Fix) -> _Comparison | str:
        """Or what is wrong with the fix."""
        age = self._track[-1][0] - fix.time
        if not -_EARLIEST < age < LONGEST_LAG:
            return f"stamps its poses {age:.3g} s ago"
        seen, spreads = (*fix.position, *fix.rpy), fix.deviations or self._deviations
        parts = [i for i in (_PLANAR if fix.planar else range(6)) if 0 < spreads[i] < 1e6]
        if not (parts and math.isfinite(sum(seen[i] for i in parts))):
            return "gives no numbers"
        way, misses, variances = self._way_since(fix.time), np.zeros(6), np.full(6, np.inf)
        for i in parts:
            miss = seen[i] - (self.pose[i] - way[i])
            misses[i], variances[i] = miss if i < 3 else wrap_angle(miss), spreads[i] ** 2
        misses[3:5] = rotate(misses[3], misses[4], self.pose[5])
        variances[:3] += (_LAG_DOUBT * math.hypot(*way[:3])) ** 2
        return _Comparison(parts, misses, variances, way)

    def _way_since(self, time: float) -> list[float]:
        """How the pose has changed since then, along the filter's axes."""
        track = self._track
        index = min(bisect_left(track, time, key=itemgetter(0)), len(track) - 1)
        (early, before), (late, after), now = track[max(index - 1, 0)], track[index], track[-1][1]
        share = min(1.0, (time - early) / (late - early)) if late > early else 0.0
        way = [c - a - share * (b - a) for a, b, c in zip(before, after, now, strict=True)]
        way[:2] = rotate(way[0], way[1], self.pose[5] - now[5])
        return way

    def _is_plausible(self, seen: _Comparison) -> bool:
        doubts = seen.variances + self._kalman["covariance"].diagonal()[list(POSE)]
        return bool((seen.misses**2 / doubts).sum() < _OUTLIER**2)

    def _observe(self, seen: _Comparison) -> None:
        row, levers = self._kalman["row"], (seen.way[1], -seen.way[0])
        for i in seen.parts:
            row[POSE[i]] = 1.0
            if i < 2:
                row[YAW] = levers[i]
            observe(self._kalman, seen.misses[i], seen.variances[i])
        self._settle()

    def _has_jumped(self, fix: Fix, seen: _Comparison) -> bool:
        """Whether this outlier and those before it tell of the same motion as the track."""
        if self._outliers:
            last = self._outliers[-1]
            moved = np.subtract(self._way_since(last.time), seen.way)
            turn, length = wrap_angle(fix.rpy[2] - last.rpy[2] - moved[5]), math.hypot(*moved[:2])
            slip = max(
                0.0, abs(math.dist(fix.position[:2], last.position[:2]) - length) - length / 2
            )
            if slip**2 / seen.variances[0] + turn**2 / seen.variances[5] > 2 * _OUTLIER**2:
                self._outliers = []
        self._outliers.append(fix)
        return len(self._outliers) >= _WITNESSES and fix.time - self._outliers[0].time >= _JUMP_TIME

    def _relocate(self, seen: _Comparison) -> None:
        """Takes the fix's word for the place and the heading. The tilt stays the IMU's."""
        error, covariance = self._kalman["error"], self._kalman["covariance"]
        parts, misses, variances, way = seen
        misses[:2] += np.subtract(rotate(way[0], way[1], misses[5]), way[:2])
        for i in set(parts) - {3, 4}:
            error[POSE[i]] = misses[i]
            covariance[POSE[i]] = covariance[:, POSE[i]] = 0.0
            covariance[POSE[i], POSE[i]] = variances[i]
        self._settle()

    def _settle(self) -> None:
        settle(self._kalman)
        self.pose = filtered_pose(self._kalman)
