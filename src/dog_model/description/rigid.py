"""Rigid links: their masses and their collision shapes."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array


@dataclass(frozen=True, eq=False)
class Mesh:
    """Read only once it is needed, since that is slow."""

    address: str
    """As the URDF has it."""
    file: Path | None
    """None if it was not found."""

    @cached_property
    def hull(self) -> Array:
        """The corners of its convex hull."""
        import trimesh

        if self.file is None:
            raise InputError(
                f"the collision mesh {self.address} was not found; put its package beside the"
                " robot's, source a workspace that has it, or delete that <collision>"
            )
        try:
            return np.array(trimesh.load_mesh(self.file).convex_hull.vertices)
        except Exception as error:  # Each of trimesh's loaders fails in its own way.
            raise InputError(f"the collision mesh {self.file} is unreadable: {error}") from None


@dataclass(frozen=True, eq=False)
class Shape:
    """A collision shape. Cylinders and capsules lie along their z axis."""

    kind: str
    """box, sphere, cylinder, capsule or mesh."""
    size: tuple[float, ...]
    """m: a box's sides, a radius, a radius and a length; or a mesh's scale."""
    pose: Array
    """4 x 4, in its link's frame."""
    mesh: Mesh | None = None

    @property
    def points(self) -> Array:
        """In the link's frame, m. Their convex hull is close to the shape."""
        if self.mesh:
            points = self.mesh.hull * self.size
        elif self.kind == "box":
            points = np.array(list(product((-0.5, 0.5), repeat=3))) * self.size
        else:
            radius, length = self.size[0], sum(self.size[1:])
            cap = 0.0 if self.kind == "cylinder" else radius
            ball = np.vstack([np.eye(3), -np.eye(3)]) * (radius, radius, cap)
            points = np.vstack([ball + np.array([0, 0, end * length]) for end in (-0.5, 0.5)])
        return np.asarray(points @ self.pose[:3, :3].T + self.pose[:3, 3])


@dataclass(frozen=True, eq=False)
class Link:
    name: str
    mass: float
    """kg."""
    center: Array
    """The centre of mass in the link's frame, m."""
    inertia: Array
    """About the centre of mass, along the link's axes, kg m²."""
    shapes: tuple[Shape, ...]


def lump(name: str, parts: list[tuple[Link, Array]]) -> Link:
    """One rigid link from several, each with its 4 x 4 pose in the new link's frame."""
    mass = sum(link.mass for link, _ in parts)
    centers = [pose[:3, :3] @ link.center + pose[:3, 3] for link, pose in parts]
    center = np.array([link.mass for link, _ in parts]) @ np.array(centers) / (mass or 1.0)
    inertia = np.zeros((3, 3))
    for (link, pose), arm in zip(parts, centers - center, strict=True):
        inertia += pose[:3, :3] @ link.inertia @ pose[:3, :3].T
        inertia += link.mass * (arm @ arm * np.eye(3) - np.outer(arm, arm))
    shapes = [replace(s, pose=pose @ s.pose) for link, pose in parts for s in link.shapes]
    return Link(name, mass, center, inertia, tuple(shapes))
