"""The built-in paths. Each starts at the origin, facing +x."""

from collections.abc import Callable
from functools import partial

import numpy as np

from dog_model.path import PlanarPath
from dog_model.state import Pose2D

_SAMPLES = 361


def circle(turns: float, radius: float = 0.5) -> PlanarPath:
    """An anticlockwise lap, over which the heading makes `turns` anticlockwise turns."""
    angle = np.linspace(0.0, 2 * np.pi, _SAMPLES)
    points = radius * np.column_stack([np.sin(angle), 1 - np.cos(angle)])
    return PlanarPath.through(points, turns * angle)


def star(radius: float = 0.5) -> PlanarPath:
    """A five-pointed star in one stroke, at a constant heading."""
    angle = -0.9 * np.pi + 0.8 * np.pi * np.arange(6)
    tips = radius * np.column_stack([np.cos(angle), np.sin(angle)])
    return PlanarPath.through(tips - tips[0], np.zeros(len(tips)))


def figure_eight(radius: float = 0.5) -> PlanarPath:
    """Gerono's lemniscate, reaching twice `radius` to each side, facing along the path."""
    angle = np.linspace(0.0, 2 * np.pi, 2 * _SAMPLES)
    points = radius * np.column_stack([2 * np.sin(angle), np.sin(2 * angle)])
    headings = np.arctan2(np.cos(2 * angle), np.cos(angle))
    return PlanarPath.through(points, headings).placed(Pose2D(yaw=-np.pi / 4))


def line_spin(radius: float = 0.5) -> PlanarPath:
    """A straight line of four times `radius`, with one full turn along it."""
    share = np.linspace(0.0, 1.0, _SAMPLES)
    return PlanarPath.through(np.outer(share, [4 * radius, 0.0]), 2 * np.pi * share)


CIRCLES: dict[str, Callable[..., PlanarPath]] = {
    "circle-spin": partial(circle, -1.0),
    "circle-tangent": partial(circle, 1.0),
    "circle-fixed": partial(circle, 0.0),
}

SHAPES: dict[str, Callable[..., PlanarPath]] = {
    **CIRCLES,
    "star": star,
    "figure-eight": figure_eight,
    "line-spin": line_spin,
}
"""Every built-in path by name. Each takes a `radius`, m."""
