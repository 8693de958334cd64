"""One foot's way through the air: over the ground, shin included, as fast as the servos allow."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dog_model.description.kinematics import leg_ik
from dog_model.geometry.arrays import Array, rows_at
from dog_model.jit import kernel
from dog_model.state import Vector3
from gait_library.search.clearance import leg_clearance
from gait_library.search.posture import Frame, Pose, frame_of, to_body, to_map
from gait_library.settings import CrawlSettings
from gait_library.terrain.layers import BERTH, WIDE, Grid, Terrain, look_up
from gait_library.terrain.model import Model, leg_of

POINTS = 17
_SHIN_ROOM = 0.006
"""What a swinging shin keeps from the ground. This and the following are m at size 1."""
_OBSTACLE_ROOM = 0.007
"""The foot rises this much more over what stands in its way."""
_RAISE = 0.005
_BOWS = (0.0, 0.02, -0.02, 0.04, -0.04)
_MAX_RAISES = 8
_SAMPLES = 48


class Limits(NamedTuple):
    """Of a swing, as `CrawlSettings` describes them."""

    pace: float
    speed: float
    acceleration: float
    landing_speed: float


@dataclass(frozen=True, eq=False)
class Swing:
    leg: int
    path: Array
    """(`POINTS`, 3): the foot's centre in the map frame, m."""
    times: Array
    """The soonest that the foot can pass each point, s after it lifts."""
    easing: float
    """Its motion is averaged over this time, s, which bounds its acceleration."""
    duration: float
    """s. A foot that keeps in step with another takes longer than it needs."""

    @classmethod
    def of(
        cls, terrain: Terrain, leg: int, ends: Array, body: Array, settings: CrawlSettings
    ) -> "Swing":
        """From `ends[0]` to `ends[1]`, while the body moves from `body[0]` to `body[1]`."""
        path = swing_path(terrain.model, terrain.grid, leg, ends, body, settings.lift)
        limits = Limits(
            settings.pace, settings.swing_speed, settings.swing_acceleration, settings.landing_speed
        )
        times = swing_times(terrain.model, leg, path, body, limits)
        return cls(leg, path, times, settings.easing, times[-1] + settings.easing)

    @property
    def foothold(self) -> Array:
        return np.asarray(self.path[-1])

    def at(self, share: float) -> Array:
        """The foot's place after that share of the swing's time."""
        place = min(max(share, 0.0) * _SAMPLES, _SAMPLES - 1e-9)
        before, after = self._samples[int(place)], self._samples[int(place) + 1]
        return np.asarray(before + place % 1 * (after - before))

    @cached_property
    def _samples(self) -> Array:
        times = np.linspace(0.0, self.times[-1] + self.easing, _SAMPLES + 1)
        window = times[:, None] - np.linspace(0.0, self.easing, 7)
        return np.asarray(rows_at(window, self.times, self.path).mean(axis=1))


@kernel
def swing_path(model: Model, grid: Grid, leg: int, ends: Array, poses: Array, lift: float) -> Array:
    """`POINTS` places of the foot's centre from `ends[0]` to `ends[1]`, while the body moves
    from `poses[0]` to `poses[1]`. It bows to one side where the straight way is tight."""
    best, least = np.empty((POINTS, 3)), math.inf
    for bow in _BOWS:
        path = _arch(model, grid, leg, ends, poses, lift, bow * model.size)
        trouble = 30 * abs(bow) + 40 * (path[:, 2].max() - max(ends[0, 2], ends[1, 2])) / model.size
        for i in range(2, POINTS - 2):
            foot = (path[i, 0], path[i, 1], path[i, 2])
            reached, gap, crowding, _ = leg_clearance(
                model, grid, _frame_between(poses, i), leg, foot
            )
            trouble += 0.2 * crowding + (not reached) + 2.0 * (gap < 0.0)
        if trouble < least:
            best, least = path, trouble
        if least < 1.5:
            break
    return best


@kernel
def _arch(
    model: Model, grid: Grid, leg: int, ends: Array, poses: Array, lift: float, bow: float
) -> Array:
    """Half an ellipse over the ground, whose middle lies `bow`, m, to the body's left."""
    path, shares, berth = np.empty((POINTS, 3)), np.empty(POINTS), BERTH * model.size
    left_x, left_y = -bow * math.sin(poses[0, 5]), bow * math.cos(poses[0, 5])
    for i in range(POINTS):
        angle = math.pi * i / (POINTS - 1)
        shares[i] = share = 0.5 - 0.5 * math.cos(angle)
        x = ends[0, 0] + share * (ends[1, 0] - ends[0, 0] + 4 * (1 - share) * left_x)
        y = ends[0, 1] + share * (ends[1, 1] - ends[0, 1] + 4 * (1 - share) * left_y)
        z = ends[0, 2] + share * (ends[1, 2] - ends[0, 2])
        if 0 < i < POINTS - 1:
            obstacle = max(look_up(model, grid, x, y, WIDE) - berth - z, 0.0)
            z += obstacle + min(obstacle, _OBSTACLE_ROOM * model.size) + lift * math.sin(angle)
            z = _shin_clear(model, grid, _frame_between(poses, i), leg, (x, y, z))
        path[i, 0], path[i, 1], path[i, 2] = x, y, z
    # Dipping between two obstacles gains nothing.
    for before in range(1, POINTS - 1):
        for after in range(before + 2, POINTS - 1):
            for i in range(before + 1, after):
                share = (shares[i] - shares[before]) / (shares[after] - shares[before])
                chord = path[before, 2] + share * (path[after, 2] - path[before, 2])
                path[i, 2] = max(path[i, 2], chord)
    return path


@kernel
def _shin_clear(model: Model, grid: Grid, frame: Frame, leg: int, foot: Vector3) -> float:
    """The foot's lowest height at which the shin is clear, or failing that is clearest."""
    x, y, z = foot
    hip = to_map(frame, model.hips[leg, 0], model.hips[leg, 1], model.hips[leg, 2])
    best, widest = z, -math.inf
    for _ in range(_MAX_RAISES):
        reached, gap, _, _ = leg_clearance(model, grid, frame, leg, (x, y, z))
        if reached and gap > widest:
            best, widest = z, gap
        z += _RAISE * model.size
        if widest >= _SHIN_ROOM * model.size or z > hip[2] - model.fold:
            break
    return best


@kernel
def swing_times(model: Model, leg: int, path: Array, poses: Array, limits: Limits) -> Array:
    """When the foot passes each point, s. Even times between them make a harmonic motion."""
    reach = math.hypot(_between(path, 0, POINTS - 1), 2 * (path[:, 2].max() - path[:, 2].min()))
    harmonic = math.pi * math.sqrt(reach / (2 * limits.acceleration)) / (POINTS - 1)
    times, geometry, before = np.zeros(POINTS), leg_of(model, leg), (0.0, 0.0, 0.0, 0.0)
    for i in range(POINTS):
        x, y, z = to_body(_frame_between(poses, i), path[i, 0], path[i, 1], path[i, 2])
        joints = leg_ik(geometry, x, y, z)
        if i > 0:
            length = _between(path, i - 1, i)
            span = max(length / limits.speed, harmonic)
            if i == POINTS - 1:
                span = max(span, min(length, BERTH * model.size) / limits.landing_speed)
            for joint in range(3):
                turn = abs(joints[joint] - before[joint])
                span = max(span, turn / (limits.pace * model.joint_speeds[leg, joint]))
            times[i] = times[i - 1] + span
        before = joints
    return times


@kernel
def _between(path: Array, a: int, b: int) -> float:
    x, y, z = path[b, 0] - path[a, 0], path[b, 1] - path[a, 1], path[b, 2] - path[a, 2]
    return math.sqrt(x * x + y * y + z * z)


@kernel
def _frame_between(poses: Array, point: int) -> Frame:
    a, b, share = poses[0], poses[1], point / (POINTS - 1)
    return frame_of(
        Pose(
            a[0] + share * (b[0] - a[0]),
            a[1] + share * (b[1] - a[1]),
            a[2] + share * (b[2] - a[2]),
            a[3] + share * (b[3] - a[3]),
            a[4] + share * (b[4] - a[4]),
            a[5] + share * (b[5] - a[5]),
        )
    )
