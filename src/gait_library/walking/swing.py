"""One foot's way through the air: over the ground, shin included, as fast as the servos allow."""

import math

import numpy as np

from dog_model.arrays import Array
from dog_model.description.kinematics import leg_ik
from dog_model.state import Vector3
from gait_library.jit import kernel
from gait_library.search.clearance import leg_clearance
from gait_library.search.posture import Frame, Pose, frame_of, to_body, to_map
from gait_library.terrain.layers import BERTH, WIDE, Grid, look_up
from gait_library.terrain.model import Model, leg_of

POINTS = 17
_SHIN_ROOM = 0.006
"""What a swinging shin keeps from the ground. This and the following are m at size 1."""
_RAISE = 0.005
_BOWS = (0.0, 0.02, -0.02, 0.04, -0.04)
_MAX_RAISES = 8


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
    """The first and the last stretch are vertical. The middle lies `bow`, m, to the body's left."""
    path, shares = np.empty((POINTS, 3)), np.empty(POINTS)
    left_x, left_y = -bow * math.sin(poses[0, 5]), bow * math.cos(poses[0, 5])
    for i in range(POINTS):
        inner = min(max(i - 1, 0), POINTS - 3)
        shares[i] = share = 0.5 - 0.5 * math.cos(math.pi * inner / (POINTS - 3))
        x = ends[0, 0] + share * (ends[1, 0] - ends[0, 0] + 4 * (1 - share) * left_x)
        y = ends[0, 1] + share * (ends[1, 1] - ends[0, 1] + 4 * (1 - share) * left_y)
        z = ends[0, 2] + share * (ends[1, 2] - ends[0, 2])
        if 0 < i < POINTS - 1:
            z = max(z + 0.5 * BERTH * model.size, look_up(model, grid, x, y, WIDE))
            z += min(1.0, 6 * share, 8 * (1 - share)) * (lift - BERTH * model.size)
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
def swing_times(model: Model, leg: int, path: Array, poses: Array, limits: Vector3) -> Array:
    """When the foot passes each point, s. `limits`: the pace, swing speed and landing speed."""
    pace, top_speed, landing_speed = limits
    times, geometry, before = np.zeros(POINTS), leg_of(model, leg), (0.0, 0.0, 0.0, 0.0)
    for i in range(POINTS):
        x, y, z = to_body(_frame_between(poses, i), path[i, 0], path[i, 1], path[i, 2])
        joints = leg_ik(geometry, x, y, z)
        if i > 0:
            length = math.sqrt(
                (path[i, 0] - path[i - 1, 0]) ** 2
                + (path[i, 1] - path[i - 1, 1]) ** 2
                + (path[i, 2] - path[i - 1, 2]) ** 2
            )
            span = max(length / top_speed, 1e-4)
            if i == POINTS - 1:
                span += min(length, BERTH * model.size) * max(1 / landing_speed - 1 / top_speed, 0)
            for joint in range(3):
                turn = abs(joints[joint] - before[joint])
                span = max(span, turn / (pace * model.joint_speeds[leg, joint]))
            times[i] = times[i - 1] + span
        before = joints
    return times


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
