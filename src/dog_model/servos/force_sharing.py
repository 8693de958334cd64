"""Shares a force and a moment on the body out among the standing feet, for any gait."""

import math
from collections.abc import Sequence

import numpy as np

from dog_model.description.rigid import lump
from dog_model.robot import Robot
from dog_model.state import ZERO, Vector3, clamp

_FOOT_SPAN = 0.05
"""In leg lengths. Feet that are in line count as this wide, which keeps the sharing well posed."""
_FRICTION = 0.6
"""No force leans further than this, as sideways over upward."""
_LEAST_SHARE = 0.1
"""A foot keeps this much of its even share of the weight."""


class ForceSharing:
    """Vectors are in the body's level frame, and forces those of the ground on the feet, N."""

    def __init__(self, robot: Robot) -> None:
        frames = robot.link_frames(robot.standing_joints)
        whole = lump("", list(zip(robot.credible_links, frames, strict=True)))
        self._mass, self._inertia = robot.mass, np.diag(whole.inertia).tolist()
        self._center = whole.center.tolist()
        self._span = (_FOOT_SPAN * robot.leg_length) ** 2

    def share_out(
        self,
        force: Vector3,
        moment: Vector3,
        feet: Sequence[Vector3],
        loads: Sequence[float],
        height: float,
        upright: float,
    ) -> list[Vector3]:
        """Least squares, weighted by each foot's load. The centre of mass is `height` above them.

        Two feet can't resist tipping about their line, but by pushing the body sideways. They do
        so for the share `upright` of it.
        """
        total = loads[0] + loads[1] + loads[2] + loads[3]
        if total < 1e-6:
            return [ZERO] * 4
        mid_x = mid_y = xy = 0.0
        for (x, y, _), load in zip(feet, loads, strict=True):
            mid_x, mid_y = mid_x + load / total * x, mid_y + load / total * y
        xx = yy = self._span
        arms = []
        for (x, y, _), load in zip(feet, loads, strict=True):
            x, y, load = x - mid_x, y - mid_y, load / total
            xx, yy, xy = xx + load * x * x, yy + load * y * y, xy + load * x * y
            arms.append((x, y, load * min(1.0, total / 2)))
        # Where the centre of pressure must lie, and how steeply the load must rise toward it.
        (fx, fy, fz), mid_x, mid_y = force, mid_x - self._center[0], mid_y - self._center[1]
        x, y = (-moment[1] - height * fx) / fz - mid_x, (moment[0] - height * fy) / fz - mid_y
        rise_x, rise_y = (
            (yy * x - xy * y) / (xx * yy - xy * xy),
            (xx * y - xy * x) / (xx * yy - xy * xy),
        )
        push = upright * self._span * fz / height
        fx, fy = fx + push * rise_x, fy + push * rise_y
        spin = (moment[2] - mid_x * fy + mid_y * fx) / (xx + yy)
        forces = []
        for x, y, share in arms:
            if not share:
                forces.append(ZERO)
                continue
            up = fz * (1 + clamp(rise_x * x + rise_y * y, 1 - _LEAST_SHARE))
            forward, left = fx - spin * y, fy + spin * x
            grip = share / max(1.0, math.hypot(forward, left) / (_FRICTION * up))
            forces.append((grip * forward, grip * left, share * up))
        return forces
