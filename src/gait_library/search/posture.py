"""Where the body stands during a step: over the support triangle, and fitted to the feet."""

import math
from typing import NamedTuple

from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from dog_model.state import Vector3
from gait_library.terrain.model import Model

Feet = Array
"""(4, 4): for each foot, its centre in the map and its slack, m.

The slack is how deep its leg may seem to lie in the ground. Only the feet that a plan starts from
have any, since they are where they are.
"""
X, Y, Z, SLACK = range(4)


class Move(NamedTuple):
    """The leg that steps, and where its foot's centre comes to rest."""

    leg: int
    x: float
    y: float
    z: float


class Pose(NamedTuple):
    x: float
    y: float
    z: float
    roll: float
    pitch: float
    yaw: float


class Frame(NamedTuple):
    origin: Vector3
    ex: Vector3
    ey: Vector3
    ez: Vector3


_SUPPORTS = ((1, 2, 3), (0, 2, 3), (0, 3, 1), (0, 2, 1))
"""The feet that stay down while each leg swings, anticlockwise."""
_ROLL_SHARE = 0.5
"""The body follows this share of the ground's sideways tilt."""
_MOST_ROLL, _MOST_PITCH_SINE = 0.25, 0.6
_MOST_DEPTH = 0.85
"""The deepest margin that is sought, as a share of the support triangle's inradius."""


@kernel
def frame_of(pose: Pose) -> Frame:
    cr, sr = math.cos(pose.roll), math.sin(pose.roll)
    cp, sp = math.cos(pose.pitch), math.sin(pose.pitch)
    cy, sy = math.cos(pose.yaw), math.sin(pose.yaw)
    return Frame(
        (pose.x, pose.y, pose.z),
        (cy * cp, sy * cp, -sp),
        (cy * sp * sr - sy * cr, sy * sp * sr + cy * cr, cp * sr),
        (cy * sp * cr + sy * sr, sy * sp * cr - cy * sr, cp * cr),
    )


@kernel
def to_map(frame: Frame, x: float, y: float, z: float) -> Vector3:
    origin, ex, ey, ez = frame
    return (
        origin[0] + ex[0] * x + ey[0] * y + ez[0] * z,
        origin[1] + ex[1] * x + ey[1] * y + ez[1] * z,
        origin[2] + ex[2] * x + ey[2] * y + ez[2] * z,
    )


@kernel
def to_body(frame: Frame, x: float, y: float, z: float) -> Vector3:
    origin, ex, ey, ez = frame
    x, y, z = x - origin[0], y - origin[1], z - origin[2]
    return (
        ex[0] * x + ex[1] * y + ex[2] * z,
        ey[0] * x + ey[1] * y + ey[2] * z,
        ez[0] * x + ez[1] * y + ez[2] * z,
    )


@kernel
def _distance(feet: Feet, a: int, b: int) -> float:
    return math.sqrt((feet[b, X] - feet[a, X]) ** 2 + (feet[b, Y] - feet[a, Y]) ** 2) + 1e-12


@kernel
def inside(feet: Feet, a: int, b: int, x: float, y: float) -> Vector3:
    """How far a point lies left of the line from foot `a` to `b`, and which way that is."""
    dx, dy = feet[b, X] - feet[a, X], feet[b, Y] - feet[a, Y]
    length = _distance(feet, a, b)
    return (dx * (y - feet[a, Y]) - dy * (x - feet[a, X])) / length, -dy / length, dx / length


@kernel
def supported(feet: Feet, leg: int, x: float, y: float, margin: float) -> Vector3:
    """A point near (x, y) that lies `margin` inside the support triangle, or as deep as a narrow
    one allows; and its true margin."""
    a, b, c = _SUPPORTS[leg]
    edges = (inside(feet, a, b, x, y), inside(feet, b, c, x, y), inside(feet, c, a, x, y))
    base = _distance(feet, a, b)
    perimeter = base + _distance(feet, b, c) + _distance(feet, c, a)
    inradius = base * inside(feet, a, b, feet[c, X], feet[c, Y])[0] / perimeter
    margin = min(margin, _MOST_DEPTH * inradius)
    dx = dy = 0.0
    for _ in range(4):
        for depth, nx, ny in edges:
            short = max(margin - depth - nx * dx - ny * dy, 0.0)
            dx, dy = dx + short * nx, dy + short * ny
    least = math.inf
    for depth, nx, ny in edges:
        least = min(least, depth + nx * dx + ny * dy)
    return x + dx, y + dy, least


@kernel
def place_of(feet: Feet, leg: int) -> Vector3:
    return feet[leg, X], feet[leg, Y], feet[leg, Z]


@kernel
def halfway(feet: Feet, move: Move, leg: int) -> Vector3:
    """Where a foot is in the middle of the step."""
    x, y, z = place_of(feet, leg)
    return ((x + move.x) / 2, (y + move.y) / 2, (z + move.z) / 2) if leg == move.leg else (x, y, z)


@kernel
def middle(feet: Feet, move: Move) -> Vector3:
    """The centre and the heading of the feet."""
    fl, fr = halfway(feet, move, 0), halfway(feet, move, 1)
    bl, br = halfway(feet, move, 2), halfway(feet, move, 3)
    front_x, front_y, back_x, back_y = fl[X] + fr[X], fl[Y] + fr[Y], bl[X] + br[X], bl[Y] + br[Y]
    yaw = math.atan2(front_y - back_y, front_x - back_x)
    return (front_x + back_x) / 4, (front_y + back_y) / 4, yaw


@kernel
def fit_body(
    model: Model, feet: Feet, move: Move, place: Vector3, rise_front: float, rise_back: float
) -> Pose:
    """The pose with the centre of mass over `place` (x, y, yaw), and the hips at their standing
    height plus a rise, or as near to that as the legs reach."""
    fl, fr = halfway(feet, move, 0)[Z], halfway(feet, move, 1)[Z]
    bl, br = halfway(feet, move, 2)[Z], halfway(feet, move, 3)[Z]
    length = model.hips[0, X] - model.hips[2, X]
    width = model.hips[0, Y] - model.hips[1, Y] + 2 * model.spread
    roll = max(-_MOST_ROLL, min(_MOST_ROLL, _ROLL_SHARE * (fl + bl - fr - br) / (2 * width)))
    front = (fl + fr) / 2 + model.hip_height + rise_front
    back = (bl + br) / 2 + model.hip_height + rise_back
    (over_x, over_y, yaw), pitch = place, 0.0
    x = y = z = front_room = back_room = 0.0
    for _ in range(2):
        front, back = front + min(front_room, 0.0), back + min(back_room, 0.0)
        pitch = math.asin(max(-_MOST_PITCH_SINE, min(_MOST_PITCH_SINE, (back - front) / length)))
        turned = frame_of(Pose(0.0, 0.0, 0.0, roll, pitch, yaw))
        center = to_map(turned, model.center[X], model.center[Y], model.center[Z])
        hips = to_map(turned, model.hips[0, X] - length / 2, 0.0, model.hips[0, Z])
        x, y, z = over_x - center[X], over_y - center[Y], (front + back) / 2 - hips[Z]
        frame = Frame((x, y, z), turned.ex, turned.ey, turned.ez)
        front_room = back_room = math.inf
        for leg in range(4):
            hip = to_map(frame, model.hips[leg, X], model.hips[leg, Y], model.hips[leg, Z])
            room = _room_to_rise(model, hip, place_of(feet, leg))
            if leg == move.leg:
                room = min(room, _room_to_rise(model, hip, (move.x, move.y, move.z)))
            if leg < 2:
                front_room = min(front_room, room)
            else:
                back_room = min(back_room, room)
        if min(front_room, back_room) >= 0.0:
            break
    return Pose(x, y, z + min(front_room, back_room, 0.0), roll, pitch, yaw)


@kernel
def _room_to_rise(model: Model, hip: Vector3, foot: Vector3) -> float:
    out = (hip[X] - foot[X]) ** 2 + (hip[Y] - foot[Y]) ** 2
    return foot[Z] + math.sqrt(max(model.reach**2 - out, 0.0)) - hip[Z]
