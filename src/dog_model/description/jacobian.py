"""How a foot moves with its leg's joints."""

import math
from collections.abc import Sequence

from dog_model.description.kinematics import Leg, leg_fk
from dog_model.state import Vector3

Jacobian = tuple[Vector3, Vector3, Vector3]
"""For each joint, the foot's velocity in the body's frame at a unit speed, m/rad."""

_NUDGE = 1e-6
"""rad."""


def leg_jacobian(leg: Leg, joints: Sequence[float]) -> Jacobian:
    if leg.pitch_first:
        return _by_differences(leg, *joints)
    _, (ex, ey, ez), (_, hip_y, hip_z), thigh, shin, signs, zeros, *_ = leg
    roll, pitch = signs[0] * joints[0] + zeros[0], signs[1] * joints[1] + zeros[1]
    shin_pitch = pitch + signs[2] * joints[2] + zeros[2]
    # The foot from the knee and from the hip, in its plane of motion.
    shin_x, shin_z = -shin * math.sin(shin_pitch), -shin * math.cos(shin_pitch)
    foot_x, foot_z = shin_x - thigh * math.sin(pitch), shin_z - thigh * math.cos(pitch)
    cos, sin = math.cos(roll), math.sin(roll)
    left = signs[0] * (cos * hip_y - sin * (hip_z + foot_z))
    up = signs[0] * (sin * hip_y + cos * (hip_z + foot_z))
    zx, zy, zz = cos * ez[0] - sin * ey[0], cos * ez[1] - sin * ey[1], cos * ez[2] - sin * ey[2]
    a, b, c, d = signs[1] * foot_z, signs[1] * foot_x, signs[2] * shin_z, signs[2] * shin_x
    return (
        (left * ez[0] - up * ey[0], left * ez[1] - up * ey[1], left * ez[2] - up * ey[2]),
        (a * ex[0] - b * zx, a * ex[1] - b * zy, a * ex[2] - b * zz),
        (c * ex[0] - d * zx, c * ex[1] - d * zy, c * ex[2] - d * zz),
    )


def _by_differences(leg: Leg, first: float, second: float, knee: float) -> Jacobian:
    x, y, z = leg_fk(leg, (first, second, knee))

    def slope(angles: Vector3) -> Vector3:
        new_x, new_y, new_z = leg_fk(leg, angles)
        return (new_x - x) / _NUDGE, (new_y - y) / _NUDGE, (new_z - z) / _NUDGE

    return (
        slope((first + _NUDGE, second, knee)),
        slope((first, second + _NUDGE, knee)),
        slope((first, second, knee + _NUDGE)),
    )
