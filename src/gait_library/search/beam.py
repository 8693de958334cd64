"""The teacher: a beam search over footholds.

Stances are kept in stacks by their progress along the route, and each stack keeps its cheapest.
Only stances that have come equally far compete, so dawdling before hard ground gains nothing.
"""

import math

import numpy as np
from numpy.typing import NDArray

from dog_model.arrays import Array
from gait_library.jit import kernel
from gait_library.search.posture import LANDED
from gait_library.search.rules import FAULTS, NO_FOOTHOLD, STEP_COST, VALID, judge_stand, judge_step
from gait_library.search.stepping import Track, Turn, aim_of, candidates, detour_cost, next_turn
from gait_library.terrain.layers import Grid
from gait_library.terrain.model import Model

_ROWS_PER_STACK = 2
_SPARE_STACKS = 24
"""For steps that make no progress, such as the last ones."""
_COST_PER_ROW = 0.35
"""What progress is worth, where stances of unequal progress share a stack."""


@kernel
def search(
    model: Model, grid: Grid, track: Track, start: Array, first: Turn, until: int, width: int
) -> tuple[Array, int, int]:
    """Steps (leg, x, y) from `start`, to the goal or to the track's row `until`.

    Then the fault, and the progress made. With a fault, the steps lead to the furthest stance.
    """
    stacks = (min(until, len(track)) - first.progress) // _ROWS_PER_STACK + _SPARE_STACKS
    stances = np.empty((stacks * width, 4, 4))
    turns = np.empty((stacks * width, 3), np.int64)
    parents = np.empty(stacks * width, np.int64)
    costs, ranks = np.empty(stacks * width), np.full((stacks, width), math.inf)
    worst = np.zeros(stacks, np.int64)
    faults = np.zeros((stacks, len(FAULTS)), np.int64)
    feet = start.copy()
    _store(stances, turns, 0, feet, -1, first)
    parents[0], costs[0], ranks[0, 0] = -1, 0.0, 0.0
    goal = (track[-1, 0], track[-1, 1], track[-1, 2])
    best, least, furthest = -1, math.inf, 0

    for node in range(stacks * width):
        stack, slot = divmod(node, width)
        if not ranks[stack, slot] < least:
            continue
        for foot in range(4):
            for axis in range(4):
                feet[foot, axis] = stances[node, foot, axis]
        turn = Turn(turns[node, 0], turns[node, 1], turns[node, 2])
        if turn.progress >= turns[furthest, 1]:
            furthest = node
        if turn.closed >= 4 or turn.progress >= until:
            fault = judge_stand(model, grid, feet, goal)[0] if turn.closed >= 4 else VALID
            faults[stack, fault] += 1
            if fault == VALID:
                best, least = node, ranks[stack, slot]
            continue
        aim = aim_of(model, track, feet, turn)
        options = candidates(model, grid, aim)
        for i in range(len(options)):
            x, y = options[i, 0], options[i, 1]
            after = next_turn(model, track, feet, turn, aim.closing, x, y)
            goes_to = max(stack + 1, (after.progress - first.progress) // _ROWS_PER_STACK)
            if goes_to >= stacks:
                continue
            to_go = 0.0 if after.closed >= 4 else _COST_PER_ROW * (len(track) - after.progress)
            if costs[node] + STEP_COST + options[i, 2] + to_go >= ranks[goes_to, worst[goes_to]]:
                continue
            fault, cost, _ = judge_step(model, grid, feet, turn.leg, x, y)
            faults[stack, fault] += 1
            cost += costs[node] + detour_cost(model, aim, x, y)
            place = _place(stances, turns, goes_to * width, ranks[goes_to], feet, turn.leg, after)
            place = worst[goes_to] if place < 0 else place
            if cost + to_go < ranks[goes_to, place]:
                child = goes_to * width + place
                _store(stances, turns, child, feet, turn.leg, after)
                parents[child], costs[child], ranks[goes_to, place] = node, cost, cost + to_go
                worst[goes_to] = np.argmax(ranks[goes_to])

    if best >= 0:
        return _steps_to(best, stances, turns, parents), VALID, turns[best, 1]
    fault, count = NO_FOOTHOLD, 0
    for kind in range(1, len(FAULTS)):
        if faults[furthest // width, kind] > count:
            fault, count = kind, faults[furthest // width, kind]
    return _steps_to(furthest, stances, turns, parents), fault, turns[furthest, 1]


@kernel
def _store(
    stances: Array, turns: NDArray[np.int64], node: int, feet: Array, moved: int, turn: Turn
) -> None:
    for foot in range(4):
        for axis in range(4):
            stances[node, foot, axis] = feet[LANDED if foot == moved else foot, axis]
    turns[node, 0], turns[node, 1], turns[node, 2] = turn


@kernel
def _place(
    stances: Array,
    turns: NDArray[np.int64],
    base: int,
    ranks: Array,
    feet: Array,
    moved: int,
    turn: Turn,
) -> int:
    """The slot of a stack that holds this stance already, or -1.

    The foot that steps next is left out: its place matters for one step more, and stances that
    differ in nothing else would crowd out the rest.
    """
    for slot in range(len(ranks)):
        node = base + slot
        if ranks[slot] < math.inf and turns[node, 0] == turn.leg and turns[node, 2] == turn.closed:
            same = True
            for foot in range(4):
                row = LANDED if foot == moved else foot
                if foot != turn.leg and (
                    stances[node, foot, 0] != feet[row, 0] or stances[node, foot, 1] != feet[row, 1]
                ):
                    same = False
                    break
            if same:
                return slot
    return -1


@kernel
def _steps_to(
    last: int, stances: Array, turns: NDArray[np.int64], parents: NDArray[np.int64]
) -> Array:
    count, node = 0, last
    while parents[node] >= 0:
        count, node = count + 1, parents[node]
    steps, node = np.empty((count, 3)), last
    for i in range(count - 1, -1, -1):
        leg = turns[parents[node], 0]
        steps[i, 0], steps[i, 1], steps[i, 2] = leg, stances[node, leg, 0], stances[node, leg, 1]
        node = parents[node]
    return steps
