"""Closed-form kinematics of one leg: a roll joint, then two parallel pitch joints.

Positions are in the body's frame, m; joint angles have the URDF's signs and zeros, rad. Inside,
angles are canonical: all zero for a straight leg that hangs down, and positive about x, y and y.
The functions use scalars and `math` alone, so Numba can compile them as they stand.
"""

import math
from typing import NamedTuple

from dog_model.state import Vector3, wrap_angle

Angles = tuple[float, float, float]


class Leg(NamedTuple):
    """A leg's geometry. Its frame has x along the roll axis, and y level and to the left."""

    origin: Vector3
    """A point of the roll axis, in the body's frame."""
    axes: tuple[Vector3, Vector3, Vector3]
    """The leg frame's x, y and z, in the body's frame."""
    hip: Vector3
    """Where the pitch axis meets the foot's plane of motion, in the leg's frame at zero roll."""
    thigh: float
    shin: float
    """From the knee to the centre of the foot."""
    signs: Angles
    zeros: Angles
    """canonical = sign * joint + zero."""
    lower: Angles
    upper: Angles
    """Canonical limits. The knee's keep it on the side to which it bends when standing."""


def leg_points(leg: Leg, joints: Angles) -> tuple[Vector3, Vector3, Vector3]:
    """Where the hip, the knee and the centre of the foot are."""
    roll = leg.signs[0] * joints[0] + leg.zeros[0]
    pitch = leg.signs[1] * joints[1] + leg.zeros[1]
    bend = leg.signs[2] * joints[2] + leg.zeros[2]
    knee_x, knee_z = -leg.thigh * math.sin(pitch), -leg.thigh * math.cos(pitch)
    foot_x, foot_z = planar_foot(leg, pitch, bend)
    return (
        plane_to_body(leg, roll, 0.0, 0.0),
        plane_to_body(leg, roll, knee_x, knee_z),
        plane_to_body(leg, roll, foot_x, foot_z),
    )


def leg_fk(leg: Leg, joints: Angles) -> Vector3:
    """Where the centre of the foot is."""
    return leg_points(leg, joints)[2]


def exact_ik(leg: Leg, x: float, y: float, z: float) -> tuple[float, float, float, bool]:
    """The joint angles that put the foot there, below the hip, and whether there are any."""
    origin, (ex, ey, ez), (hip_x, hip_y, hip_z), thigh, shin, signs, zeros, lower, upper = leg
    x, y, z = x - origin[0], y - origin[1], z - origin[2]
    forward = ex[0] * x + ex[1] * y + ex[2] * z - hip_x
    left = ey[0] * x + ey[1] * y + ey[2] * z
    up = ez[0] * x + ez[1] * y + ez[2] * z
    drop_squared = left * left + up * up - hip_y * hip_y
    if not drop_squared > 0.0:
        return 0.0, 0.0, 0.0, False
    drop = math.sqrt(drop_squared)
    down = drop + hip_z
    cos_bend = (forward * forward + down * down - thigh * thigh - shin * shin) / (2 * thigh * shin)
    if not -1.0 <= cos_bend <= 1.0:
        return 0.0, 0.0, 0.0, False
    roll = math.atan2(up * hip_y + left * drop, left * hip_y - up * drop)
    bend = math.acos(cos_bend) if upper[2] > 0.0 else -math.acos(cos_bend)
    pitch = math.atan2(-forward, down) - math.atan2(shin * math.sin(bend), thigh + shin * cos_bend)
    return (
        signs[0] * (roll - zeros[0]),
        signs[1] * (pitch - zeros[1]),
        signs[2] * (bend - zeros[2]),
        lower[0] <= roll <= upper[0]
        and lower[1] <= pitch <= upper[1]
        and lower[2] <= bend <= upper[2],
    )


def leg_ik(leg: Leg, x: float, y: float, z: float) -> tuple[float, float, float, float]:
    """The joint angles that bring the foot nearest, and the distance by which it misses."""
    roll, pitch, knee, reached = exact_ik(leg, x, y, z)
    if reached:
        return roll, pitch, knee, 0.0
    return nearest_ik(leg, x, y, z)


def nearest_ik(leg: Leg, x: float, y: float, z: float) -> tuple[float, float, float, float]:
    """Alternates the best pitch and bend for a roll with the best roll for those."""
    lower, upper, (hip_x, hip_y, hip_z) = leg.lower, leg.upper, leg.hip
    best = (0.0, (lower[1] + upper[1]) / 2, (lower[2] + upper[2]) / 2)
    least_miss = math.inf
    if abs(x) + abs(y) + abs(z) < 1e100:  # False for NaN too.
        (ex, ey, ez), origin = leg.axes, leg.origin
        x, y, z = x - origin[0], y - origin[1], z - origin[2]
        forward = ex[0] * x + ex[1] * y + ex[2] * z - hip_x
        left, up = ey[0] * x + ey[1] * y + ey[2] * z, ez[0] * x + ez[1] * y + ez[2] * z
        bearing, radius = math.atan2(up, left), math.hypot(left, up)
        spread = math.atan2(math.sqrt(max(radius * radius - hip_y * hip_y, 0.0)), hip_y)
        for start in (bearing + spread, bearing - spread, lower[0], upper[0]):
            roll = clamp_angle(start, lower[0], upper[0])
            for _ in range(8):
                side, height = radius * math.cos(bearing - roll), radius * math.sin(bearing - roll)
                pitch, bend, planar_miss = nearest_in_plane(leg, forward, height - hip_z)
                miss = math.hypot(planar_miss, side - hip_y)
                if miss < least_miss - 1e-9:
                    best, least_miss = (roll, pitch, bend), miss
                foot_bearing = math.atan2(planar_foot(leg, pitch, bend)[1] + hip_z, hip_y)
                previous, roll = roll, clamp_angle(bearing - foot_bearing, lower[0], upper[0])
                if abs(roll - previous) < 1e-4:
                    break
    signs, zeros = leg.signs, leg.zeros
    return (
        signs[0] * (best[0] - zeros[0]),
        signs[1] * (best[1] - zeros[1]),
        signs[2] * (best[2] - zeros[2]),
        least_miss if least_miss > 1e-9 else 0.0,
    )


def nearest_in_plane(leg: Leg, x: float, z: float) -> tuple[float, float, float]:
    """Pitch, bend and miss. The answer is exact, or lies on the limit of one of the joints."""
    thigh, shin, lower, upper = leg.thigh, leg.shin, leg.lower, leg.upper
    cos_bend = (x * x + z * z - thigh * thigh - shin * shin) / (2 * thigh * shin)
    free_bend = math.copysign(math.acos(max(-1.0, min(1.0, cos_bend))), lower[2] + upper[2])
    best = (0.0, 0.0, math.inf)
    for case, angle in enumerate((free_bend, lower[2], upper[2], lower[1], upper[1])):
        if case < 3:
            bend = clamp_angle(angle, lower[2], upper[2])
            lead = math.atan2(shin * math.sin(bend), thigh + shin * math.cos(bend))
            pitch = clamp_angle(math.atan2(-x, -z) - lead, lower[1], upper[1])
        else:
            pitch = angle
            aim = math.atan2(-x - thigh * math.sin(pitch), -z - thigh * math.cos(pitch))
            bend = clamp_angle(aim - pitch, lower[2], upper[2])
        foot_x, foot_z = planar_foot(leg, pitch, bend)
        miss = math.hypot(foot_x - x, foot_z - z)
        if miss < best[2]:
            best = (pitch, bend, miss)
    return best


def clamp_angle(angle: float, lower: float, upper: float) -> float:
    """The angle within the limits that points most nearly the same way."""
    middle = (lower + upper) / 2
    return max(lower, min(upper, middle + wrap_angle(angle - middle)))


def planar_foot(leg: Leg, pitch: float, bend: float) -> tuple[float, float]:
    """The foot's x and z from the hip, in its plane of motion."""
    return (
        -leg.thigh * math.sin(pitch) - leg.shin * math.sin(pitch + bend),
        -leg.thigh * math.cos(pitch) - leg.shin * math.cos(pitch + bend),
    )


def plane_to_body(leg: Leg, roll: float, x: float, z: float) -> Vector3:
    """A point of the foot's plane of motion, given from the hip, in the body's frame."""
    (ex, ey, ez), origin, hip = leg.axes, leg.origin, leg.hip
    forward = hip[0] + x
    left = math.cos(roll) * hip[1] - math.sin(roll) * (hip[2] + z)
    up = math.sin(roll) * hip[1] + math.cos(roll) * (hip[2] + z)
    return (
        origin[0] + ex[0] * forward + ey[0] * left + ez[0] * up,
        origin[1] + ex[1] * forward + ey[1] * left + ez[1] * up,
        origin[2] + ex[2] * forward + ey[2] * left + ez[2] * up,
    )
