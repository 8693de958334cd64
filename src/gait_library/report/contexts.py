"""The report's context of a step: a height patch, the feet and the path, in the robot's frame.

That frame lies amid the feet, level, with x from the hind feet to the front ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dog_model.errors import from_extra
from dog_model.geometry.arrays import Array
from gait_library.learned.features import Features
from gait_library.learned.records import Situation
from gait_library.search.stepping import Track
from gait_library.terrain.footholds import CELL, Layer
from gait_library.terrain.layers import REST, Terrain

EDGES = ("canny", "sobel", "prewitt", "roberts", "log")
PATCH = 30
"""Samples along each side of a patch."""
_PATCH_CELLS = 3
"""Planning cells between two samples."""
_PATH_ROWS = 2 * np.arange(1, 25)
_EDGE_SLOPE = 0.5
"""Ground steeper than this is an edge."""

Complex = NDArray[np.complex128]


@dataclass(frozen=True, eq=False)
class Contexts:
    """A row for each step. Lengths are m at size 1."""

    legs: NDArray[np.int64]
    patches: dict[str, NDArray[Any]]
    """(n, 900) of `heights`, and of each kind of edge that was asked for."""
    motion: Features
    """(n, 60): four feet in 3-D, then 24 points of the path in 2-D."""
    footsteps: Array
    """(n, 2): where the foot went."""

    @classmethod
    def of(
        cls, terrain: Terrain, images: dict[str, Layer], track: Track, steps: Sequence[Situation]
    ) -> "Contexts":
        """`images` are the terrain's, from `terrain_images`."""
        model = terrain.model
        feet = np.array([step.feet[:4, :3] for step in steps])
        center, heading = frames(feet)
        floor = feet[:, :, 2].mean(axis=1, keepdims=True)

        def local(points: Array) -> Complex:
            places = points[..., 0] + 1j * points[..., 1]
            return np.asarray((places - center) / (heading * terrain.robot.size))

        side = _PATCH_CELLS * (np.arange(PATCH) - (PATCH - 1) / 2)
        cells = (center - complex(*model.origin)) / model.cell
        cells = cells + heading * (side + 1j * side[:, None]).ravel()
        index = (np.rint(cells.imag).astype(int), np.rint(cells.real).astype(int))
        flat = np.ravel_multi_index(index, terrain.grid.shape[:2], mode="clip")
        patches = {name: image.take(flat) for name, image in images.items()}
        patches["heights"] = patches["heights"] - floor / terrain.robot.size

        rows = np.array([[each.step.progress] for each in steps]) + _PATH_ROWS
        path = local(track[np.minimum(rows, len(track) - 1)])
        heights = (feet[:, :, 2] - floor) / terrain.robot.size
        return cls(
            np.array([each.step.leg for each in steps]),
            {name: patch.astype(np.float16) for name, patch in patches.items()},
            np.hstack([local(feet).view(float), heights, path.view(float)]).astype(np.float32),
            local(np.array([[step.foothold] for step in steps])).view(float),
        )

    @classmethod
    def joined(cls, parts: Sequence["Contexts"]) -> "Contexts":
        return cls(
            np.concatenate([part.legs for part in parts]),
            {name: np.vstack([p.patches[name] for p in parts]) for name in parts[0].patches},
            np.vstack([part.motion for part in parts]),
            np.vstack([part.footsteps for part in parts]),
        )

    def of_leg(self, leg: int) -> "Contexts":
        rows = self.legs == leg
        patches = {name: patch[rows] for name, patch in self.patches.items()}
        return Contexts(self.legs[rows], patches, self.motion[rows], self.footsteps[rows])

    def patch(self, name: str = "heights") -> Features:
        return self.patches[name].astype(np.float32)

    @property
    def vectors(self) -> Features:
        """(n, 960)."""
        return np.hstack([self.patch(), self.motion])


def frames(feet: Array) -> tuple[Complex, Complex]:
    """The origin and the unit x axis, (n, 1) each, for (n, 4, 3) feet."""
    places = feet[:, :, 0] + 1j * feet[:, :, 1]
    ahead = places @ np.array([[1], [1], [-1], [-1]])
    return places.mean(axis=1, keepdims=True), ahead / np.abs(ahead)


def terrain_images(terrain: Terrain, edges: Sequence[str]) -> dict[str, Layer]:
    """The heights and their edges, computed once for the whole map."""
    heights = terrain.grid[..., REST] / np.float32(terrain.robot.size)
    images = {"heights": heights}
    for name in edges:  # The blur keeps a thin edge from falling between a patch's samples.
        found = _edges(name, heights / np.float32(CELL)).astype(np.float32)
        images[name] = ndimage.uniform_filter(found, _PATCH_CELLS)
    return images


def _edges(name: str, heights: Layer) -> NDArray[np.bool_]:
    """`heights` are in cells. Each threshold is `_EDGE_SLOPE` times that detector's gain."""
    with from_extra("train"):
        from skimage import feature, filters
    if name == "canny":
        found = feature.canny(heights, 1.0, 4 * _EDGE_SLOPE, 8 * _EDGE_SLOPE, mode="nearest")
    elif name == "log":
        curve = ndimage.gaussian_laplace(heights, 1.5)
        crossing = np.minimum(ndimage.maximum_filter(curve, 3), -ndimage.minimum_filter(curve, 3))
        found = crossing > 0.05 * _EDGE_SLOPE
    else:
        found = getattr(filters, name)(heights) > np.sqrt(2) * _EDGE_SLOPE
    return np.asarray(found)
