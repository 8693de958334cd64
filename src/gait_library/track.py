"""Spaces a route evenly by the feet's effort, and adds where each foot ideally stands."""

import numpy as np

from dog_model.errors import InputError
from gait_library.model import Model
from gait_library.plan import Floats
from gait_library.stepping import Track

MAX_ROWS = 10_000
_SIDEWAYS = 2.2
"""A sideways stride is this many times shorter than a forward one."""


def track_along(model: Model, route: Floats) -> Track:
    """`route` has rows of x, y and unwrapped yaw."""
    stance = model.stance[:, 0] + 1j * model.stance[:, 1]
    wide = stance + 1j * np.array([1, -1, 1, -1]) * model.spread
    # Long stretches are split, since the effort depends on the heading.
    rough = np.linalg.norm(np.diff(route, axis=0) * (1, 1, abs(wide[0])), axis=1)
    route = _spaced(model, route, rough)
    steps = np.diff(route, axis=0)
    ahead = (steps[:, 0] + 1j * steps[:, 1]) * np.exp(-1j * route[:-1, 2])
    moves = ahead[:, None] + 1j * steps[:, 2:] * wide
    poses = _spaced(model, route, np.hypot(moves.real, _SIDEWAYS * moves.imag).max(axis=1))

    place, heading = poses[:, 0] + 1j * poses[:, 1], np.exp(1j * poses[:, 2])
    feet = place[:, None] + heading[:, None] * wide
    feet[-1] = place[-1] + heading[-1] * stance  # The trot takes over from the usual stance.
    backward = (np.gradient(place) / heading).real < -0.3 * model.cell
    return np.column_stack([poses, backward, feet.view(float)])


def _spaced(model: Model, route: Floats, lengths: Floats) -> Floats:
    along = np.append(0.0, np.cumsum(lengths))
    if along[-1] > MAX_ROWS * model.cell:
        raise InputError(
            f"the route is worth {along[-1]:.4g} m of walking; one plan's limit is"
            f" {MAX_ROWS * model.cell:.4g} m"
        )
    even = np.linspace(0.0, along[-1], max(round(along[-1] / model.cell), 1) + 1)
    return np.column_stack([np.interp(even, along, column) for column in route.T])
