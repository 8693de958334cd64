"""Brings a limb, however its URDF frames are turned, into the form that `kinematics` solves."""

import math

import numpy as np

from dog_model.description.kinematics import Leg
from dog_model.description.skeleton import Limb
from dog_model.description.urdf import Joint
from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import rpy_matrix
from dog_model.state import ZERO, Vector3, wrap_angle

_AXIS_TOLERANCE = 0.02
"""rad. Files often write π/2 as 1.57."""
_FREE_RANGES = (0.8, 2.4, 2.7)
"""How far roll, pitch and knee may turn either way, rad, where the file sets no limit."""
_STANDING_BEND = 1.34
"""A typical knee's bend when standing, rad."""
_LEAST_SWING = 0.1
"""How far a standing thigh must be free to pitch either way, rad."""


def vector3(values: Array) -> Vector3:
    x, y, z = values.tolist()
    return x, y, z


def measure_leg(limb: Limb) -> Leg:
    _check_axes(limb)
    leg = _pitch_first(limb) if limb.pitch_first else _roll_first(limb)
    if min(leg.thigh, leg.shin) < 1e-3:
        raise InputError(f"the leg at joint {limb.joints[0].name} has no thigh or no shin")
    roll, pitch, knee = _FREE_RANGES
    free = (pitch, roll, knee) if leg.pitch_first else (roll, pitch, knee)
    ranges = np.array(list(map(_canonical_range, limb.joints, leg.signs, leg.zeros, free)))
    ranges[2, 1:] = _knee_side(*ranges[2], *ranges[0 if leg.pitch_first else 1, 1:])
    zeros, lower, upper = map(vector3, ranges.T)
    return leg._replace(zeros=zeros, lower=lower, upper=upper)


def _roll_first(limb: Limb) -> Leg:
    """Without limits."""
    points, directions = limb.points(), limb.axes
    roll_sign = math.copysign(1.0, directions[0][0])
    forward = roll_sign * directions[0]
    up = np.cross(forward, (0, 1, 0))
    up /= np.linalg.norm(up)
    axes = np.array([forward, np.cross(up, forward), up])
    roll_zero = _roll_zero(limb.joints[0], roll_sign, axes @ directions[1])
    unrolled = rpy_matrix(-roll_zero, 0, 0) @ axes
    hip, knee, foot = (points[1:] - points[0]) @ unrolled.T
    thigh, shin, pitch_zero, bend_zero = _bones(hip, knee, foot)
    signs = np.sign([roll_sign, unrolled[1] @ directions[1], unrolled[1] @ directions[2]])
    return Leg(
        origin=vector3(points[0]),
        axes=(vector3(axes[0]), vector3(axes[1]), vector3(axes[2])),
        hip=vector3(np.array([hip[0], foot[1], hip[2]])),
        thigh=thigh,
        shin=shin,
        signs=vector3(signs),
        zeros=(roll_zero, pitch_zero, bend_zero),
        lower=ZERO,
        upper=ZERO,
    )


def _pitch_first(limb: Limb) -> Leg:
    """Without limits. The thigh is measured from where the roll axis passes the pitch axis."""
    points, directions = limb.points(), limb.axes
    pitch_sign = math.copysign(1.0, directions[0][1])
    left = pitch_sign * directions[0]
    up = np.cross((1, 0, 0), left)
    up /= np.linalg.norm(up)
    axes = np.array([np.cross(left, up), left, up])
    origin = points[0] + left * (left @ (points[1] - points[0]))
    hip = points[1] - directions[1] * (directions[1] @ (points[1] - origin))
    for roll_sign in (1.0, -1.0):  # The roll axis counts forward if the knee is then below it.
        along = axes @ (roll_sign * directions[1])
        slope = math.atan2(-along[2], along[0])
        level = rpy_matrix(0, -slope, 0) @ axes
        roll_zero = _roll_zero(limb.joints[1], roll_sign, level @ directions[2])
        unrolled = rpy_matrix(-roll_zero, 0, 0) @ level
        knee, foot = (points[2:] - hip) @ unrolled.T
        if knee[2] + 1e-3 * foot[2] < 0:
            break
    thigh, shin, tilt, bend_zero = _bones(np.zeros(3), knee, foot)
    return Leg(
        origin=vector3(origin),
        axes=(vector3(axes[0]), vector3(axes[1]), vector3(axes[2])),
        hip=(0.0, float(foot[1]), round(float(level[2] @ (hip - origin)), 9)),
        thigh=thigh,
        shin=shin,
        signs=(pitch_sign, roll_sign, math.copysign(1.0, unrolled[1] @ directions[2])),
        zeros=(wrap_angle(slope + tilt), roll_zero, bend_zero),
        lower=ZERO,
        upper=ZERO,
        pitch_first=True,
        tilt=tilt,
    )


def _bones(hip: Array, knee: Array, foot: Array) -> tuple[float, float, float, float]:
    """Seen along y: the lengths of thigh and shin, m, the thigh's pitch and the knee's bend."""
    thigh, shin = (knee - hip)[::2], (foot - knee)[::2]
    pitch = math.atan2(*-thigh)
    return math.hypot(*thigh), math.hypot(*shin), pitch, wrap_angle(math.atan2(*-shin) - pitch)


def _check_axes(limb: Limb) -> None:
    (first, second, knee), axes = (joint.name for joint in limb.joints), limb.axes
    if max(abs(axes[0][:2])) < 0.7:
        raise InputError(
            f"joint {first}, the first of its leg, turns about z; it must roll or pitch"
        )
    if abs(axes[0] @ axes[1]) > _AXIS_TOLERANCE:
        raise InputError(f"the axes of {first} and {second} must be perpendicular")
    if min(abs(axes[1] @ axes[2]), np.linalg.norm(np.cross(axes[1], axes[2]))) > _AXIS_TOLERANCE:
        raise InputError(f"the axes of {second} and {knee} must be parallel or perpendicular")
    if abs(axes[0][int(limb.pitch_first)]) < 0.7:
        across = "the axis across the body, y" if limb.pitch_first else "the forward axis, x"
        raise InputError(f"joint {first}, the first of its leg, must turn about {across}")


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


def _knee_side(
    zero: float, lower: float, upper: float, least_pitch: float, most_pitch: float
) -> tuple[float, float]:
    """The knee bends as its limits and the hip's allow; else as the zero pose does, or backward."""
    room_ahead, room_behind = (
        min(pitch - least_pitch, most_pitch - pitch) > _LEAST_SWING
        for pitch in (-_STANDING_BEND / 2, _STANDING_BEND / 2)
    )
    if (lower < -_STANDING_BEND) != (upper > _STANDING_BEND):
        forward = upper > _STANDING_BEND
    elif lower < -_STANDING_BEND:
        forward = zero > 0.3 if room_ahead == room_behind else room_ahead
    else:
        forward = lower + upper > 0
    if forward:
        return max(lower, 0.0), min(upper, math.pi)
    return max(lower, -math.pi), min(upper, 0.0)
