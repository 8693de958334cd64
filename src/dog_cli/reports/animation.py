"""Animated GIFs of a run along a path and of a crossing, drawn from their traces."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image

from dog_cli.reports.canvas import Canvas, RobotMesh
from dog_model.drawing.palette import ACTUAL, DESIRED, FEET, UNSEEN, rgb
from dog_model.drawing.terrain_mesh import height_colors, triangulate
from dog_model.geometry.arrays import Array
from dog_model.height_map import HeightMap
from dog_model.io.files import atomic_write
from dog_model.robot import Robot
from dog_model.state import TICK
from dog_stack.crossing import Crossing
from dog_stack.headless import PathRun
from dog_stack.runs.trace import JOINT_COLUMNS, Trace

_TICKS_PER_FRAME = 4
_MOST_FRAMES = 400
"""A longer run is played faster."""
_MOST_SPAN = 12.0
"""In leg lengths. Along a larger path, the camera follows the robot."""
_GROUND_CELL = 0.0125
"""Of the drawn ground, m at size 1."""


def write_animation(file: Path, title: str, run: PathRun, robot: Robot) -> None:
    _write(file, _path_frames(title, run, robot))


def write_crossing_animation(file: Path, title: str, run: Crossing, robot: Robot) -> None:
    """With a camera, ground is grey until the robot has mapped it, and then drawn as mapped."""
    _write(file, _crossing_frames(title, run, robot))


def _write(file: Path, canvases: Iterable[Canvas]) -> None:
    frames = [canvas.finished() for canvas in canvases]
    # With one palette, a frame stores only what has changed.
    samples = [np.asarray(frame) for frame in frames[:: len(frames) // 8 + 1]]
    palette = Image.fromarray(np.vstack(samples)).quantize(
        255, Image.Quantize.MAXCOVERAGE, kmeans=3
    )
    first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in frames)
    with atomic_write(file) as stream:
        duration = 1000 * TICK * _TICKS_PER_FRAME
        first.save(stream, "GIF", save_all=True, append_images=rest, duration=duration, loop=0)


def _moments(title: str, trace: Trace, model: RobotMesh) -> Iterator[tuple[int, str, Array]]:
    """The tick, the caption and the robot's triangles of each frame."""
    stride = max(_TICKS_PER_FRAME, math.ceil(len(trace) / _MOST_FRAMES))
    speed = "real time" if stride == _TICKS_PER_FRAME else f"{stride / _TICKS_PER_FRAME:g} ×"
    columns = trace["x", "y", "z"], trace["roll", "pitch", "yaw"], trace[JOINT_COLUMNS]
    for tick in range(0, len(trace), stride):
        triangles = model.triangles(*(column[tick] for column in columns))
        yield tick, f"{title}   {tick * TICK:.1f} s, {speed}", triangles


def _framing(way: Array, robot: Robot) -> tuple[Array | None, float]:
    """The middle of the picture, or None if it must follow the robot; and its width, m."""
    span = float(np.ptp(way, axis=0).max())
    fits = span <= _MOST_SPAN * robot.leg_length
    width = (span if fits else 5 * robot.leg_length) + 3.2 * robot.leg_length
    return (way.min(axis=0) + way.max(axis=0)) / 2 if fits else None, width


def _path_frames(title: str, run: PathRun, robot: Robot) -> Iterator[Canvas]:
    model, desired = RobotMesh(robot), run.path.poses * (1, 1, 0)
    trail, (middle, width) = run.trace["x", "y", "z"] * (1, 1, 0), _framing(desired, robot)
    for tick, caption, triangles in _moments(title, run.trace, model):
        center = trail[tick] if middle is None else middle
        canvas = Canvas(center + np.array([0, 0, 0.45 * robot.leg_length]), width)
        canvas.grid(0.1 * max(1, round(robot.size)))
        canvas.shadow(triangles)
        canvas.line(desired, DESIRED, 4)
        canvas.line(trail[: tick + 1], ACTUAL, 2)
        canvas.solid(triangles, model.colors)
        canvas.caption(caption)
        yield canvas


def _crossing_frames(title: str, run: Crossing, robot: Robot) -> Iterator[Canvas]:
    model, bodies = RobotMesh(robot), run.trace["x", "y", "z"]
    goals = [(*plan.goal[:2], bodies[0, 2]) for plan in run.plans[-1:]]
    middle, width = _framing(np.vstack([bodies, *goals]), robot)
    ball = trimesh.creation.icosphere(1, 0.8 * robot.foot_radius).triangles
    for tick, caption, triangles in _moments(title, run.trace, model):
        center = bodies[tick] if middle is None else middle
        canvas = Canvas(center - np.array([0, 0, 0.4 * robot.leg_length]), width)
        mapped = None
        if run.maps:
            mapped = run.maps[max(bisect_right(run.maps, tick * TICK, key=lambda m: m[0]) - 1, 0)][
                1
            ]
        parts = [(triangles, model.colors), _ground(run.height_map, mapped, center, width, robot)]
        if taken_up := bisect_right(run.plan_times, tick * TICK):
            plan = run.plans[taken_up - 1]
            for step, foothold in zip(plan.steps, plan.footholds, strict=True):
                parts.append((ball + foothold, np.tile(rgb(FEET[step.foot]), (len(ball), 1))))
        canvas.solid(*(np.concatenate(column) for column in zip(*parts, strict=True)))
        canvas.caption(caption)
        yield canvas


def _ground(
    truth: HeightMap, mapped: HeightMap | None, center: Array, width: float, robot: Robot
) -> tuple[Array, Array]:
    """The triangles of the ground round `center`, and their colours."""
    cell = _GROUND_CELL * robot.size
    steps = np.arange(-round(0.65 * width / cell), round(0.65 * width / cell))
    x, y = (cell * (round(middle / cell) + steps) for middle in center[:2])
    heights = truth.height_at(x, y[:, None])
    if np.isnan(heights).all():  # The robot has fallen off the map.
        return np.empty((0, 3, 3)), np.empty((0, 3))
    seen = heights if mapped is None else mapped.height_at(x, y[:, None])
    unseen = np.isnan(seen) | np.isnan(heights)
    shown = HeightMap(np.where(unseen, heights, seen), (x[0], y[0]), (cell, cell))
    vertices, faces = triangulate(shown)
    ends = np.nanmin(truth.heights), np.nanmax(truth.heights)
    levels = np.append(vertices[faces, 2].mean(axis=1).clip(*ends), ends)
    colors = 255 * height_colors(levels)[:-2]
    colors[unseen[~np.isnan(heights)][faces].any(axis=1)] = rgb(UNSEEN)
    return vertices[faces], colors
