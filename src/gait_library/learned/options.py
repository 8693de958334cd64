"""The footholds among which a step chooses."""

import math
from typing import NamedTuple

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from gait_library.search.stepping import Aim, candidates, detour_cost
from gait_library.terrain.layers import COST, Grid, look_up
from gait_library.terrain.model import Model

NO_PROPOSALS = np.empty((0, 3))
_SAME_FOOTHOLD = 1.2
"""Cells."""


class Option(NamedTuple):
    """A foothold for the next step."""

    x: float
    y: float
    """m, in the map frame."""
    ground_cost: float
    """Of the foothold, and of its distance from the ideal one. The map alone gives it."""
    familiarity: float = 0.0
    """From 0 to 1: how like this situation one was in which the library saw a foot go there."""
    cost: float = math.nan
    """Of the whole step, as the search judges it."""
    progress: float = math.nan
    """The rows of the track that the step is worth."""


@kernel
def promising_first(model: Model, grid: Grid, aim: Aim, proposals: Array) -> list[Option]:
    """The search's candidates and the `proposals`, which are rows of x, y and familiarity.

    The familiar ones come first, then the cheap ones. None has been validated.
    """
    usual = candidates(model, grid, aim)
    found = [Option(x, y, cost, 0.0, math.nan, math.nan) for x, y, cost in usual]
    for x, y, familiarity in proposals:
        slot = len(found)
        for i, other in enumerate(found):
            if math.hypot(other.x - x, other.y - y) < _SAME_FOOTHOLD * model.cell:
                slot = i
        if slot == len(found):
            cost = look_up(model, grid, x, y, COST) + detour_cost(model, aim, x, y)
            found.append(Option(x, y, cost, 0.0, math.nan, math.nan))
        same = found[slot]
        familiarity = max(same.familiarity, familiarity)
        found[slot] = Option(same.x, same.y, same.ground_cost, familiarity, math.nan, math.nan)
    for i in range(len(found)):  # An insertion sort compiles far faster than Numba's own.
        option, place = found[i], i
        while place and _goes_before(option, found[place - 1]):
            found[place], place = found[place - 1], place - 1
        found[place] = option
    return found


@kernel
def _goes_before(one: Option, other: Option) -> bool:
    return (-one.familiarity, one.ground_cost) < (-other.familiarity, other.ground_cost)
