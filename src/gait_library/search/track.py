"""Spaces a route evenly by the feet's effort, and adds where each foot ideally stands."""

import numpy as np
from numpy.typing import NDArray

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array, rows_at, running_total
from gait_library.search.stepping import Track
from gait_library.terrain.model import Model

MAX_ROWS = 10_000
_SIDEWAYS = 2.2
"""A sideways stride is this many times shorter than a forward one."""


def track_along(model: Model, route: Array) -> Track:
    """`route` has rows of x, y and unwrapped yaw."""
    wide = _walking_stance(model)
    # Long stretches are split, since the effort depends on the heading.
    rough = np.linalg.norm(np.diff(route, axis=0) * (1, 1, abs(wide[0])), axis=1)
    route = _spaced(model, route, rough)
    steps = np.diff(route, axis=0)
    ahead = (steps[:, 0] + 1j * steps[:, 1]) * np.exp(-1j * route[:-1, 2])
    moves = ahead[:, None] + 1j * steps[:, 2:] * wide
    efforts = np.hypot(moves.real, _SIDEWAYS * moves.imag).max(axis=1)
    return track_through(model, _spaced(model, route, efforts))


def track_through(model: Model, poses: Array) -> Track:
    """The track of a route that is spaced already."""
    place, heading = poses[:, 0] + 1j * poses[:, 1], np.exp(1j * poses[:, 2])
    feet = place[:, None] + heading[:, None] * _walking_stance(model)
    # The trot takes over from the usual stance.
    feet[-1] = place[-1] + heading[-1] * (model.stance[:, :2] @ (1, 1j))
    backward = (np.gradient(place) / heading).real < -0.3 * model.cell
    return np.column_stack([poses, backward, feet.view(float)])


def _walking_stance(model: Model) -> NDArray[np.complex128]:
    forward = model.stance[:, 0] + model.stretch * np.array([1, 1, -1, -1])
    left = model.stance[:, 1] + model.spread * np.array([1, -1, 1, -1])
    return np.asarray(forward + 1j * left)


def _spaced(model: Model, route: Array, lengths: Array) -> Array:
    along = running_total(lengths)
    if along[-1] > MAX_ROWS * model.cell:
        raise InputError(
            f"the route is worth {along[-1]:.4g} m of walking; one plan's limit is"
            f" {MAX_ROWS * model.cell:.4g} m"
        )
    even = np.linspace(0.0, along[-1], max(round(along[-1] / model.cell), 1) + 1)
    return rows_at(even, along, route)
