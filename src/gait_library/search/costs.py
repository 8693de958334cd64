"""The terms of a step's cost, each with its weight. Lengths are m at size 1."""

import math

from dog_model.jit import kernel
from gait_library.search.posture import Pose

STEP_COST = 1.0
"""Of the time that any step takes."""
CRAWL_COST = 0.5
"""Of the further time that it takes where it can't be trotted."""
UNUSUAL_POSTURE = 0.25
"""Of any posture but the first."""
STANCE_CROWDING, SWING_CROWDING = 0.5, 0.3
"""For each point of a leg that comes near the ground."""
BLOCKED_SWING = 1.5
"""For each point of the straight swing that the foot must go round."""

_MARGIN_WEIGHT, _SWAY_WEIGHT, _TILT_WEIGHT, _CLIMB_WEIGHT = 6.0, 0.2, 1.5, 6.0
_LEVER_WEIGHT, _EASY_LEVER, _LEVER_SCALE = 0.3, 0.075, 0.02
_BELLY_WEIGHT, _EASY_BELLY_GAP = 3.0, 0.02
_EASY_HEADROOM, _HEADROOM_SCALE = 0.055, 0.03
_OVERSHOOT, _UNDERSHOOT, _SIDEWAYS, _CLOSING = (0.45, 0.08), (0.1, 0.03), (0.2, 0.06), (0.5, 0.2)
"""The weights of a detour, and of its square."""


@kernel
def support_cost(margin: float, sway: float) -> float:
    """Of the support margin and of the body's way off the feet's middle, in wanted margins."""
    return _MARGIN_WEIGHT * max(1 - margin, 0.0) + _SWAY_WEIGHT * sway**2


@kernel
def tilt_cost(pose: Pose) -> float:
    return _TILT_WEIGHT * (pose.roll**2 + pose.pitch**2)


@kernel
def climb_cost(climb: float) -> float:
    """Of the foot's way up and down."""
    return _CLIMB_WEIGHT * max(climb, 0.0)


@kernel
def lever_cost(lever: float) -> float:
    """A knee's torque grows with its distance from the foot's vertical."""
    return _LEVER_WEIGHT * (max(lever - _EASY_LEVER, 0.0) / _LEVER_SCALE) ** 2


@kernel
def belly_cost(gap: float) -> float:
    return _BELLY_WEIGHT * (max(_EASY_BELLY_GAP - gap, 0.0) / _EASY_BELLY_GAP) ** 2


@kernel
def folding_cost(headroom: float) -> float:
    """A leg that folds high sweeps its knee low and wide, and runs out of sideways reach."""
    return (max(_EASY_HEADROOM - headroom, 0.0) / _HEADROOM_SCALE) ** 2


@kernel
def offset_cost(along: float, across: float, closing: bool) -> float:
    """Of landing off the ideal foothold. A short step pays again, as more steps must follow."""
    if closing:
        return _weighted(_CLOSING, math.sqrt(along**2 + across**2))
    lengthwise = _weighted(_OVERSHOOT if along > 0 else _UNDERSHOOT, abs(along))
    return lengthwise + _weighted(_SIDEWAYS, abs(across))


@kernel
def _weighted(weights: tuple[float, float], amount: float) -> float:
    return weights[0] * amount + weights[1] * amount**2
