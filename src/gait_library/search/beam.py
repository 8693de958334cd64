"""The teacher: a beam search over footholds.

Stances are kept in stacks by their progress along the route, and each stack keeps its cheapest.
Only stances that have come equally far compete, so dawdling before hard ground gains nothing.
"""

import math
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from gait_library.search.costs import STEP_COST
from gait_library.search.posture import SLACK, Feet, Move, X, Y, Z
from gait_library.search.rules import FAULTS, NO_FOOTHOLD, VALID, judge_stand, judge_step, move_to
from gait_library.search.stepping import (
    NextStep,
    Track,
    aim_of,
    candidates,
    detour_cost,
    step_after,
)
from gait_library.terrain.layers import Grid
from gait_library.terrain.model import Model

_ROWS_PER_STACK = 2
_SPARE_STACKS = 24
"""For steps that make no progress, such as the last ones."""
_COST_PER_ROW = 0.35
"""What progress is worth, where stances of unequal progress share a stack."""
_ROOT = -1


class _Node(Protocol):
    """A stance that the search has reached, and its `NextStep`."""

    feet: Feet
    leg: int
    progress: int
    closed: int
    parent: int
    cost: float


_NODE = np.dtype(
    [
        ("feet", float, (4, 4)),
        *((name, np.int64) for name in ("leg", "progress", "closed", "parent")),
        ("cost", float),
    ]
)


class _Beam(NamedTuple):
    nodes: np.ndarray
    """`_NODE`s, stack after stack."""
    ranks: Array
    """By stack and slot: the cost so far, plus a guess of the rest. An empty slot's is infinite."""
    worst: NDArray[np.int64]
    """Each stack's slot of the highest rank."""
    faults: NDArray[np.int64]
    """How often each fault has barred a step out of each stack."""


class Found(NamedTuple):
    steps: Array
    """(n, 3): leg, x and y. With a fault, they lead to the furthest stance."""
    fault: int
    progress: int


@kernel
def search(
    model: Model, grid: Grid, track: Track, start: Feet, first: NextStep, until: int, width: int
) -> Found:
    """The cheapest steps from `start`, to the goal or to the track's row `until`."""
    stacks = (min(until, len(track)) - first.progress) // _ROWS_PER_STACK + _SPARE_STACKS
    beam = _Beam(
        np.empty(stacks * width, _NODE),
        np.full((stacks, width), math.inf),
        np.zeros(stacks, np.int64),
        np.zeros((stacks, len(FAULTS)), np.int64),
    )
    nodes, ranks, feet = beam.nodes, beam.ranks, start.copy()
    _fill(nodes[0], feet, first, _ROOT, 0.0)
    ranks[0, 0], goal = 0.0, (track[-1, 0], track[-1, 1], track[-1, 2])
    best, least, furthest = _ROOT, math.inf, 0
    for index in range(stacks * width):
        node, (stack, slot) = nodes[index], divmod(index, width)
        if not ranks[stack, slot] < least:
            continue
        if node.progress >= nodes[furthest].progress:
            furthest = index
        _copy_feet(node.feet, feet)
        if node.closed < 4 and node.progress < until:
            _expand(model, grid, track, beam, index, feet, first.progress)
            continue
        fault = judge_stand(model, grid, feet, goal).fault if node.closed >= 4 else VALID
        beam.faults[stack, fault] += 1
        if fault == VALID:
            best, least = index, ranks[stack, slot]
    if best != _ROOT:
        return Found(_trace_back(nodes, best), VALID, nodes[best].progress)
    fault = _commonest_fault(beam.faults[furthest // width])
    return Found(_trace_back(nodes, furthest), fault, nodes[furthest].progress)


@kernel
def _expand(
    model: Model, grid: Grid, track: Track, beam: _Beam, index: int, feet: Feet, first_row: int
) -> None:
    """Offers each valid step out of a node to the stack that it leads to."""
    nodes, ranks, worst, faults = beam
    (stacks, width), node = ranks.shape, nodes[index]
    step = NextStep(node.leg, node.progress, node.closed)
    aim = aim_of(model, track, feet, step)
    options = candidates(model, grid, aim)
    for option in range(len(options)):
        x, y, least_cost = options[option, 0], options[option, 1], options[option, 2]
        after = step_after(model, track, feet, step, aim.closing, x, y)
        stack = max(index // width + 1, (after.progress - first_row) // _ROWS_PER_STACK)
        to_go = 0.0 if after.closed >= 4 else _COST_PER_ROW * (len(track) - after.progress)
        if (
            stack >= stacks
            or node.cost + STEP_COST + least_cost + to_go >= ranks[stack, worst[stack]]
        ):
            continue
        fault, cost, _ = judge_step(model, grid, feet, step.leg, x, y)
        faults[index // width, fault] += 1
        if fault != VALID:
            continue
        cost += node.cost + detour_cost(model, aim, x, y)
        move = move_to(model, grid, step.leg, x, y)
        slot = _slot_to_prune(beam, stack, feet, move, after)
        if cost + to_go < ranks[stack, slot]:
            child = nodes[stack * width + slot]
            _fill(child, feet, after, index, cost)
            child.feet[move.leg, X], child.feet[move.leg, Y] = x, y
            child.feet[move.leg, Z], child.feet[move.leg, SLACK] = move.z, 0.0
            ranks[stack, slot] = cost + to_go
            worst[stack] = np.argmax(ranks[stack])


@kernel
def _slot_to_prune(beam: _Beam, stack: int, feet: Feet, move: Move, after: NextStep) -> int:
    """The slot that a new stance competes for: that of the same stance, or else the worst.

    The foot that steps next is left out: its place matters for one step more, and stances that
    differ in nothing else would crowd out the rest.
    """
    nodes, ranks, worst, _ = beam
    for slot in range(ranks.shape[1]):
        node = nodes[stack * ranks.shape[1] + slot]
        same = ranks[stack, slot] < math.inf and node.leg == after.leg
        if same and node.closed == after.closed:
            for leg in range(4):
                x, y = (move.x, move.y) if leg == move.leg else (feet[leg, X], feet[leg, Y])
                if leg != after.leg and (node.feet[leg, X] != x or node.feet[leg, Y] != y):
                    same = False
                    break
            if same:
                return slot
    return int(worst[stack])


@kernel
def _trace_back(nodes: np.ndarray, last: int) -> Array:
    count, node = 0, nodes[last]
    while node.parent != _ROOT:
        count, node = count + 1, nodes[node.parent]
    steps, node = np.empty((count, 3)), nodes[last]
    for i in range(count - 1, -1, -1):
        leg = nodes[node.parent].leg
        steps[i, 0], steps[i, 1], steps[i, 2] = leg, node.feet[leg, X], node.feet[leg, Y]
        node = nodes[node.parent]
    return steps


@kernel
def _commonest_fault(counts: NDArray[np.int64]) -> int:
    fault, most = NO_FOOTHOLD, 0
    for kind in range(VALID + 1, len(counts)):
        if counts[kind] > most:
            fault, most = kind, counts[kind]
    return fault


@kernel
def _fill(node: _Node, feet: Feet, step: NextStep, parent: int, cost: float) -> None:
    _copy_feet(feet, node.feet)
    node.leg, node.progress, node.closed = step
    node.parent, node.cost = parent, cost


@kernel
def _copy_feet(source: Feet, target: Feet) -> None:
    for leg in range(4):
        for column in range(4):
            target[leg, column] = source[leg, column]
