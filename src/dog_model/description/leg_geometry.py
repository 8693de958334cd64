"""Brings a limb, however its URDF frames are turned, into the form that `kinematics` solves."""

import math

import numpy as np

from dog_model.arrays import Array
from dog_model.description.kinematics import Leg
from dog_model.description.skeleton import Limb
from dog_model.description.urdf import Joint
from dog_model.errors import InputError
from dog_model.rotations import rpy_matrix
from dog_model.state import Vector3, wrap_angle

_AXIS_TOLERANCE = 0.02
"""rad. Files often write π/2 as 1.57."""
_FREE_RANGES = (0.8, 2.4, 2.7)
"""How far roll, pitch and knee may turn either way, rad, where the file sets no limit."""
_STANDING_BEND = 1.34
"""A typical knee's bend when standing, rad."""


def vector3(values: Array) -> Vector3:
    x, y, z = values.tolist()
    return x, y, z


def measure_leg(limb: Limb) -> Leg:
    points, directions = limb.points(), limb.axes
    _check_axes(limb, directions)

    roll_sign = math.copysign(1.0, directions[0][0])
    forward = roll_sign * directions[0]
    up = np.cross(forward, (0, 1, 0))
    up /= np.linalg.norm(up)
    axes = np.array([forward, np.cross(up, forward), up])
    roll_zero = _roll_zero(limb.joints[0], roll_sign, axes @ directions[1])
    unrolled = rpy_matrix(-roll_zero, 0, 0) @ axes
    hip, knee, foot = (points[1:] - points[0]) @ unrolled.T
    thigh, shin = (knee - hip)[::2], (foot - knee)[::2]
    if min(math.hypot(*thigh), math.hypot(*shin)) < 1e-3:
        raise InputError(f"the leg at joint {limb.joints[0].name} has no thigh or no shin")

    pitch_zero = math.atan2(*-thigh)
    signs = np.sign([roll_sign, unrolled[1] @ directions[1], unrolled[1] @ directions[2]])
    zeros = [roll_zero, pitch_zero, wrap_angle(math.atan2(*-shin) - pitch_zero)]
    ranges = np.array(list(map(_canonical_range, limb.joints, signs, zeros, _FREE_RANGES)))
    ranges[2, 1:] = _knee_side(*ranges[2])
    return Leg(
        origin=vector3(points[0]),
        axes=(vector3(axes[0]), vector3(axes[1]), vector3(axes[2])),
        hip=vector3(np.array([hip[0], foot[1], hip[2]])),
        thigh=math.hypot(*thigh),
        shin=math.hypot(*shin),
        signs=vector3(signs),
        zeros=vector3(ranges[:, 0]),
        lower=vector3(ranges[:, 1]),
        upper=vector3(ranges[:, 2]),
    )


def _check_axes(limb: Limb, directions: Array) -> None:
    roll, pitch, knee = (joint.name for joint in limb.joints)
    if abs(directions[0][0]) < 0.7:
        raise InputError(f"joint {roll}, the first of its leg, must turn about the forward axis, x")
    if abs(directions[0] @ directions[1]) > _AXIS_TOLERANCE:
        raise InputError(f"the axes of {roll} and {pitch} must be perpendicular")
    if np.linalg.norm(np.cross(directions[1], directions[2])) > _AXIS_TOLERANCE:
        raise InputError(f"the axes of {pitch} and {knee} must be parallel")


def _roll_zero(joint: Joint, sign: float, pitch_axis: Array) -> float:
    """The roll of the zero pose. The pitch axis gives it but for a half turn; the limits decide."""
    roll = math.atan2(pitch_axis[2], pitch_axis[1])
    middle = sign * (joint.lower + joint.upper) / 2 if math.isfinite(joint.lower) else 0.0
    return min(roll, wrap_angle(roll + math.pi), key=lambda zero: abs(wrap_angle(zero + middle)))


def _canonical_range(joint: Joint, sign: float, zero: float, free: float) -> Vector3:
    """Zero, lower and upper limit, shifted by whole turns to lie round the hanging pose."""
    if not joint.upper - joint.lower < 2 * math.tau:
        return zero, -free, free
    lower, upper = sorted((sign * joint.lower + zero, sign * joint.upper + zero))
    shift = -math.tau * round((lower + upper) / 2 / math.tau)
    return zero + shift, lower + shift, upper + shift


def _knee_side(zero: float, lower: float, upper: float) -> tuple[float, float]:
    """The knee bends as the limits allow; failing that as the zero pose does, or else backward."""
    if (lower < -_STANDING_BEND) != (upper > _STANDING_BEND):
        forward = upper > _STANDING_BEND
    elif lower < -_STANDING_BEND:
        forward = zero > 0.3
    else:
        forward = lower + upper > 0
    if forward:
        return max(lower, 0.0), min(upper, math.pi)
    return max(lower, -math.pi), min(upper, 0.0)
