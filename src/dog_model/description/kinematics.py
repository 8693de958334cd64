"""Closed-form kinematics of one leg: a hip that rolls and pitches, in either order, and a knee.

Positions are in the body's frame, m; joint angles have the URDF's signs and zeros, rad. Inside,
angles are canonical: all zero for a straight leg that hangs down, and positive about x for the
roll and about y for the others. Every triple is in the order of the leg's joints.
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
    pitch_first: bool = False
    """If so, y is along the pitch axis, and `hip` is on the roll axis, when that is level."""
    tilt: float = 0.0
    """If it pitches first, the pitch at which the roll axis is level."""


def leg_points(leg: Leg, joints: Angles) -> tuple[Vector3, Vector3, Vector3]:
    """Where the hip, the knee and the centre of the foot are."""
    first = leg.signs[0] * joints[0] + leg.zeros[0]
    second = leg.signs[1] * joints[1] + leg.zeros[1]
    bend = leg.signs[2] * joints[2] + leg.zeros[2]
    if leg.pitch_first:
        return pitch_first_points(leg, first, second, bend)
    roll, pitch = first, second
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
    forward, left, up = body_to_leg(leg, x, y, z)
    if leg.pitch_first:
        first, second, bend, found = pitch_first_angles(leg, forward, left, up)
    else:
        first, second, bend, found = roll_first_angles(leg, forward - leg.hip[0], left, up)
    signs, zeros, lower, upper = leg.signs, leg.zeros, leg.lower, leg.upper
    return (
        signs[0] * (first - zeros[0]),
        signs[1] * (second - zeros[1]),
        signs[2] * (bend - zeros[2]),
        found
        and lower[0] <= first <= upper[0]
        and lower[1] <= second <= upper[1]
        and lower[2] <= bend <= upper[2],
    )


def roll_first_angles(
    leg: Leg, forward: float, left: float, up: float
) -> tuple[float, float, float, bool]:
    """Canonical, whatever the limits, for a foot in the leg's frame; and whether it is in reach."""
    (_, hip_y, hip_z), thigh, shin, upper = leg.hip, leg.thigh, leg.shin, leg.upper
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
    return roll, pitch, bend, True


def pitch_first_angles(
    leg: Leg, forward: float, left: float, up: float
) -> tuple[float, float, float, bool]:
    """The same. One round is exact where the hip's axes meet; a gap between them takes a few."""
    (_, side, gap), thigh, shin = leg.hip, leg.thigh, leg.shin
    spare = forward * forward + left * left + up * up - side * side - gap * gap
    height = max(-thigh - shin, min(up - gap, 0.0))
    for _ in range(50):
        cos_bend = (spare - 2 * gap * height - thigh * thigh - shin * shin) / (2 * thigh * shin)
        bend = math.copysign(math.acos(max(-1.0, min(1.0, cos_bend))), leg.lower[2] + leg.upper[2])
        foot_x, foot_z = planar_foot(leg, leg.tilt, bend)
        height_squared = side * side + foot_z * foot_z - left * left
        before, height = height, math.copysign(math.sqrt(max(height_squared, 0.0)), foot_z)
        if abs(gap * (height - before)) < 1e-13:
            break
    roll = wrap_angle(math.atan2(height, left) - math.atan2(foot_z, side))
    pitch = leg.tilt + math.atan2(-forward, -up) - math.atan2(-foot_x, -height - gap)
    found = abs(gap * (height - before)) < 1e-13 and abs(cos_bend) <= 1.0 and height_squared >= 0.0
    return wrap_angle(pitch), roll, bend, found


def pitch_first_points(
    leg: Leg, pitch: float, roll: float, bend: float
) -> tuple[Vector3, Vector3, Vector3]:
    foot_x, foot_z = planar_foot(leg, leg.tilt, bend)
    knee_x, knee_z = -leg.thigh * math.sin(leg.tilt), -leg.thigh * math.cos(leg.tilt)
    return (
        pitched_to_body(leg, pitch, roll, 0.0, 0.0),
        pitched_to_body(leg, pitch, roll, knee_x, knee_z),
        pitched_to_body(leg, pitch, roll, foot_x, foot_z),
    )


def leg_ik(leg: Leg, x: float, y: float, z: float) -> tuple[float, float, float, float]:
    """The joint angles that bring the foot nearest, and the distance by which it misses."""
    roll, pitch, knee, reached = exact_ik(leg, x, y, z)
    if reached:
        return roll, pitch, knee, 0.0
    return nearest_by_turns(leg, x, y, z) if leg.pitch_first else nearest_ik(leg, x, y, z)


def nearest_by_turns(leg: Leg, x: float, y: float, z: float) -> tuple[float, float, float, float]:
    """For a leg that pitches first: each joint in turn brings the foot as near as it can."""
    lower, upper, target = leg.lower, leg.upper, (x, y, z)
    angles, miss = [(lower[joint] + upper[joint]) / 2 for joint in range(3)], math.inf
    if abs(x) + abs(y) + abs(z) < 1e100:  # False for NaN too.
        forward, left, up = body_to_leg(leg, x, y, z)
        free = pitch_first_angles(leg, forward, left, up)[:3]
        angles = [clamp_angle(free[joint], lower[joint], upper[joint]) for joint in range(3)]
        for _ in range(8):
            for joint in (2, 1, 0):
                # The foot runs on a circle, so the squared miss is a sine, which three values fix.
                angles[joint] = 0.0
                at_zero = squared_miss(leg, angles, target)
                angles[joint] = math.pi / 2
                at_quarter = squared_miss(leg, angles, target)
                angles[joint] = math.pi
                mean = (at_zero + squared_miss(leg, angles, target)) / 2
                best = math.atan2(mean - at_quarter, mean - at_zero)
                angles[joint] = clamp_angle(best, lower[joint], upper[joint])
            before, miss = miss, math.sqrt(squared_miss(leg, angles, target))
            if before - miss < 1e-6:
                break
    signs, zeros = leg.signs, leg.zeros
    return (
        signs[0] * (angles[0] - zeros[0]),
        signs[1] * (angles[1] - zeros[1]),
        signs[2] * (angles[2] - zeros[2]),
        miss if miss > 1e-9 else 0.0,
    )


def squared_miss(leg: Leg, angles: list[float], target: Vector3) -> float:
    foot_x, foot_z = planar_foot(leg, leg.tilt, angles[2])
    x, y, z = pitched_to_body(leg, angles[0], angles[1], foot_x, foot_z)
    return (x - target[0]) ** 2 + (y - target[1]) ** 2 + (z - target[2]) ** 2


def nearest_ik(leg: Leg, x: float, y: float, z: float) -> tuple[float, float, float, float]:
    """Alternates the best pitch and bend for a roll with the best roll for those."""
    lower, upper, (hip_x, hip_y, hip_z) = leg.lower, leg.upper, leg.hip
    best = (0.0, (lower[1] + upper[1]) / 2, (lower[2] + upper[2]) / 2)
    least_miss = math.inf
    if abs(x) + abs(y) + abs(z) < 1e100:  # False for NaN too.
        forward, left, up = body_to_leg(leg, x, y, z)
        forward -= hip_x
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
    hip = leg.hip
    left = math.cos(roll) * hip[1] - math.sin(roll) * (hip[2] + z)
    up = math.sin(roll) * hip[1] + math.cos(roll) * (hip[2] + z)
    return leg_to_body(leg, hip[0] + x, left, up)


def pitched_to_body(leg: Leg, pitch: float, roll: float, x: float, z: float) -> Vector3:
    """The same for a leg that pitches first. x is along the roll axis."""
    (_, side, gap), cos, sin = leg.hip, math.cos(pitch - leg.tilt), math.sin(pitch - leg.tilt)
    left = math.cos(roll) * side - math.sin(roll) * z
    up = math.sin(roll) * side + math.cos(roll) * z + gap
    return leg_to_body(leg, cos * x + sin * up, left, cos * up - sin * x)


def body_to_leg(leg: Leg, x: float, y: float, z: float) -> Vector3:
    (ex, ey, ez), origin = leg.axes, leg.origin
    x, y, z = x - origin[0], y - origin[1], z - origin[2]
    return (
        ex[0] * x + ex[1] * y + ex[2] * z,
        ey[0] * x + ey[1] * y + ey[2] * z,
        ez[0] * x + ez[1] * y + ez[2] * z,
    )


def leg_to_body(leg: Leg, forward: float, left: float, up: float) -> Vector3:
    (ex, ey, ez), origin = leg.axes, leg.origin
    return (
        origin[0] + ex[0] * forward + ey[0] * left + ez[0] * up,
        origin[1] + ex[1] * forward + ey[1] * left + ez[1] * up,
        origin[2] + ex[2] * forward + ey[2] * left + ez[2] * up,
    )
