"""What the ranker sees of an option: the foothold, the stance, and the ground of the next steps.

Places are along the stepping foot's travel and across it, in `SPACING`s, mirrored for right legs so
that one record teaches both sides. Heights are in `_HEIGHT`s. Stored rankers rely on the order.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from gait_library.learned.options import Option, promising_first
from gait_library.search.costs import STEP_COST
from gait_library.search.posture import Move, X, Y, Z, inside
from gait_library.search.rules import VALID, judge_step, move_to
from gait_library.search.stepping import (
    SPACING,
    Aim,
    NextStep,
    Track,
    aim_of,
    detour_cost,
    offset_from,
    snapped,
    step_after,
)
from gait_library.terrain.layers import BELLY, COST, EASE, REST, Grid, look_up
from gait_library.terrain.model import Model

Features = NDArray[np.float32]

OPTIONS = 14
"""How many footholds are described at most."""
_PROBES = ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1), (-2, 0), (-1, -1), (-1, 1), (-3, 0))
"""Where a later step's foothold is sought round its aim, in `SPACING`s."""
_GOOD_GROUND, _WORST_GROUND = 0.12, 6.0
"""The costs at which that search ends at once, and which it gives when it finds nothing."""
_WORTH_A_LOOK = 0.45
"""A foothold whose ground and detour alone cost this much is passed over when an ideal step is
known. The harder the best step so far, the further the look goes."""
_USUAL_PROGRESS = 8
"""The rows of the track that a step makes on easy ground."""
_NEAR_THE_GOAL = 60
"""Rows."""
_HEIGHT = 0.03
"""m at size 1."""


class Foothold(NamedTuple):
    along: float
    across: float
    distance_along: float
    distance_across: float
    """These four are from the ideal foothold."""
    ground_cost: float
    rise: float
    """From where the foot stands."""
    far_behind: float
    behind: float
    ahead: float
    far_ahead: float
    furthest_ahead: float
    """These five are the heights of the ground that the shin will lean over."""
    highest_nearby: float


class StepFeatures(NamedTuple):
    cost: float
    cost_beyond_ground: float
    progress: float
    pitch: float
    """The body's."""


class FootFeatures(NamedTuple):
    """One that stands, from the ideal foothold; its height is from the option's."""

    along: float
    across: float
    height: float


class Walking(NamedTuple):
    front_leg: float
    near_the_goal: float


class LaterStep(NamedTuple):
    """As the ground's cost alone would choose it."""

    ground_cost: float
    rise: float
    support: float
    """How far the weight lies on the safe side of the diagonal between the neighbouring feet."""
    length: float
    across: float
    lead: float
    """The progress until then, less the usual."""
    ground_beyond: float
    """How hard the ground is a stride further on."""


_FEET = ("own_foot", "opposite_foot", "same_side_foot", "diagonal_foot")
_LATER_STEPS = 4
FEATURE_NAMES = tuple(
    f"{group}.{field}"
    for group, fields in (
        ("foothold", Foothold._fields),
        ("step", StepFeatures._fields),
        *((name, FootFeatures._fields) for name in _FEET),
        ("walking", Walking._fields),
        *((f"later_step_{i + 1}", LaterStep._fields) for i in range(_LATER_STEPS)),
    )
    for field in fields
)
FEATURES = len(FEATURE_NAMES)
_OPTION_FIELDS = len(Option._fields)


def describe(
    model: Model,
    grid: Grid,
    track: Track,
    feet: Array,
    step: NextStep,
    proposals: Array,
    validated: bool = True,
) -> tuple[list[Option], Features]:
    """The valid options, the most promising first, and a row of `FEATURE_NAMES` for each.

    Unless `validated`, the search's rules are never asked: an option may be invalid, and the
    features that only they know are zero.
    """
    options, features = _describe(model, grid, track, feet, step, proposals, validated)
    return list(map(Option._make, options.tolist())), features


@kernel
def _describe(
    model: Model,
    grid: Grid,
    track: Track,
    feet: Array,
    step: NextStep,
    proposals: Array,
    validated: bool,
) -> tuple[Array, Features]:
    aim = aim_of(model, track, feet, step)
    options = np.empty((OPTIONS, _OPTION_FIELDS))
    features = np.empty((OPTIONS, FEATURES), np.float32)
    count, cheapest, later = 0, math.inf, feet.copy()
    for x, y, ground_cost, familiarity, _, _ in promising_first(model, grid, aim, proposals):
        hopeless = ground_cost > 1.5 * (cheapest - STEP_COST) + _WORTH_A_LOOK
        if count == OPTIONS or (hopeless and familiarity == 0.0):
            break
        after = step_after(model, track, feet, step, aim.closing, x, y)
        progress, cost = float(after.progress - step.progress), math.nan
        judged = StepFeatures(0.0, 0.0, progress / _USUAL_PROGRESS, 0.0)
        if validated:
            verdict = judge_step(model, grid, feet, step.leg, x, y)
            if verdict.fault != VALID:
                continue
            cost = verdict.cost + detour_cost(model, aim, x, y)
            cheapest = min(cheapest, cost)
            judged = StepFeatures(cost, cost - ground_cost, judged.progress, 4 * verdict.pose.pitch)
        worth = float(_USUAL_PROGRESS) if aim.closing else progress
        _write(options[count], 0, Option(x, y, ground_cost, familiarity, cost, worth))

        move, row = move_to(model, grid, step.leg, x, y), features[count]
        end = _write(row, 0, _foothold(model, grid, feet, move, aim))
        end = _write(row, end, judged)
        for other in range(len(_FEET)):
            end = _write(row, end, _foot(model, feet, step.leg ^ other, move, aim))
        nearness = max(1 - (len(track) - step.progress) / _NEAR_THE_GOAL, 0.0) + aim.closing
        end = _write(row, end, Walking(1.0 if step.leg < 2 else 0.0, nearness))
        for foot in range(4):
            for axis in (X, Y, Z):
                later[foot, axis] = feet[foot, axis]
        later[step.leg, X], later[step.leg, Y], later[step.leg, Z] = x, y, move.z
        usual = after.progress
        for _ in range(_LATER_STEPS):
            usual += _USUAL_PROGRESS
            glance, after = _later_step(model, grid, track, later, after, _side(step.leg), usual)
            end = _write(row, end, glance)
        count += 1
    return options[:count], features[:count]


@kernel
def _write(row: np.ndarray, start: int, values: tuple[float, ...]) -> int:
    """Returns where the next values start."""
    for i in range(len(values)):
        row[start + i] = values[i]
    return start + len(values)


@kernel
def _side(leg: int) -> float:
    return -1.0 if leg % 2 else 1.0


@kernel
def _foothold(model: Model, grid: Grid, feet: Array, move: Move, aim: Aim) -> Foothold:
    leg, x, y, z = move
    along, across = offset_from(model, aim, x, y)
    unit, spacing = _HEIGHT * model.size, SPACING * model.size

    def ground_at(distance: float) -> float:
        way = distance * spacing
        there = look_up(model, grid, x + way * aim.dx, y + way * aim.dy, REST)
        return min(max((there - z) / unit, -1.0), 3.0)

    return Foothold(
        along=along,
        across=_side(leg) * across,
        distance_along=abs(along),
        distance_across=abs(across),
        ground_cost=1.0 * look_up(model, grid, x, y, COST),
        rise=(z - feet[leg, Z]) / unit,
        far_behind=ground_at(-2.5),
        behind=ground_at(-1.2),
        ahead=ground_at(1.2),
        far_ahead=ground_at(2.5),
        furthest_ahead=ground_at(4.0),
        highest_nearby=(look_up(model, grid, x, y, BELLY) + model.foot_radius - z) / unit,
    )


@kernel
def _foot(model: Model, feet: Array, foot: int, move: Move, aim: Aim) -> FootFeatures:
    along, across = offset_from(model, aim, feet[foot, X], feet[foot, Y])
    height = (feet[foot, Z] - move.z) / (_HEIGHT * model.size)
    return FootFeatures(along / 4, _side(move.leg) * across / 2, height)


@kernel
def _later_step(
    model: Model, grid: Grid, track: Track, feet: Array, step: NextStep, side: float, usual: int
) -> tuple[LaterStep, NextStep]:
    """Takes the step in `feet`. `usual` is the row that it would reach on easy ground."""
    aim, leg = aim_of(model, track, feet, step), step.leg
    least, x, y = _WORST_GROUND, aim.x, aim.y
    for along, across in _PROBES:
        at_x, at_y, cost = snapped(model, grid, aim, along, across)
        if cost < least:
            least, x, y = cost, at_x, at_y
        if least < _GOOD_GROUND:
            break
    z, dx, dy = look_up(model, grid, x, y, REST), x - feet[leg, X], y - feet[leg, Y]
    center_x = (feet[0, X] + feet[1, X] + feet[2, X] + feet[3, X] + dx / 2) / 4
    center_y = (feet[0, Y] + feet[1, Y] + feet[2, Y] + feet[3, Y] + dy / 2) / 4
    depth = inside(feet, leg ^ 1, leg ^ 2, center_x, center_y)[0]
    after = step_after(model, track, feet, step, aim.closing, x, y)
    beyond = look_up(model, grid, x + model.stride * aim.dx, y + model.stride * aim.dy, EASE)
    glance = LaterStep(
        ground_cost=least,
        rise=(z - feet[leg, Z]) / (_HEIGHT * model.size),
        support=depth / (SPACING * model.size) * (1.0 if leg in (0, 3) else -1.0),
        length=3 * (math.hypot(dx, dy) / model.stride - 1),
        across=side * offset_from(model, aim, x, y)[1],
        lead=(after.progress - usual) / _USUAL_PROGRESS,
        ground_beyond=min(beyond, 5.0),
    )
    feet[leg, X], feet[leg, Y], feet[leg, Z] = x, y, z
    return glance, after
