"""A recorded run: the ground, the route and the footsteps. Any context can be derived from it."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.height_map import MAX_CELLS, HeightMap
from dog_model.io.archive import Arrays
from dog_model.robot import Robot
from gait_library.plan import Plan
from gait_library.search.stepping import NextStep, Track, take_step
from gait_library.search.track import track_through
from gait_library.search.validator import working_feet
from gait_library.settings import PlannerSettings
from gait_library.terrain.footholds import CELL
from gait_library.terrain.layers import Terrain
from gait_library.terrain.resampling import HEIGHT_STEP

_UNKNOWN = -(2**30)
_BORDER = 0.4
"""How much ground is kept round the route, m at size 1."""


class Situation(NamedTuple):
    """The robot before a step, and where the foot went."""

    feet: Array
    """As `rules` takes them."""
    step: NextStep
    foothold: Array
    """x and y, m."""


@dataclass(frozen=True, eq=False)
class Run:
    ground: NDArray[np.uint8]
    """Planning cells in units of `HEIGHT_STEP`, as int32 differences along x, packed by zlib."""
    extent: Array
    """The x and y of the first cell, then the numbers of rows and of columns."""
    route: Array
    """(m, 3), as in the plan."""
    feet: Array
    """The `Feet` at the start, and a fifth row that the file format has and nothing reads."""
    steps: Array
    """(n, 3): leg, x and y."""

    @classmethod
    def of(cls, terrain: Terrain, plan: Plan) -> "Run":
        surface, size = terrain.surface, terrain.robot.size
        places = (plan.route[:, :2] - surface.origin) / surface.cell
        left, bottom = np.maximum(places.min(axis=0) - _BORDER / CELL, 0).astype(int)
        right, top = (places.max(axis=0) + _BORDER / CELL).astype(int)
        heights = surface.heights[bottom:top, left:right]
        levels = np.nan_to_num(np.rint(heights / (HEIGHT_STEP * size)), nan=_UNKNOWN).astype("<i4")
        packed = zlib.compress(np.diff(levels, prepend=0).astype("<i4").tobytes())
        return cls(
            np.frombuffer(packed, np.uint8),
            np.array([surface.x[left], surface.y[bottom], *heights.shape]),
            plan.route,
            np.pad(working_feet(terrain, plan.start), ((0, 1), (0, 0))),
            np.array([step[:3] for step in plan.steps], float),
        )

    @property
    def well_formed(self) -> bool:
        """Kernels index these arrays without checking."""
        shapes = (self.extent.shape, self.feet.shape, self.route.shape[1:], self.steps.shape[1:])
        return (
            shapes == ((4,), (5, 4), (3,), (3,))
            and min(len(self.route) - 1, len(self.steps)) > 0
            and set(self.steps[:, 0].tolist()) <= {0, 1, 2, 3}
        )

    def height_map(self, size: float) -> HeightMap:
        x, y, rows, columns = self.extent.tolist()
        try:
            packed = zlib.decompressobj().decompress(self.ground.tobytes(), 4 * MAX_CELLS)
            levels = np.frombuffer(packed, "<i4").reshape(int(rows), int(columns)).cumsum(axis=1)
        except (zlib.error, ValueError) as error:
            raise InputError(f"a recorded run's ground is damaged ({error})") from None
        heights = np.where(levels == _UNKNOWN, np.nan, levels * (HEIGHT_STEP * size))
        return HeightMap(heights, (x, y), (CELL * size, CELL * size))

    def on(self, terrain: Terrain) -> "Scene":
        """The run on its terrain, already prepared."""
        track = track_through(terrain.model, self.route)
        return Scene(terrain, track, list(self._situations(terrain, track)))

    def _situations(self, terrain: Terrain, track: Track) -> Iterator[Situation]:
        feet, step = self.feet[:4].copy(), NextStep(0, 0, 0)
        for leg, x, y in self.steps.tolist():
            step = step._replace(leg=int(leg))
            yield Situation(feet.copy(), step, np.array([x, y]))
            step = take_step(terrain.model, terrain.grid, track, feet, step, x, y)


class Scene(NamedTuple):
    """A run, unpacked."""

    terrain: Terrain
    track: Track
    situations: list[Situation]


def scenes_of(robot: Robot, runs: Iterable[Run]) -> Iterator[Scene]:
    """One at a time, since prepared terrain is large."""
    settings = PlannerSettings.of(robot)
    return (run.on(Terrain(robot, run.height_map(robot.size), settings)) for run in runs)


RUN_ARRAYS = tuple(field.name for field in fields(Run))


def pack_runs(runs: Sequence[Run]) -> Arrays:
    """Each field of all runs end to end, and `lengths`, which says where to cut them."""
    parts = {name: [getattr(run, name) for run in runs] for name in RUN_ARRAYS}
    lengths = np.array([[len(part) for part in column] for column in parts.values()])
    return {"lengths": lengths, **{name: np.concatenate(column) for name, column in parts.items()}}


def unpack_runs(arrays: Arrays) -> list[Run]:
    cuts = arrays["lengths"].cumsum(axis=1)[:, :-1]
    parts = [np.split(arrays[name], cut) for name, cut in zip(RUN_ARRAYS, cuts, strict=True)]
    return [Run(*columns) for columns in zip(*parts, strict=True)]
