"""The one validator. Whoever chose the footsteps, they become a `Plan` only here."""

import math

import numpy as np

from dog_model.arrays import Array
from dog_model.state import LEGS
from gait_library.jit import kernel
from gait_library.plan import NoPlanError, Stance
from gait_library.search.rules import FAULTS, VALID, judge_stand, judge_step
from gait_library.search.stepping import Track, Turn, aim_of, detour_cost, take_step
from gait_library.terrain.layers import REST, Grid, Terrain
from gait_library.terrain.model import Model

_SLACK = 0.03
"""Of the feet that a plan starts from (see `rules`), m at size 1."""
_SUNK = 0.012
"""A foot measured deeper than this stands beside what the map shows there, m at size 1."""


def working_feet(terrain: Terrain, stance: Stance) -> Array:
    """The feet as `rules` takes them. One that is in the air is put down."""
    feet, size = np.zeros((5, 4)), terrain.robot.size
    for leg, (x, y, z) in enumerate(stance.feet.tolist()):
        ground = terrain.at(x, y, REST)
        feet[leg] = x, y, ground if z > ground - _SUNK * size else z, _SLACK * size
    return feet


def validate(
    terrain: Terrain, track: Track, start: Stance, steps: Array
) -> tuple[Array, Array, float]:
    """The footholds, body poses and cost of `steps` (leg, x, y), or a `NoPlanError`."""
    footholds, poses = np.empty((len(steps), 3)), np.empty((len(steps) + 1, 6))
    feet = working_feet(terrain, start)
    fault, index, cost = _replay(terrain.model, terrain.grid, track, feet, steps, footholds, poses)
    if fault == VALID:
        return footholds, poses, cost
    place = "standing at the goal"
    if index < len(steps):
        leg, x, y = steps[index]
        place = f"step {index + 1} ({LEGS[int(leg)]} to {x:.3f}, {y:.3f})"
    raise NoPlanError(f"{place} is not valid: {FAULTS[fault]}")


@kernel
def _replay(
    model: Model,
    grid: Grid,
    track: Track,
    feet: Array,
    steps: Array,
    footholds: Array,
    poses: Array,
) -> tuple[int, int, float]:
    turn, total = Turn(0, 0, 0), 0.0
    for index in range(len(steps)):
        leg, x, y = int(steps[index, 0]), steps[index, 1], steps[index, 2]
        turn = Turn(leg, turn.progress, turn.closed)
        fault, cost, pose = judge_step(model, grid, feet, leg, x, y)
        if fault != VALID:
            return fault, index, math.inf
        total += cost + detour_cost(model, aim_of(model, track, feet, turn), x, y)
        turn = take_step(model, grid, track, feet, turn, x, y)
        for axis in range(3):
            footholds[index, axis] = feet[leg, axis]
        for axis in range(6):
            poses[index, axis] = pose[axis]
    fault, pose = judge_stand(model, grid, feet, (track[-1, 0], track[-1, 1], track[-1, 2]))
    for axis in range(6):
        poses[-1, axis] = pose[axis]
    return fault, len(steps), total
