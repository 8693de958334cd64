"""Where the body stands during a step: over the support triangle, and fitted to the feet.

`feet` has a row for each foot and a fifth for the new foothold of `leg`, the one that steps.
"""

import math

from dog_model.arrays import Array
from dog_model.state import Vector3
from gait_library.jit import kernel
from gait_library.terrain.model import Model

Pose = tuple[float, float, float, float, float, float]
"""x, y, z, roll, pitch and yaw."""
Frame = tuple[Vector3, Vector3, Vector3, Vector3]
"""An origin, and the x, y and z axes."""

LANDED = 4
"""The row of `feet` that holds the new foothold."""
_SUPPORTS = ((1, 2, 3), (0, 2, 3), (0, 3, 1), (0, 2, 1))
"""The feet that stay down while each leg swings, anticlockwise."""
_ROLL_SHARE = 0.5
"""The body follows this share of the ground's sideways tilt."""


@kernel
def frame_of(pose: Pose) -> Frame:
    cr, sr = math.cos(pose[3]), math.sin(pose[3])
    cp, sp = math.cos(pose[4]), math.sin(pose[4])
    cy, sy = math.cos(pose[5]), math.sin(pose[5])
    return (
        (pose[0], pose[1], pose[2]),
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
def _distance(feet: Array, a: int, b: int) -> float:
    return math.sqrt((feet[b, 0] - feet[a, 0]) ** 2 + (feet[b, 1] - feet[a, 1]) ** 2) + 1e-12


@kernel
def inside(feet: Array, a: int, b: int, x: float, y: float) -> Vector3:
    """How far a point lies left of the line from foot `a` to `b`, and which way that is."""
    dx, dy = feet[b, 0] - feet[a, 0], feet[b, 1] - feet[a, 1]
    length = _distance(feet, a, b)
    return (dx * (y - feet[a, 1]) - dy * (x - feet[a, 0])) / length, -dy / length, dx / length


@kernel
def supported(feet: Array, leg: int, x: float, y: float, margin: float) -> Vector3:
    """A point near (x, y) that lies `margin` inside the support triangle, or as deep as a narrow
    one allows; and its true margin."""
    a, b, c = _SUPPORTS[leg]
    edges = (inside(feet, a, b, x, y), inside(feet, b, c, x, y), inside(feet, c, a, x, y))
    base = _distance(feet, a, b)
    perimeter = base + _distance(feet, b, c) + _distance(feet, c, a)
    inradius = base * inside(feet, a, b, feet[c, 0], feet[c, 1])[0] / perimeter
    margin = min(margin, 0.85 * inradius)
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
def halfway(feet: Array, leg: int, foot: int, axis: int) -> float:
    """A foot's coordinate in the middle of the step."""
    return float(0.5 * (feet[foot, axis] + feet[LANDED if foot == leg else foot, axis]))


@kernel
def middle(feet: Array, leg: int) -> Vector3:
    """The centre and the heading of the feet."""
    front_x = halfway(feet, leg, 0, 0) + halfway(feet, leg, 1, 0)
    front_y = halfway(feet, leg, 0, 1) + halfway(feet, leg, 1, 1)
    back_x = halfway(feet, leg, 2, 0) + halfway(feet, leg, 3, 0)
    back_y = halfway(feet, leg, 2, 1) + halfway(feet, leg, 3, 1)
    yaw = math.atan2(front_y - back_y, front_x - back_x)
    return (front_x + back_x) / 4, (front_y + back_y) / 4, yaw


@kernel
def fit_body(
    model: Model, feet: Array, leg: int, place: Vector3, rise_front: float, rise_back: float
) -> Pose:
    """The pose with the centre of mass over `place` (x, y, yaw), and the hips at their standing
    height plus a rise, or as near to that as the legs reach."""
    front = 0.5 * (halfway(feet, leg, 0, 2) + halfway(feet, leg, 1, 2))
    back = 0.5 * (halfway(feet, leg, 2, 2) + halfway(feet, leg, 3, 2))
    left = 0.5 * (halfway(feet, leg, 0, 2) + halfway(feet, leg, 2, 2))
    length = model.hips[0, 0] - model.hips[2, 0]
    width = model.hips[0, 1] - model.hips[1, 1] + 2 * model.spread
    roll = max(-0.25, min(0.25, _ROLL_SHARE * (2 * left - front - back) / width))
    front, back = front + model.hip_height + rise_front, back + model.hip_height + rise_back
    x, y, z, pitch = place[0], place[1], 0.0, 0.0
    front_room = back_room = 0.0
    for _ in range(2):
        front, back = front + min(front_room, 0.0), back + min(back_room, 0.0)
        pitch = math.asin(max(-0.6, min(0.6, (back - front) / length)))
        frame = frame_of((0.0, 0.0, 0.0, roll, pitch, place[2]))
        center = to_map(frame, model.center[0], model.center[1], model.center[2])
        hips = to_map(frame, model.hips[0, 0] - length / 2, 0.0, model.hips[0, 2])
        x, y, z = place[0] - center[0], place[1] - center[1], (front + back) / 2 - hips[2]
        front_room = back_room = math.inf
        for row in range(5):
            foot = leg if row == LANDED else row
            hip = to_map(frame, model.hips[foot, 0], model.hips[foot, 1], model.hips[foot, 2])
            out = (x + hip[0] - feet[row, 0]) ** 2 + (y + hip[1] - feet[row, 1]) ** 2
            room = feet[row, 2] + math.sqrt(max(model.reach**2 - out, 0.0)) - z - hip[2]
            if foot < 2:
                front_room = min(front_room, room)
            else:
                back_room = min(back_room, room)
        if min(front_room, back_room) >= 0.0:
            break
    return x, y, z + min(front_room, back_room, 0.0), roll, pitch, place[2]
