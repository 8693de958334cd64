"""What the library sees of a step: each valid foothold, and the ground that later steps will need.

Everything is in the frame of the stepping foot's travel, in metres for a robot of size 1, and
mirrored for right legs, so that one record teaches both sides.
"""

import math

import numpy as np
from numpy.typing import NDArray

from dog_model.arrays import Array
from gait_library.jit import kernel
from gait_library.search.costs import STEP_COST
from gait_library.search.posture import Move, inside
from gait_library.search.rules import VALID, judge_step, move_to
from gait_library.search.stepping import (
    SPACING,
    Aim,
    NextStep,
    Track,
    aim_of,
    candidates,
    detour_cost,
    offset_from,
    snapped,
    step_after,
)
from gait_library.terrain.layers import BELLY, COST, EASE, REST, Grid, look_up
from gait_library.terrain.model import Model

Features = NDArray[np.float32]

OPTIONS = 14
"""How many valid footholds are described, the most promising first."""
_OWN, _SHARED, _AHEAD, _EACH_AHEAD = 16, 14, 4, 7
FEATURES = _OWN + _SHARED + _AHEAD * _EACH_AHEAD
NO_PROPOSALS = np.empty((0, 3))
_PROBES = ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1), (-2, 0), (-1, -1), (-1, 1), (-3, 0))
"""Where a later step's foothold is sought round its aim, in `SPACING`s."""
_WORTH_A_LOOK = 0.45
"""A foothold whose ground and detour alone cost this much is passed over when an ideal step is
known. The harder the best step so far, the further the look goes."""
_USUAL_GAIN = 8
"""The rows of progress that a step makes on easy ground."""
_HEIGHT = 0.03
"""Heights are given in units of this."""


@kernel
def describe(
    model: Model, grid: Grid, track: Track, feet: Array, turn: NextStep, proposals: Array
) -> tuple[Array, Features]:
    """For each option: x, y, its cost, its worth in rows of progress, and the weight with which
    it was proposed. Then their features. `proposals` are further footholds: x, y and a weight."""
    aim = aim_of(model, track, feet, turn)
    found = _with_proposals(model, grid, aim, proposals)
    options, features = np.empty((OPTIONS, 5)), np.empty((OPTIONS, FEATURES), np.float32)
    count, cheapest, later = 0, math.inf, feet.copy()
    for i in _promising_first(found):
        x, y, ground_cost, weight = found[i, 0], found[i, 1], found[i, 2], found[i, 3]
        hopeless = ground_cost > 1.5 * (cheapest - STEP_COST) + _WORTH_A_LOOK
        if count == OPTIONS or (hopeless and weight == 0.0):
            break
        fault, cost, pose = judge_step(model, grid, feet, turn.leg, x, y)
        if fault != VALID:
            continue
        after = step_after(model, track, feet, turn, aim.closing, x, y)
        cost, gain = cost + detour_cost(model, aim, x, y), after.progress - turn.progress
        cheapest = min(cheapest, cost)
        options[count, 0], options[count, 1], options[count, 2] = x, y, cost
        options[count, 3], options[count, 4] = _USUAL_GAIN if aim.closing else gain, weight
        row = features[count]
        move = move_to(model, grid, turn.leg, x, y)
        _own(model, grid, feet, move, aim, row)
        row[12], row[13] = cost, cost - ground_cost
        row[14], row[15] = gain / _USUAL_GAIN, 4 * pose.pitch
        _shared(model, track, feet, turn, aim, move.z, row[_OWN:])
        for foot in range(4):
            for axis in range(3):
                later[foot, axis] = feet[foot, axis]
        later[turn.leg, 0], later[turn.leg, 1], later[turn.leg, 2] = x, y, move.z
        _ahead(model, grid, track, later, after, _side(turn.leg), row[_OWN + _SHARED :])
        count += 1
    return options[:count], features[:count]


@kernel
def _with_proposals(model: Model, grid: Grid, aim: Aim, proposals: Array) -> Array:
    """The `candidates` with a weight each. A proposal joins one that lies next to it."""
    usual = candidates(model, grid, aim)
    found, count = np.zeros((len(usual) + len(proposals), 4)), len(usual)
    for i in range(count):
        found[i, 0], found[i, 1], found[i, 2] = usual[i, 0], usual[i, 1], usual[i, 2]
    for k in range(len(proposals)):
        x, y, slot = proposals[k, 0], proposals[k, 1], count
        for i in range(count):
            if math.hypot(found[i, 0] - x, found[i, 1] - y) < 1.2 * model.cell:
                slot = i
        if slot == count:
            found[slot, 0], found[slot, 1] = x, y
            found[slot, 2] = look_up(model, grid, x, y, COST) + detour_cost(model, aim, x, y)
            count += 1
        found[slot, 3] = max(found[slot, 3], proposals[k, 2])
    return found[:count]


@kernel
def _promising_first(found: Array) -> NDArray[np.int64]:
    """An insertion sort, which compiles far faster than NumPy's."""
    order = np.empty(len(found), np.int64)
    for i in range(len(found)):
        place = i
        while place and (-found[order[place - 1], 3], found[order[place - 1], 2]) > (
            -found[i, 3],
            found[i, 2],
        ):
            order[place], place = order[place - 1], place - 1
        order[place] = i
    return order


@kernel
def _side(leg: int) -> float:
    return -1.0 if leg % 2 else 1.0


@kernel
def _own(model: Model, grid: Grid, feet: Array, move: Move, aim: Aim, out: Features) -> None:
    """The foothold, and the ground that the shin will lean over."""
    leg, x, y, z = move
    along, across = offset_from(model, aim, x, y)
    unit, step = _HEIGHT * model.size, SPACING * model.size
    out[0], out[1], out[2], out[3] = along, _side(leg) * across, abs(along), abs(across)
    out[4], out[5] = look_up(model, grid, x, y, COST), (z - feet[leg, 2]) / unit
    for i, distance in enumerate((-2.5, -1.2, 1.2, 2.5, 4.0)):
        there = look_up(
            model, grid, x + distance * step * aim.dx, y + distance * step * aim.dy, REST
        )
        out[6 + i] = min(max((there - z) / unit, -1.0), 3.0)
    out[11] = (look_up(model, grid, x, y, BELLY) + model.foot_radius - z) / unit


@kernel
def _shared(
    model: Model, track: Track, feet: Array, turn: NextStep, aim: Aim, z: float, out: Features
) -> None:
    """The stance, which is the same for all options but for its heights."""
    for other in range(4):  # Itself, the leg opposite, the one on its side, the diagonal one.
        foot = turn.leg ^ other
        along, across = offset_from(model, aim, feet[foot, 0], feet[foot, 1])
        out[3 * other], out[3 * other + 1] = along / 4, _side(turn.leg) * across / 2
        out[3 * other + 2] = (feet[foot, 2] - z) / (_HEIGHT * model.size)
    out[12] = turn.leg < 2
    out[13] = max(1 - (len(track) - turn.progress) / 60, 0.0) + aim.closing


@kernel
def _ahead(
    model: Model, grid: Grid, track: Track, feet: Array, turn: NextStep, side: float, out: Features
) -> None:
    """A glance at the next steps, by the ground's cost alone."""
    step, unit = SPACING * model.size, _HEIGHT * model.size
    began = turn.progress
    for i in range(_AHEAD):
        aim, leg, first = aim_of(model, track, feet, turn), turn.leg, i * _EACH_AHEAD
        least, x, y = 6.0, aim.x, aim.y
        for along, across in _PROBES:
            at_x, at_y, cost = snapped(model, grid, aim, along, across)
            if cost < least:
                least, x, y = cost, at_x, at_y
            if least < 0.12:
                break
        z = look_up(model, grid, x, y, REST)
        # The weight must lie on the far side of the diagonal between the two neighbouring feet.
        center_x = (feet[0, 0] + feet[1, 0] + feet[2, 0] + feet[3, 0] + (x - feet[leg, 0]) / 2) / 4
        center_y = (feet[0, 1] + feet[1, 1] + feet[2, 1] + feet[3, 1] + (y - feet[leg, 1]) / 2) / 4
        depth = inside(feet, leg ^ 1, leg ^ 2, center_x, center_y)[0]
        out[first], out[first + 1] = least, (z - feet[leg, 2]) / unit
        out[first + 2] = depth / step * (1.0 if leg in (0, 3) else -1.0)
        out[first + 3] = math.hypot(x - feet[leg, 0], y - feet[leg, 1]) / model.stride * 3 - 3
        out[first + 4] = side * offset_from(model, aim, x, y)[1]
        turn = step_after(model, track, feet, turn, aim.closing, x, y)
        out[first + 5] = (turn.progress - began) / 8 - i - 1
        beyond_x, beyond_y = x + model.stride * aim.dx, y + model.stride * aim.dy
        out[first + 6] = min(look_up(model, grid, beyond_x, beyond_y, EASE), 5.0)
        feet[leg, 0], feet[leg, 1], feet[leg, 2] = x, y, z
