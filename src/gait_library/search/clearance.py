"""How near the body and the legs come to the ground."""

import math
from typing import NamedTuple

from dog_model.description.kinematics import exact_ik, leg_points
from dog_model.jit import kernel
from dog_model.state import Vector3
from gait_library.search.posture import Frame, to_body, to_map
from gait_library.terrain.layers import BELLY, BERTH, REST, WIDE, Grid, cell_of, look_up
from gait_library.terrain.model import Model, leg_of


class LegClearance(NamedTuple):
    reached: bool
    """Whether the leg reaches the foot. If not, the rest means nothing."""
    gap: float
    """Its least height over the ground, m."""
    crowding: float
    """At how many of six points it comes within `BERTH` of the ground."""
    knee: Vector3


@kernel
def belly_clearance(model: Model, grid: Grid, frame: Frame) -> float:
    """The least height of the body's underside over the ground, m."""
    gap = math.inf
    for i in range(len(model.belly)):
        x, y, z = to_map(frame, model.belly[i, 0], model.belly[i, 1], model.belly[i, 2])
        gap = min(gap, z - look_up(model, grid, x, y, BELLY))
    return gap


@kernel
def leg_clearance(model: Model, grid: Grid, frame: Frame, leg: int, foot: Vector3) -> LegClearance:
    geometry = leg_of(model, leg)
    x, y, z = to_body(frame, foot[0], foot[1], foot[2])
    roll, pitch, bend, reached = exact_ik(geometry, x, y, z)
    if not reached:
        return LegClearance(False, 0.0, 0.0, foot)
    hip, knee, _ = leg_points(geometry, (roll, pitch, bend))
    hip, knee = to_map(frame, hip[0], hip[1], hip[2]), to_map(frame, knee[0], knee[1], knee[2])
    gap, crowding, berth = math.inf, 0.0, BERTH * model.size
    for share in (0.2, 0.4, 0.6, 0.8):
        x, y, z = _between(foot, knee, share)
        row, column = cell_of(model, grid, x, y)
        gap = min(gap, z - grid[row, column, REST])
        crowding += min(max(grid[row, column, WIDE] - z, 0.0) / berth, 1.0)
    for share in (0.0, 0.4):  # Knee and thigh are thicker than the foot.
        x, y, z = _between(knee, hip, share)
        height = z - look_up(model, grid, x, y, WIDE) + 0.5 * berth
        gap, crowding = min(gap, height), crowding + min(max(1 - height / berth, 0.0), 1.0)
    return LegClearance(True, gap, crowding, knee)


@kernel
def _between(a: Vector3, b: Vector3, share: float) -> Vector3:
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2])
