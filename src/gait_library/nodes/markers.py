"""The terrain and the footsteps, for rviz."""

import time
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from geometry_msgs.msg import Point
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from dog_model.drawing.palette import ACTUAL, FEET, rgb
from dog_model.drawing.terrain_mesh import coarsened, height_colors, known_points, triangulate
from dog_model.geometry.arrays import Array
from dog_model.height_map import HeightMap
from dog_model.state import LEGS
from dog_ros.background import Background
from dog_ros.map_messages import cloud_message
from dog_ros.messages import set_xyz
from dog_ros.node import DogNode
from dog_ros.qos import LATCHED
from gait_library.plan import Plan

TILES = 32
"""The terrain goes out in pieces, since converting a message holds up every other thread."""
_MOST_CELLS = 16_000
_MOST_STEPS = 100
"""Further steps get a dot, but no number."""
_MOST_POINTS = 150_000
_SETTLED = 1.0
"""A map is shown as points at once, and as a surface once it has lasted this long, s."""
_PERIOD = 0.2
"""s."""


class Markers:
    """Draws what it was last shown, once someone subscribes."""

    def __init__(self, node: DogNode) -> None:
        self._node, self._background = node, Background(node)
        self._terrain: tuple[HeightMap, str] | None = None
        self._points: tuple[HeightMap, str] | None = None
        self._arrival = 0.0
        self._plan: tuple[Plan | None, str] | None = None
        self._drawing = False
        tiles = QoSProfile(depth=TILES, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._to_terrain = node.create_publisher(Marker, "terrain_markers", tiles)
        self._to_steps = node.create_publisher(MarkerArray, "footstep_markers", LATCHED)
        self._to_points = node.create_publisher(PointCloud2, "terrain_points", LATCHED)
        node.every(_PERIOD, self._look)

    def show_terrain(self, terrain: HeightMap, frame: str) -> None:
        self._terrain = self._points = terrain, frame
        self._arrival = time.monotonic()

    def show_plan(self, plan: Plan | None, frame: str) -> None:
        """None clears the last one."""
        self._plan = plan, frame

    def _look(self) -> None:
        if self._drawing:
            return
        settled = time.monotonic() - self._arrival > _SETTLED
        if self._plan and self._to_steps.get_subscription_count():
            self._drawing, plan, self._plan = True, self._plan, None
            self._node.executor.create_task(self._draw_plan(*plan))
        elif self._points and self._to_points.get_subscription_count():
            self._drawing, terrain, self._points = True, self._points, None
            self._node.executor.create_task(self._draw_points(*terrain))
        elif self._terrain and settled and self._to_terrain.get_subscription_count():
            self._drawing, terrain, self._terrain = True, self._terrain, None
            self._node.executor.create_task(self._draw_terrain(*terrain))

    async def _draw_plan(self, plan: Plan | None, frame: str) -> None:
        radius = self._node.robot.foot_radius
        self._to_steps.publish(
            await self._background.run(partial(plan_markers, plan, frame, radius))
        )
        self._drawing = False

    async def _draw_points(self, terrain: HeightMap, frame: str) -> None:
        points = await self._background.run(lambda: known_points(coarsened(terrain, _MOST_POINTS)))
        self._to_points.publish(cloud_message(points, frame))
        self._drawing = False

    async def _draw_terrain(self, terrain: HeightMap, frame: str) -> None:
        vertices, faces = await self._background.run(
            lambda: triangulate(coarsened(terrain, _MOST_CELLS))
        )
        colors = height_colors(vertices[:, 2])
        for number, tile in enumerate(np.array_split(faces, TILES)):
            corners = tile.ravel()
            build = partial(_tile, frame, number, vertices[corners], colors[corners])
            self._to_terrain.publish(await self._background.run(build))
        self._drawing = False


def plan_markers(plan: Plan | None, frame: str, foot_radius: float) -> MarkerArray:
    markers = [Marker(action=Marker.DELETEALL)]
    if plan is None:
        return MarkerArray(markers=markers)
    body = _marker(frame, "body", 0, Marker.LINE_STRIP, foot_radius / 3, ACTUAL)
    body.points = _points(plan.poses[:, :3].tolist())
    markers.append(body)
    for foot, leg in enumerate(LEGS):
        dots = _marker(frame, leg, 0, Marker.SPHERE_LIST, 2 * foot_radius, FEET[foot])
        dots.points = _points(step[1:4] for step in plan.steps if step.foot == foot)
        markers.append(dots)
    for number, step in enumerate(plan.steps[:_MOST_STEPS], 1):
        text = _marker(
            frame, "numbers", number, Marker.TEXT_VIEW_FACING, 2 * foot_radius, "#ffffff"
        )
        text.text = str(number)
        set_xyz(text.pose.position, (step.x, step.y, step.z + 2.5 * foot_radius))
        markers.append(text)
    return MarkerArray(markers=markers)


def _tile(frame: str, number: int, corners: Array, colors: Array) -> Marker:
    marker = _marker(frame, "terrain", number, Marker.TRIANGLE_LIST, 1.0, "#ffffff")
    marker.action = Marker.ADD if len(corners) else Marker.DELETE
    marker.points = _points(corners.tolist())
    marker.colors = [ColorRGBA(r=r, g=g, b=b, a=1.0) for r, g, b in colors.tolist()]
    return marker


def _marker(frame: str, name: str, number: int, kind: int, size: float, color: str) -> Marker:
    marker = Marker(ns=name, id=number, type=kind, frame_locked=True)
    marker.header.frame_id = frame
    set_xyz(marker.scale, (size, size, size))
    red, green, blue = rgb(color)
    marker.color = ColorRGBA(r=red / 255, g=green / 255, b=blue / 255, a=1.0)
    return marker


def _points(rows: Iterable[Sequence[float]]) -> list[Point]:
    return [Point(x=x, y=y, z=z) for x, y, z in rows]
