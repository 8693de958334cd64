"""Which foot steps next along a route, where it would ideally land, and where else it may."""

import math
from typing import NamedTuple

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from dog_model.state import Vector3
from gait_library.search.costs import offset_cost
from gait_library.search.posture import SLACK, Feet, X, Y, Z
from gait_library.terrain.footholds import UNSTEPPABLE
from gait_library.terrain.layers import COST, REST, SNAP_X, SNAP_Y, Grid, cell_of, look_up
from gait_library.terrain.model import Model

Track = Array
"""A route, a planning cell of progress a row: x, y, yaw, `BACKWARD`, then each foot's x and y."""
BACKWARD, FIRST_FOOT = 3, 4

_FOLLOWER = ((3, 2, 0, 1), (2, 3, 1, 0))
"""The leg after each leg, going forward (bl, fl, br, fr) and backward (fl, bl, fr, br)."""
_LEAD = 5 / 8
"""In a steady crawl a foot lands this share of a stride ahead of the stance that it left."""
_LONGEST = 1.15
"""Of a step, in strides."""
_ALONG = (0, -1, 1, -2, 2, -3, -4)
_ACROSS = (0, -1, 1, -2, 2)
SPACING = 0.02
"""Between the points round the ideal one at which footholds are sought, m at size 1."""
MAX_CANDIDATES = len(_ALONG) * len(_ACROSS)


class NextStep(NamedTuple):
    """Which leg steps next, and how far the walk has come."""

    leg: int
    progress: int
    """The row of the track that fits the feet best."""
    closed: int
    """How many of the last steps aimed at the goal's stance. Four end the walk."""


class Aim(NamedTuple):
    """The ideal foothold, and the unit vector along which the foot travels."""

    x: float
    y: float
    dx: float
    dy: float
    closing: bool


@kernel
def lead_rows(model: Model) -> int:
    return int(_LEAD * model.stride / model.cell + 0.5)


@kernel
def aim_of(model: Model, track: Track, feet: Feet, step: NextStep) -> Aim:
    ahead, column = min(step.progress + lead_rows(model), len(track) - 1), FIRST_FOOT + 2 * step.leg
    x, y = track[ahead, column], track[ahead, column + 1]
    behind = max(ahead - lead_rows(model), 0)
    dx, dy = x - track[behind, column], y - track[behind, column + 1]
    length = math.sqrt(dx * dx + dy * dy)
    if length < model.cell:
        dx, dy, length = math.cos(track[ahead, 2]), math.sin(track[ahead, 2]), 1.0
    step_x, step_y = x - feet[step.leg, X], y - feet[step.leg, Y]
    excess = max(1 - _LONGEST * model.stride / (math.sqrt(step_x**2 + step_y**2) + 1e-12), 0.0)
    closing = ahead == len(track) - 1 and excess == 0.0
    return Aim(x - excess * step_x, y - excess * step_y, dx / length, dy / length, closing)


@kernel
def offset_from(model: Model, aim: Aim, x: float, y: float) -> tuple[float, float]:
    """Along the foot's travel and to its left, in `SPACING`s."""
    x, y = (x - aim.x) / (SPACING * model.size), (y - aim.y) / (SPACING * model.size)
    return x * aim.dx + y * aim.dy, y * aim.dx - x * aim.dy


@kernel
def detour_cost(model: Model, aim: Aim, x: float, y: float) -> float:
    along, across = offset_from(model, aim, x, y)
    return offset_cost(along, across, aim.closing)


@kernel
def candidates(model: Model, grid: Grid, aim: Aim) -> Array:
    """The best foothold near each point round the aim: x, y, and its ground and detour cost."""
    found, count = np.empty((MAX_CANDIDATES, 3)), 0
    for along in _ALONG:
        for across in _ACROSS:
            x, y, cost = snapped(model, grid, aim, along, across)
            if cost >= UNSTEPPABLE:
                continue
            slot = count
            for other in range(count):  # Of two that nearly coincide, the better one stays.
                if abs(found[other, 0] - x) + abs(found[other, 1] - y) < 2.5 * model.cell:
                    slot = other
            if slot == count or cost < found[slot, 2]:
                found[slot, 0], found[slot, 1], found[slot, 2] = x, y, cost
                count = max(count, slot + 1)
    return found[:count]


@kernel
def step_after(
    model: Model, track: Track, feet: Feet, step: NextStep, closing: bool, x: float, y: float
) -> NextStep:
    """After the leg has stepped to (x, y)."""
    progress, least = step.progress, math.inf
    for row in range(step.progress, min(step.progress + lead_rows(model) + 1, len(track))):
        # Where a route doubles back, the later stretch wins.
        misfit = -0.5 * (row - step.progress) * model.cell**2
        for foot in range(4):
            foot_x, foot_y = (x, y) if foot == step.leg else (feet[foot, X], feet[foot, Y])
            misfit += (foot_x - track[row, FIRST_FOOT + 2 * foot]) ** 2
            misfit += (foot_y - track[row, FIRST_FOOT + 2 * foot + 1]) ** 2
        if misfit < least:
            progress, least = row, misfit
    leg = _FOLLOWER[int(track[progress, BACKWARD])][step.leg]
    return NextStep(leg, progress, step.closed + 1 if closing else 0)


@kernel
def take_step(
    model: Model, grid: Grid, track: Track, feet: Feet, step: NextStep, x: float, y: float
) -> NextStep:
    """Moves the leg's foot to (x, y), and gives the step after."""
    after = step_after(model, track, feet, step, aim_of(model, track, feet, step).closing, x, y)
    feet[step.leg, X], feet[step.leg, Y] = x, y
    feet[step.leg, Z], feet[step.leg, SLACK] = look_up(model, grid, x, y, REST), 0.0
    return after


@kernel
def snapped(model: Model, grid: Grid, aim: Aim, along: int, across: int) -> Vector3:
    """The best foothold near a point that lies whole `SPACING`s from the aim, and its ground and
    detour cost."""
    x = aim.x + SPACING * model.size * (along * aim.dx - across * aim.dy)
    y = aim.y + SPACING * model.size * (along * aim.dy + across * aim.dx)
    row, column = cell_of(model, grid, x, y)
    row, column = row + int(grid[row, column, SNAP_Y]), column + int(grid[row, column, SNAP_X])
    x, y = model.origin[0] + column * model.cell, model.origin[1] + row * model.cell
    return x, y, grid[row, column, COST] + detour_cost(model, aim, x, y)


@kernel
def first_legs(model: Model, track: Track, feet: Feet) -> list[int]:
    """The legs in the order in which to try them first: the one that lags most, or a hind one."""
    lags = []
    for leg in range(4):
        aim = aim_of(model, track, feet, NextStep(leg, 0, 0))
        lag = (aim.x - feet[leg, X]) * aim.dx + (aim.y - feet[leg, Y]) * aim.dy
        trailing = (leg >= 2) != (track[0, BACKWARD] > 0)
        lags.append((-lag - (4 * trailing - 0.1 * leg) * model.cell, leg))
    return [leg for _, leg in sorted(lags)]
