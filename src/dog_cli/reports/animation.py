"""An animated GIF of a run along a path, drawn from its trace."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import trimesh
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont

from dog_model.arrays import Array
from dog_model.description.rigid import Shape
from dog_model.drawing.palette import ACTUAL, DESIRED, FEET, rgb
from dog_model.io.files import atomic_write
from dog_model.robot import Robot
from dog_model.rotations import rpy_matrix
from dog_model.state import TICK
from dog_stack.headless import PathRun
from dog_stack.trace import JOINT_COLUMNS

_SIZE = np.array([720, 400])
_OVERSAMPLING = 2
_TICKS_PER_FRAME = 4
_MOST_FRAMES = 400
"""A longer run is played faster."""
_MOST_SPAN = 12.0
"""In leg lengths. Along a larger path, the camera follows the robot."""
_TO_CAMERA = rpy_matrix(math.radians(60), 0.0, math.radians(12)).T
"""From the map's axes to right, up and toward the viewer."""
_LIGHT = np.array([-0.35, -0.45, 0.82])
_BODY_COLOR, _LEG_COLOR = (84, 92, 106), (150, 158, 172)


def write_animation(file: Path, title: str, run: PathRun, robot: Robot) -> None:
    stride = max(_TICKS_PER_FRAME, math.ceil(len(run.trace) / _MOST_FRAMES))
    frames = list(_frames(title, run, robot, stride))
    # With one palette, a frame stores only what has changed.
    samples = [np.asarray(frame) for frame in frames[:: len(frames) // 8 + 1]]
    palette = Image.fromarray(np.vstack(samples)).quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in frames)
    with atomic_write(file) as stream:
        duration = 1000 * TICK * _TICKS_PER_FRAME
        first.save(stream, "GIF", save_all=True, append_images=rest, duration=duration, loop=0)


def _frames(title: str, run: PathRun, robot: Robot, stride: int) -> Iterator[Image.Image]:
    model, desired = _Model(robot), run.path.poses * (1, 1, 0)
    positions, angles = run.trace["x", "y", "z"], run.trace["roll", "pitch", "yaw"]
    joints, trail = run.trace[JOINT_COLUMNS], positions * (1, 1, 0)
    span = float(np.ptp(desired, axis=0).max())
    fits = span <= _MOST_SPAN * robot.leg_length
    width = 1.0 * (span if fits else 5 * robot.leg_length) + 3.2 * robot.leg_length
    font = ImageFont.truetype(Path(get_data_path(), "fonts/ttf/DejaVuSans.ttf"), 14 * _OVERSAMPLING)
    for tick in range(0, len(positions), stride):
        center = (desired.min(axis=0) + desired.max(axis=0)) / 2 if fits else trail[tick]
        canvas = _Canvas(center + np.array([0, 0, 0.45 * robot.leg_length]), width)
        triangles = model.triangles(joints[tick]) @ rpy_matrix(*angles[tick]).T + positions[tick]
        canvas.grid(0.1 * max(1, round(robot.size)))
        canvas.shadow(triangles)
        canvas.line(desired, DESIRED, 4)
        canvas.line(trail[: tick + 1], ACTUAL, 2)
        canvas.solid(triangles, model.colors)
        speed = "real time" if stride == _TICKS_PER_FRAME else f"{stride / _TICKS_PER_FRAME:g} ×"
        canvas.pen.text((24, 18), f"{title}   {tick * TICK:.1f} s, {speed}", "#333", font)
        yield canvas.image.reduce(_OVERSAMPLING)


class _Model:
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

    def triangles(self, joints: Array) -> Array:
        """(n, 3, 3), in the body's frame."""
        parts = zip(self._robot.link_frames(joints.tolist()), self._parts, strict=True)
        return np.vstack([t @ f[:3, :3].T + f[:3, 3] for f, part in parts for t in part])


def _triangles(shape: Shape, longest: float) -> Array:
    if shape.kind == "sphere":
        mesh = trimesh.creation.icosphere(1, shape.size[0]).apply_transform(shape.pose)
    elif shape.kind in ("cylinder", "capsule"):
        mesh = trimesh.creation.cylinder(shape.size[0], shape.size[1], 8, transform=shape.pose)
    else:
        mesh = trimesh.convex.convex_hull(shape.points)
    return np.asarray(mesh.subdivide_to_size(longest).triangles)


class _Canvas:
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
