"""The one validator. Whoever chose the footsteps, they become a `Plan` only here."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from dog_model.state import LEGS
from gait_library.plan import NoPlanError, Stance
from gait_library.search.posture import Feet
from gait_library.search.rules import FAULTS, VALID, judge_stand, judge_step
from gait_library.search.stepping import NextStep, Track, aim_of, detour_cost, take_step
from gait_library.terrain.layers import REST, Grid, Terrain
from gait_library.terrain.model import Model

_SLACK = 0.03
"""Of the feet that a plan starts from (see `Feet`), m at size 1."""
_BURIED = 0.012
"""A foot measured deeper than this stands beside what the map shows there, m at size 1."""


class Replay(NamedTuple):
    """The fields of a `Plan` that follow from its steps, and each step's cost."""

    footholds: Array
    poses: Array
    progress: NDArray[np.int64]
    costs: Array


def working_feet(terrain: Terrain, stance: Stance) -> Feet:
    """One that is in the air is put down."""
    feet, size = np.zeros((4, 4)), terrain.robot.size
    for leg, (x, y, z) in enumerate(stance.feet.tolist()):
        ground = terrain.at(x, y, REST)
        feet[leg] = x, y, ground if z > ground - _BURIED * size else z, _SLACK * size
    return feet


def validate(
    terrain: Terrain, track: Track, start: Stance, steps: Array, arrives: bool = True
) -> Replay:
    """Of `steps` (leg, x, y), or a `NoPlanError`. Unless it `arrives`, it stands as it stepped."""
    count, feet = len(steps), working_feet(terrain, start)
    replay = Replay(
        np.empty((count, 3)), np.empty((count + 1, 6)), np.empty(count, np.int64), np.empty(count)
    )
    fault, index = _replay(terrain.model, terrain.grid, track, feet, steps, replay)
    if fault != VALID:
        leg, x, y = steps[index]
        place = f"step {index + 1} ({LEGS[int(leg)]} to {x:.3f}, {y:.3f})"
        raise NoPlanError(f"{place} is not valid: {FAULTS[fault]}")
    replay.poses[-1] = replay.poses[count - 1]
    if arrives:
        x, y, yaw = track[-1, :3].tolist()
        fault, _, replay.poses[-1] = judge_stand(terrain.model, terrain.grid, feet, (x, y, yaw))
        if fault != VALID:
            raise NoPlanError(f"standing at the goal is not valid: {FAULTS[fault]}")
    return replay


@kernel
def _replay(
    model: Model, grid: Grid, track: Track, feet: Feet, steps: Array, replay: Replay
) -> tuple[int, int]:
    """Fills in `replay`, and moves the feet. Gives the first fault, and its step."""
    step = NextStep(0, 0, 0)
    for index in range(len(steps)):
        leg, x, y = int(steps[index, 0]), steps[index, 1], steps[index, 2]
        step = NextStep(leg, step.progress, step.closed)
        fault, cost, pose = judge_step(model, grid, feet, leg, x, y)
        if fault != VALID:
            return fault, index
        replay.costs[index] = cost + detour_cost(model, aim_of(model, track, feet, step), x, y)
        step = take_step(model, grid, track, feet, step, x, y)
        replay.progress[index] = step.progress
        for axis in range(3):
            replay.footholds[index, axis] = feet[leg, axis]
        for axis in range(6):
            replay.poses[index, axis] = pose[axis]
    return VALID, len(steps)
