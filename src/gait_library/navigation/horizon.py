"""Plans the next few steps along a route, as far as the mapped ground allows."""

from typing import NamedTuple

import numpy as np

from dog_model.geometry.arrays import Array
from gait_library.plan import Plan, Stance
from gait_library.planner import Planner
from gait_library.search.rules import NO_FOOTHOLD, VALID
from gait_library.search.stepping import FIRST_FOOT, Track, lead_rows
from gait_library.search.validator import working_feet
from gait_library.terrain.footholds import UNSTEPPABLE
from gait_library.terrain.layers import EASE, UNMAPPED, Terrain

_HORIZON = 64
"""This and the following are rows of the track: two strides of each foot, or so."""
_LAST_STRETCH = 30
"""A goal that lies no further past the horizon is planned to."""
_LEAST, _EDGE = 12, 16
"""The nearest horizon; and how far off steppable ground EASE still finds a foothold."""
_BRINK = 8
"""Where the way is barred, feet keep this far from unmapped ground: nearer shows no more."""
_CRAMPED_STEPS = 2
"""The last steps before a dead end crowd against it, and are dropped."""


class Outlook(NamedTuple):
    plan: Plan | None
    """None if not one step fits."""
    fault: int
    """What cut it short of the horizon, if anything."""
    progress: int
    """The furthest row that any steps reached."""


def plan_ahead(
    planner: Planner, start: Stance, track: Track, method: str, width: int, leg: int | None = None
) -> Outlook:
    """`leg` steps first, if it is given."""
    feet, until = working_feet(planner.terrain, start), _horizon(planner.terrain, track)
    steps, sources, fault, progress = planner.footsteps(track, feet, method, width, until, leg)
    count = len(steps) - (_CRAMPED_STEPS if fault != VALID else 0)
    if until <= _LEAST < len(track):
        count = min(count, _clear_of_the_edge(planner.terrain, track, steps))
        fault, progress = fault or NO_FOOTHOLD, max(progress, _LEAST)
    if count <= 0:
        return Outlook(None, fault, progress)
    arrives = fault == VALID and until == len(track)
    plan = planner.validated(track, start, steps[:count], sources[:count], arrives)
    return Outlook(plan, fault, progress)


def _clear_of_the_edge(terrain: Terrain, track: Track, steps: Array) -> int:
    """How many of the steps come before the first that has unmapped ground just ahead of it."""
    way = track[min(_HORIZON, len(track) - 1), :2] - track[0, :2]
    x, y = (steps[:, 1:] + way * _BRINK / _HORIZON).T
    return int(np.argmax(np.append(terrain.values_at(x, y, UNMAPPED), 1.0)))


def _horizon(terrain: Terrain, track: Track) -> int:
    lead = lead_rows(terrain.model)
    feet = track[: _HORIZON + _LAST_STRETCH + lead + _EDGE, FIRST_FOOT:]
    barred = (terrain.values_at(feet[:, 0::2], feet[:, 1::2], EASE) >= UNSTEPPABLE).any(axis=1)
    if barred.any():
        return min(max(int(np.argmax(barred)) - lead - _EDGE, _LEAST), _HORIZON, len(track))
    return len(track) if len(track) <= _HORIZON + _LAST_STRETCH else _HORIZON
