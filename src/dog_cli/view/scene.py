"""What the live view shows: the robot, its path, the terrain and the footsteps."""

import io
import logging
from collections.abc import Sequence
from typing import Any

import numpy as np
import trimesh
import viser
import yourdfpy
from numpy.typing import ArrayLike
from viser.extras import ViserUrdf

from dog_model.drawing.palette import ACTUAL, DESIRED, FEET, rgb
from dog_model.drawing.terrain_mesh import coarsened, height_colors, triangulate
from dog_model.geometry.arrays import Array, rows_at
from dog_model.geometry.rotations import rpy_matrix, rpy_quaternion
from dog_model.height_map import HeightMap
from dog_model.path import PlanarPath
from dog_model.plant import TrueState
from dog_model.robot import Robot
from dog_model.state import Pose2D
from gait_library.plan import Plan

_MOST_CELLS = 160_000
_MOST_MAPPED_CELLS = 40_000
"""The robot's own map is sent again several times a second."""
_GHOST_COLOR = (150, 158, 172)
_GHOST_DROP = 0.012
"""The true ground is drawn this far below the robot's map of it, m at size 1."""
_MOST_PATH_POINTS = 20_000
_HEADING_MARKS = 24
_FURTHEST_CLICK = 150
"""Leg lengths. Near the horizon, a pixel is many metres."""
_TRAIL_PIECE = 100
"""Points. Only the trail's newest piece is sent again as it grows."""


class LiveScene:
    """Takes positions in the map frame."""

    def __init__(
        self,
        server: viser.ViserServer,
        robot: Robot,
        path: PlanarPath | None,
        ground: HeightMap | None,
    ) -> None:
        self._server, self._scene, self._robot = server, server.scene, robot
        self._ground, self._on_terrain = ground, ground is not None
        # Browsers draw in single precision, which is too coarse far from the origin.
        self._origin = np.zeros(3)
        self._trail: list[Array] = []
        self._trail_pieces = 0
        self._has_plan = self._has_map = False
        self._scene.world_axes.visible = False
        self._body = self._scene.add_frame("/robot", show_axes=False, visible=False)
        self._model = _add_model(server, robot)
        if ground is not None:
            self._origin[:] = *ground.origin, np.nanmin(ground.heights)
            self._add_terrain(ground)
        else:
            self._origin[:2] = path.start[:2] if path else 0.0
            cell = 0.1 * max(1, round(robot.size))
            self._scene.add_grid(
                "/floor", cell_size=cell, infinite_grid=True, fade_distance=200 * cell
            )
        if path is not None:
            self.show_path(path)
        elif ground is None:
            self._look_at(np.array([(-4, -4, 0), (4, 4, 0)]) * robot.leg_length)

    def move_robot(
        self, position: Sequence[float], rpy: Sequence[float], joints: Sequence[float]
    ) -> None:
        x, y, z, w = rpy_quaternion(*rpy)
        angles = dict(zip(self._robot.joint_names, joints, strict=True))
        with self._server.atomic():
            self._body.position, self._body.wxyz = position - self._origin, (w, x, y, z)
            self._body.visible = True
            names = self._model.get_actuated_joint_names()
            self._model.update_cfg(np.array([angles.get(name, 0.0) for name in names]))

    def ground_under(
        self, origin: Sequence[float], direction: Sequence[float]
    ) -> tuple[float, float] | None:
        """x and y, m, where a ray from the page's camera meets the ground, if it does so nearby."""
        reach = np.linspace(0, _FURTHEST_CLICK * self._robot.leg_length, 20_000)
        x, y, z = (self._origin + origin + np.outer(reach, direction)).T
        below = z <= (self._ground.height_at(x, y) if self._ground else 0.0)
        first = int(np.argmax(below))
        return (float(x[first]), float(y[first])) if first else None

    def mark_goal(self, x: float, y: float) -> None:
        place = np.array([x, y, self._ground.height_at(x, y) if self._ground else 0.0])
        radius = 1.5 * self._robot.foot_radius
        self._scene.add_icosphere("/goal", radius, rgb(DESIRED), position=place - self._origin)

    def extend_trail(self, truth: TrueState) -> None:
        """On flat ground it lies on the floor, beside the desired path."""
        x, y, z = truth.position
        self._trail.append(np.array([x, y, z if self._on_terrain else 0.004]))
        if len(self._trail) > 1:
            self._add_line(f"/trail/{self._trail_pieces}", self._trail, ACTUAL, 3)
        if len(self._trail) == _TRAIL_PIECE:
            self._trail, self._trail_pieces = self._trail[-1:], self._trail_pieces + 1

    def show_path(self, path: PlanarPath, look: bool = True) -> None:
        """In place of the last one, and of the trail along that."""
        self._scene.add_frame("/trail", show_axes=False).remove()
        self._trail, self._trail_pieces = [], 0
        kept = np.linspace(0, len(path.poses) - 1, _MOST_PATH_POINTS).round().astype(int)
        points = path.poses[np.unique(kept)] * (1, 1, 0) + (0, 0, 0.002)
        self._add_line("/path", points, DESIRED, 5)
        along = np.linspace(0, path.length, _HEADING_MARKS)
        x, y, yaw = rows_at(along, path.distances, path.poses).T
        tails = np.column_stack([x, y, np.full_like(x, 0.002)]) - self._origin
        tips = tails + 0.3 * self._robot.leg_length * np.column_stack(
            [np.cos(yaw), np.sin(yaw), 0 * x]
        )
        self._add_segments("/headings", np.stack([tails, tips], 1), DESIRED, 2)
        if look:
            self._look_at(points)

    def show_plan(self, plan: Plan) -> None:
        """In place of the last one."""
        self._scene.add_frame("/plan", show_axes=False).remove()
        self._add_line("/plan/body", np.vstack([plan.start.body, plan.poses])[:, :3], DESIRED, 2)
        for number, (step, center) in enumerate(zip(plan.steps, plan.footholds, strict=True), 1):
            place, radius = center - self._origin, self._robot.foot_radius
            self._scene.add_icosphere(
                f"/plan/{number}",
                0.9 * radius,
                rgb(FEET[step.foot]),
                subdivisions=2,
                position=place,
            )
            self._scene.add_label(
                f"/plan/{number}/number",
                str(number),
                position=(0, 0, 1.2 * radius),
                font_screen_scale=0.7,
                anchor="bottom-center",
            )
        if not self._has_plan:
            position, rpy = plan.start.body[:3], plan.start.body[3:]
            feet = (plan.start.feet - position) @ rpy_matrix(*rpy)
            joints, _ = self._robot.inverse(feet.tolist())
            self.move_robot(position.tolist(), rpy.tolist(), joints)
            goal = (*plan.goal[:2], plan.start.feet[0, 2])
            self._look_at(np.vstack([plan.start.feet, plan.footholds, goal]))
        self._has_plan = True

    def show_map(self, mapped: HeightMap, frame: Pose2D = Pose2D(), height: float = 0.0) -> None:
        """The robot's own map, whose frame lies at `frame` and `height`. The true ground pales."""
        if self._ground is not None and not self._has_map:
            vertices, faces = triangulate(coarsened(self._ground, _MOST_CELLS))
            vertices[:, 2] -= _GHOST_DROP * self._robot.size
            self._scene.add_mesh_simple(
                "/terrain",
                vertices - self._origin,
                faces,
                color=_GHOST_COLOR,
                opacity=0.4,
                cast_shadow=False,
            )
        self._has_map = True
        vertices, faces = triangulate(coarsened(mapped, _MOST_MAPPED_CELLS))
        if len(faces):
            vertices = vertices @ rpy_matrix(0.0, 0.0, frame.yaw).T + (frame.x, frame.y, height)
            self._add_surface("/map", vertices, faces)

    def _add_terrain(self, ground: HeightMap) -> None:
        vertices, faces = triangulate(coarsened(ground, _MOST_CELLS))
        self._add_surface("/terrain", vertices, faces)
        self._look_at(vertices)

    def _add_surface(self, name: str, vertices: Array, faces: ArrayLike) -> None:
        # glTF takes vertex colours as linear light.
        colors = height_colors(vertices[:, 2], 0.05 * self._robot.size) ** 2.2
        mesh = trimesh.Trimesh(vertices - self._origin, faces, vertex_colors=colors, process=False)
        self._scene.add_mesh_trimesh(name, mesh, cast_shadow=False)

    def _add_line(self, name: str, points: ArrayLike, color: str, pixels: float) -> None:
        line = np.asarray(points) - self._origin
        if len(line) > 1:
            self._add_segments(name, np.stack([line[:-1], line[1:]], 1), color, pixels)

    def _add_segments(self, name: str, segments: Array, color: str, pixels: float) -> None:
        self._scene.add_line_segments(
            name, segments, rgb(color), thickness=pixels, thickness_units="screen"
        )

    def _look_at(self, points: Array) -> None:
        """At all of the points; or at the first, if the robot would then be a speck."""
        leg = self._robot.leg_length
        low, high = points.min(axis=0), points.max(axis=0)
        center, span = (low + high) / 2, float(np.linalg.norm(high - low)) + 2 * leg
        if span > 40 * leg:
            center, span = points[0], 15 * leg
        center = center - self._origin
        cameras: list[Any] = [client.camera for client in self._server.get_clients().values()]
        cameras.append(self._server.initial_camera)
        for camera in cameras:
            camera.position = center + span * np.array([0.1, -0.45, 0.35])
            camera.look_at = center


def _add_model(server: viser.ViserServer, robot: Robot) -> ViserUrdf:
    """The URDF's visuals, or its collision shapes where no visual can be loaded."""
    logging.getLogger("yourdfpy").setLevel(logging.ERROR)
    urdf = yourdfpy.URDF.load(
        io.BytesIO(robot.urdf.text.encode()),
        filename_handler=lambda fname: fname.removeprefix("file://"),
        build_collision_scene_graph=True,
        load_collision_meshes=True,
    )
    with np.errstate(invalid="ignore"):  # A shape of no size has NaN, which would blank the page.
        empty = [
            name for name, mesh in urdf.scene.geometry.items() if np.isnan(mesh.vertices).any()
        ]
    urdf.scene.delete_geometry(empty)
    seen = bool(urdf.scene.geometry)
    return ViserUrdf(
        server, urdf, root_node_name="/robot", load_meshes=seen, load_collision_meshes=not seen
    )
