"""A simulated depth camera. It casts its own rays, so it serves every engine alike."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from dog_model.description.rigid import Shape
from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import pose_matrix
from dog_model.height_map import HeightMap
from dog_model.plant import TrueState
from dog_model.robot import Robot
from dog_model.sensing.camera import CameraSettings, DepthFrame
from dog_model.state import TICK, ZERO
from dog_sim_bridge.simulation.placement import with_pits
from dog_sim_bridge.simulation.rays import HeightField, Hull, cast_at_ground, cast_at_hull

COLUMNS, ROWS = 128, 72
RATE = 15.0
"""Hz."""
LATENCY = 0.05
"""s."""
_FIELD_OF_VIEW = (math.radians(87), math.radians(58))
_NEAREST, _FURTHEST = 0.07, 1.0
"""Depths, m at size 1."""
_LEAST_NOISE, _NOISE_GROWTH = 0.0005, 0.02
"""The depth's standard deviation, m, is the first plus the second times depth² over size."""
_DROPOUT = 0.05
_MOUNTING_ERROR = 0.01
"""The standard deviation about each axis, rad."""
_MARCH = 0.003
"""Anything thinner may slip between a ray's samples, m at size 1."""


class DepthCamera:
    """It sees the ground and the robot's legs. Seed 0 has no noise, dropout or mounting error."""

    def __init__(
        self,
        robot: Robot,
        seed: int = 0,
        terrain: HeightMap | None = None,
        settings: CameraSettings | None = None,
    ) -> None:
        """Without `terrain`, the ground is an endless floor."""
        self._robot, self._perfect = robot, seed == 0
        self._random = np.random.default_rng([seed, 7])
        error = self._random.normal(0.0, _MOUNTING_ERROR * (seed != 0), 3).tolist()
        self._mount = (settings or CameraSettings.sized(robot.size)).mount @ pose_matrix(
            ZERO, error
        )
        self._rays = _pixel_rays()
        self._hulls = [[Hull.of(shape) for shape in link.shapes] for link in robot.links[1:]]
        for limb, shin in zip(robot.limbs, self._hulls[2::3], strict=True):
            foot = Shape("sphere", (limb.foot_radius,), pose_matrix(limb.foot.tolist(), ZERO))
            shin.append(Hull.of(foot))
        self._field: HeightField | None = None
        if terrain is not None:
            ground = replace(terrain, heights=with_pits(robot, terrain))
            self._field = HeightField.of(ground, _MARCH * robot.size)
        self._under_way: deque[TrueState] = deque()
        self._next_exposure = -math.inf

    def step(self, truth: TrueState) -> DepthFrame | None:
        """Call once a tick. The frame that arrives now, if one does."""
        taken = self.exposure(truth)
        return self.render(taken) if taken else None

    def exposure(self, truth: TrueState) -> TrueState | None:
        """As `step`, but the state that the frame shows, for a caller that renders elsewhere."""
        if truth.time > self._next_exposure - TICK / 2:
            self._next_exposure = max(self._next_exposure, truth.time - TICK / 2) + 1 / RATE
            self._under_way.append(truth)
        due = self._under_way and truth.time > self._under_way[0].time + LATENCY - TICK / 2
        return self._under_way.popleft() if due else None

    def render(self, truth: TrueState) -> DepthFrame:
        """Pixels that have no depth are left out."""
        size = self._robot.size
        depths = self._depths(truth)
        valid = (depths >= _NEAREST * size) & (depths < _FURTHEST * size)
        if not self._perfect:
            valid &= self._random.random(len(depths)) >= _DROPOUT
            noise = _LEAST_NOISE + _NOISE_GROWTH * depths**2 / size
            depths += noise * self._random.standard_normal(len(depths))
        return DepthFrame(self._rays[valid] * depths[valid, None], truth.time)

    def _depths(self, truth: TrueState) -> Array:
        depths = np.full(len(self._rays), _FURTHEST * self._robot.size)
        for hulls, link in zip(self._hulls, self._robot.link_frames(truth.joints)[1:], strict=True):
            camera = np.linalg.inv(link) @ self._mount
            for hull in hulls:
                cast_at_hull(hull, camera[:3, 3].copy(), self._rays, camera[:3, :3].copy(), depths)
        camera = pose_matrix(truth.position, truth.rpy) @ self._mount
        eye, directions = camera[:3, 3].copy(), self._rays @ camera[:3, :3].T
        if self._field is None:
            return np.asarray(np.minimum(depths, eye[2] / np.maximum(-directions[:, 2], 1e-9)))
        cast_at_ground(self._field, eye, directions, depths)
        return depths


def _pixel_rays() -> Array:
    """Through the middle of each pixel, to a depth of 1."""
    right, down = (
        math.tan(angle / 2) * (2 * (np.arange(count) + 0.5) / count - 1)
        for angle, count in zip(_FIELD_OF_VIEW, (COLUMNS, ROWS), strict=True)
    )
    x, y = np.meshgrid(right, down)
    return np.column_stack([x.ravel(), y.ravel(), np.ones(x.size)])
