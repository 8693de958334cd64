"""Draws the robot and its ground as flat-shaded triangles, with no display or graphics card."""

import math
from functools import cache
from pathlib import Path

import numpy as np
import trimesh
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont

from dog_model.description.rigid import Shape
from dog_model.drawing.palette import FEET, rgb
from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import rpy_matrix
from dog_model.robot import Robot

_SIZE = np.array([720, 400])
_OVERSAMPLING = 2
_TO_CAMERA = rpy_matrix(math.radians(60), 0.0, math.radians(12)).T
"""From the map's axes to right, up and toward the viewer."""
_LIGHT = np.array([-0.35, -0.45, 0.82])
_BODY_COLOR, _LEG_COLOR = (84, 92, 106), (150, 158, 172)


class RobotMesh:
    """The robot's collision shapes as coloured triangles."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        # Triangles are painted from back to front, which needs small ones.
        longest = robot.leg_length / 5
        self._parts = [
            [_triangles(shape, longest) for shape in link.shapes] for link in robot.links
        ]
        for limb, shin in zip(robot.limbs, self._parts[3::3], strict=True):
            shin.append(trimesh.creation.icosphere(1, limb.foot_radius).triangles + limb.foot)
        colors = [[np.tile(_LEG_COLOR, (len(t), 1)) for t in part] for part in self._parts]
        for shin, color in zip(colors[3::3], FEET, strict=True):
            shin[-1][:] = rgb(color)
        for triangles, body in zip(self._parts[0], colors[0], strict=True):
            nose = triangles[..., 0].min(axis=1) > robot.body_box[1][0] - longest / 4
            body[:] = np.where(nose[:, None], rgb(FEET[0]), _BODY_COLOR)  # It shows the heading.
        self.colors = np.vstack([each for part in colors for each in part])

    def triangles(self, position: Array, rpy: Array, joints: Array) -> Array:
        """(n, 3, 3), on the map."""
        parts = zip(self._robot.link_frames(joints.tolist()), self._parts, strict=True)
        body = np.vstack([t @ f[:3, :3].T + f[:3, 3] for f, part in parts for t in part])
        return np.asarray(body @ rpy_matrix(*rpy).T + position)


def _triangles(shape: Shape, longest: float) -> Array:
    if shape.kind == "sphere":
        mesh = trimesh.creation.icosphere(1, shape.size[0]).apply_transform(shape.pose)
    elif shape.kind in ("cylinder", "capsule"):
        mesh = trimesh.creation.cylinder(shape.size[0], shape.size[1], 8, transform=shape.pose)
    else:
        mesh = trimesh.convex.convex_hull(shape.points)
    return np.asarray(mesh.subdivide_to_size(longest).triangles)


class Canvas:
    """An orthographic picture of the world round `center`, `width` metres wide."""

    def __init__(self, center: Array, width: float) -> None:
        self._center, self._width = center, width
        self.image = Image.new("RGB", tuple(_SIZE * _OVERSAMPLING), "white")
        self.pen = ImageDraw.Draw(self.image)

    def grid(self, cell: float) -> None:
        reach = math.ceil(self._width / cell)
        middle = np.round(self._center / cell) * (1, 1, 0)
        for across in range(-reach, reach + 1):
            ends = np.array([[across, -reach, 0], [across, reach, 0]])
            for line in (ends, ends[:, [1, 0, 2]]):
                self.line((middle + line) * cell, "#e6e8ec", 1)

    def caption(self, text: str) -> None:
        self.pen.text((24, 18), text, "#333", _font())

    def finished(self) -> Image.Image:
        return self.image.reduce(_OVERSAMPLING)

    def line(self, points: Array, color: str, width: int) -> None:
        self.pen.line(self._pixels(points).ravel().tolist(), color, width * _OVERSAMPLING)

    def shadow(self, triangles: Array) -> None:
        lit = triangles[_normals(triangles)[:, 2] > 0]
        for corners in self._pixels(lit * (1, 1, 0)).reshape(-1, 6).tolist():
            self.pen.polygon(corners, "#d5d8de")

    def solid(self, triangles: Array, colors: Array) -> None:
        normals = _normals(triangles)
        shaded = (colors * (0.75 + 0.35 * normals @ _LIGHT)[:, None]).clip(0, 255).astype(int)
        order = np.argsort(triangles.mean(axis=1) @ _TO_CAMERA[2])
        order = order[normals[order] @ _TO_CAMERA[2] > 0]
        outlines = self._pixels(triangles[order]).reshape(-1, 6).tolist()
        for corners, color in zip(outlines, shaded[order].tolist(), strict=True):
            self.pen.polygon(corners, tuple(color))

    def _pixels(self, points: Array) -> Array:
        seen = (points - self._center) @ _TO_CAMERA[:2].T * (1, -1) * _SIZE[0] / self._width
        return np.asarray((seen + _SIZE / 2) * _OVERSAMPLING)


def _normals(triangles: Array) -> Array:
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return np.asarray(normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-18))


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(get_data_path(), "fonts/ttf/DejaVuSans.ttf"), 14 * _OVERSAMPLING)
