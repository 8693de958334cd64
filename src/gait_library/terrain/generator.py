"""Seeded, varied terrain boards."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.height_map import HeightMap

SIDE = 0.6
"""A board's side, m. This and all lengths here are for a robot of size 1."""
MAX_HEIGHT = 0.13
_CELL = 0.004


def _rocks(random: Generator, x: Array, y: Array, height: float) -> Array:
    """Angular blocks with tilted tops and steep sides."""
    ground = np.zeros_like(x)
    for _ in range(random.integers(7, 18)):
        u, v = x - random.uniform(-0.25, 0.25), y - random.uniform(-0.25, 0.25)
        tilt_u, tilt_v = random.normal(0, 0.17, 2)
        rock = height * random.uniform(0.3, 0.9) + tilt_u * u + tilt_v * v
        faces, radius = random.integers(4, 8), random.uniform(0.045, 0.11)
        for angle in (np.arange(faces) + random.uniform(0, 0.7, faces)) * 2 * np.pi / faces:
            inside = radius * random.uniform(0.7, 1.2) - u * np.cos(angle) - v * np.sin(angle)
            rock = np.minimum(rock, inside * random.uniform(1.2, 8))
        ground = np.maximum(ground, rock)
    return ground


def _cobbles(random: Generator, x: Array, y: Array, height: float) -> Array:
    """A heap of round stones, a few of which stand out."""
    ground = np.zeros_like(x)
    for _ in range(random.integers(40, 160)):
        u, v = x - random.uniform(-0.27, 0.27), y - random.uniform(-0.27, 0.27)
        long, wide = random.uniform(0.025, 0.06, 2)
        dome = np.sqrt(np.maximum(1 - (u / long) ** 2 - (v / wide) ** 2, 0))
        top = height * (0.4 + 0.6 * random.uniform() ** 5)
        ground = np.maximum(ground, (dome > 0) * (top - min(top, wide) * (1 - dome)))
    return ground


def _hills(random: Generator, x: Array, y: Array, height: float) -> Array:
    waves = gaussian_filter(random.normal(size=x.shape), random.uniform(0.025, 0.07) / _CELL)
    return np.asarray(height * (waves - waves.min()) / np.ptp(waves))


def _steps(random: Generator, x: Array, y: Array, height: float) -> Array:
    """Level tiles of random heights."""
    tile = random.uniform(0.1, 0.3)
    levels = height * random.uniform(0, 0.8, (12, 12))
    return np.asarray(levels[(x / tile + 6).astype(int), (y / tile + 6).astype(int)])


def _stairs(random: Generator, x: Array, y: Array, height: float) -> Array:
    """Up to a landing, and down again."""
    count = random.integers(1, 4) if height < 0.08 else random.integers(2, 4)
    tread = random.uniform(0.07, 0.11)
    return np.asarray(height / count * np.clip(np.ceil((0.3 - np.abs(x)) / tread), 0, count))


def _slopes(random: Generator, x: Array, y: Array, height: float) -> Array:
    """A ridge, tilted sideways."""
    ridge = np.minimum((0.3 - np.abs(x)) * random.uniform(0.25, 0.55), height)
    return np.asarray(ridge * (0.8 + random.uniform(-0.8, 0.8) * y))


def _logs(random: Generator, x: Array, y: Array, height: float) -> Array:
    ground, place = np.zeros_like(x), -0.28
    while place < 0.25:
        radius = random.uniform(0.02, 0.045)
        top = height * random.uniform(0.4, 0.85)
        across = x - place - radius + random.normal(0, 0.12) * y
        arc = np.sqrt(np.maximum(radius**2 - across**2, 0))
        ground = np.maximum(ground, (arc > 0) * (top - radius + arc))
        place += 2 * radius + random.choice([-0.005, random.uniform(0.02, 0.2)])
    return ground


def _gaps(random: Generator, x: Array, y: Array, height: float) -> Array:
    """A platform cut by trenches, whose floor may be unknown."""
    ground = np.full_like(x, 0.6 * height)
    for place in (random.uniform(-0.16, -0.1), random.uniform(0.1, 0.16)):
        ground[np.abs(x - place) < random.uniform(0.015, 0.04)] = random.choice([0.0, np.nan])
    return ground


def _stones(random: Generator, x: Array, y: Array, height: float) -> Array:
    """Stepping stones on a shaken grid."""
    ground, pitch = np.zeros_like(x), random.uniform(0.09, 0.13)
    for row, column in np.ndindex(9, 9):
        u, v = (np.array([row, column]) - 4 + random.uniform(-0.1, 0.1, 2)) * pitch
        on = np.hypot(x - u, y - v) < pitch * random.uniform(0.36, 0.47)
        ground[on] = height * random.uniform(0.45, 0.7)
    return ground


KINDS: dict[str, Callable[[Generator, Array, Array, float], Array]] = {
    "rocks": _rocks,
    "cobbles": _cobbles,
    "hills": _hills,
    "steps": _steps,
    "stairs": _stairs,
    "slopes": _slopes,
    "logs": _logs,
    "gaps": _gaps,
    "stones": _stones,
}


def generate(kind: str, seed: int, height: float | None = None, size: float = 1.0) -> HeightMap:
    """A square board with a corner at the origin, for a robot of `size`.

    Nothing on it is higher than `height` times `size`, m; without one, the seed picks it.
    """
    if kind not in KINDS:
        raise InputError(f"no terrain is named {kind!r}; choose from {', '.join(KINDS)}")
    random = np.random.default_rng([seed, list(KINDS).index(kind)])
    drawn = random.uniform(0.03, MAX_HEIGHT)
    height = drawn if height is None else height
    x, y = np.meshgrid(*2 * [np.linspace(-SIDE / 2, SIDE / 2, round(SIDE / _CELL) + 1)])
    turn = random.normal(0, 0.25)
    cos, sin = np.cos(turn), np.sin(turn)
    ground = KINDS[kind](random, cos * x + sin * y, cos * y - sin * x, height)
    grain = gaussian_filter(random.normal(size=x.shape), 2.5) * random.choice([0.0, 0.005, 0.012])
    ground = np.clip(ground + (ground > 0) * grain, 0.0, height)
    return HeightMap(size * ground, (0.0, 0.0), (size * _CELL, size * _CELL))
