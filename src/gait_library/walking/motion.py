"""A plan laid out in time: a smooth path for the body, and a swing for each step.

The plan's poses give the path of the centre of pressure, which stays inside each support triangle.
The body follows it as an inverted pendulum must, so it sways little and never has to stop.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import convolve1d

from dog_model.arrays import Array, rows_at
from dog_model.state import GRAVITY, TICK
from gait_library.plan import Plan
from gait_library.search.posture import supported
from gait_library.search.validator import working_feet
from gait_library.settings import CrawlSettings
from gait_library.terrain.layers import Terrain
from gait_library.walking.support import check_stiffness
from gait_library.walking.swing import swing_path, swing_times

_START, _END = 2.5, 4.0
"""How long the body takes to start and to settle, in time constants of the pendulum."""
_SETTLE = 0.03
"""The least time on four feet between two swings, s at size 1."""
_TURN_ARM = 0.15
"""A radian of the body's turn takes as long as a shift of this much, m at size 1."""


@dataclass(frozen=True, eq=False)
class Swing:
    leg: int
    times: Array
    """When the foot passes each point of the path, s from the start of the motion."""
    path: Array
    """(n, 3): the foot's centre in the map frame, m."""

    def at(self, time: float) -> Array:
        return rows_at(time, self.times, self.path)


@dataclass(frozen=True, eq=False)
class Motion:
    feet: Array
    """(4, 3): where the feet begin."""
    swings: tuple[Swing, ...]
    body: Array
    """x, y, z, roll, pitch and yaw at every tick."""

    @classmethod
    def of(cls, terrain: Terrain, plan: Plan, settings: CrawlSettings) -> "Motion":
        check_stiffness(terrain.robot)
        lag = math.sqrt((terrain.robot.hip_height + terrain.robot.foot_radius) / GRAVITY)
        poses = np.vstack([plan.start.body, plan.poses])
        poses[:, 5] = np.unwrap(poses[:, 5])
        knots, ends = _pressure_path(terrain, plan, poses)
        changes = (knots[1::2] - knots[::2]) * (1, 1, 1, *3 * [_TURN_ARM * terrain.robot.size])
        shifts = np.linalg.norm(changes, axis=1) / settings.shift_speed
        shifts = np.maximum(shifts, _SETTLE * math.sqrt(terrain.robot.size))
        shifts[0] += _START * lag

        # Swings depend on the body's path, and that on how long they take: two rounds settle it.
        at_knots, limits = knots, (settings.pace, settings.swing_speed, settings.landing_speed)
        for _ in range(2):
            swings, times = [], [0.0]
            for i, step in enumerate(plan.steps):
                body = at_knots[2 * i + 1 : 2 * i + 3]
                path = swing_path(
                    terrain.model, terrain.grid, step.foot, ends[i], body, settings.lift
                )
                passed = (
                    times[-1]
                    + shifts[i]
                    + swing_times(terrain.model, step.foot, path, body, limits)
                )
                swings.append(Swing(step.foot, passed, path))
                times += passed[0], passed[-1]
            times.append(times[-1] + shifts[-1])
            body = _pendulum(np.array(times), knots, lag)
            at_knots = body[np.rint(np.array(times) / TICK).astype(int)]
        return cls(working_feet(terrain, plan.start)[:4, :3], tuple(swings), body)

    @property
    def duration(self) -> float:
        """s."""
        return (len(self.body) - 1) * TICK

    def body_at(self, time: float) -> Array:
        place = min(max(time, 0.0) / TICK, len(self.body) - 1.000001)
        before, after = self.body[int(place)], self.body[int(place) + 1]
        return np.asarray(before + place % 1 * (after - before))


def _pressure_path(terrain: Terrain, plan: Plan, poses: Array) -> tuple[Array, Array]:
    """Poses at the start, at each lift-off and touchdown, and at the end; and each swing's ends."""
    feet, knots, ends = working_feet(terrain, plan.start)[:4, :3], [poses[0]], []
    for i, (step, foothold) in enumerate(zip(plan.steps, plan.footholds, strict=True), 1):
        margin = supported(feet, step.foot, poses[i, 0], poses[i, 1], -math.inf)[2]
        margin = min(margin, terrain.model.margin)
        for neighbour in (poses[i - 1], poses[i + 1]):
            knot = poses[i] + 0.25 * (neighbour - poses[i])
            x, y = (poses[i, :2] + neighbour[:2]) / 2
            knot[:2] = supported(feet, step.foot, x, y, margin)[:2]
            knots.append(knot)
        ends.append([feet[step.foot].copy(), foothold])
        feet[step.foot] = foothold
    return np.array([*knots, poses[-1]]), np.array(ends)


def _pendulum(times: Array, knots: Array, lag: float) -> Array:
    """Solves body - lag² body'' = pressure, from rest at the first knot to rest at the last."""
    ticks = np.arange(0.0, times[-1] + _END * lag, TICK)
    pressure = rows_at(ticks, times, knots)
    reach = round(6 * lag / TICK)
    weights = np.exp(-np.abs(np.arange(-reach, reach + 1)) * TICK / lag)
    body = convolve1d(pressure, weights / weights.sum(), axis=0, mode="nearest")
    for end, since in ((0, ticks), (-1, ticks[-1] - ticks)):
        share = np.minimum(since / (_START * lag), 1.0)[:, None]
        body += (1 - share**2 * (3 - 2 * share)) * (knots[end] - body)
    return np.asarray(body)
