"""A board laid between two stretches of floor, with a start and a goal."""

from dataclasses import dataclass

import numpy as np

from dog_model.height_map import HeightMap
from dog_model.path import PlanarPath
from dog_model.state import Pose2D
from gait_library.terrain.generator import KINDS, generate

_FLOOR = 0.6
"""Before and after the board, m at size 1. Start and goal lie in the middle of it."""


@dataclass(frozen=True, eq=False)
class Course:
    height_map: HeightMap
    start: Pose2D
    goal: Pose2D
    path: PlanarPath | None = None
    """The way to the goal, if it is prescribed."""

    @classmethod
    def over(
        cls,
        board: HeightMap,
        size: float = 1.0,
        quarter_turns: int = 0,
        offset: float = 0.0,
        floor: float = _FLOOR,
    ) -> "Course":
        """Along +x, `offset`, m, to the left of the board's middle. The board begins at x = 0.

        `floor`, m at size 1, lies before and after it.
        """
        heights = np.rot90(board.heights, -quarter_turns)
        cell_x, cell_y = board.cell[::-1] if quarter_turns % 2 else board.cell
        length, width = (heights.shape[1] - 1) * cell_x, (heights.shape[0] - 1) * cell_y
        cells, away = round(floor * size / cell_x), (floor - _FLOOR / 2) * size
        padded = np.pad(heights, ((0, 0), (cells, cells)))
        return cls(
            HeightMap(padded, (-cells * cell_x, -width / 2), (cell_x, cell_y)),
            Pose2D(-away, offset),
            Pose2D(length + away, offset),
        )

    @classmethod
    def generated(cls, seed: int, size: float = 1.0, height: float | None = None) -> "Course":
        """Successive seeds go through the kinds of terrain in turn."""
        board = generate(list(KINDS)[seed % len(KINDS)], seed, height, size)
        return cls.over(board, size, 0, size * np.random.default_rng(seed).uniform(-0.08, 0.08))

    @classmethod
    def named(cls, name: str, size: float = 1.0) -> "Course | None":
        """That of `KIND:SEED`, such as `rocks:3`; None for any other name."""
        kind, _, seed = name.partition(":")
        if kind not in KINDS or not (seed or "0").isdecimal():
            return None
        return cls.over(generate(kind, int(seed or 0), size=size), size)
