"""The stage that maps the ground round the robot, and keeps the robot's place on that map."""

import math
from bisect import bisect_left
from collections import deque
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from dog_model.errors import InputError, RobotError
from dog_model.geometry.arrays import Array
from dog_model.geometry.frames import seen_from
from dog_model.geometry.rotations import pose_matrix
from dog_model.height_map import ElevationMap, HeightMap
from dog_model.robot import Robot
from dog_model.sensing.camera import CameraSettings
from dog_model.state import TICK, ZERO, Pose2D, RobotState, wrap_angle
from dog_sense.mapping.cloud import Cloud, CloudFilter, checked_points
from dog_sense.mapping.drift import Correction, DriftFilter
from dog_sense.mapping.fusion import fuse
from dog_sense.mapping.grid import Grid
from dog_sense.mapping.settings import MapperSettings
from dog_sense.mapping.surface import surface_of
from dog_sense.mapping.underfoot import Underfoot

_HISTORY = 1.0
"""How late a cloud may be, s."""
_EARLY = 3 * TICK
"""How much newer than the newest state a cloud may be, s."""
_EASING = 0.15
"""The share of a new correction that each tick lets into the state."""


class Mapper:
    """The map frame starts as odom. One thread may call `step` while another does the rest."""

    def __init__(
        self,
        robot: Robot,
        settings: MapperSettings | None = None,
        camera: CameraSettings | None = None,
    ) -> None:
        self.robot, self.settings = robot, settings or MapperSettings.sized(robot.size)
        self.frames = 0
        """How many clouds the map has taken in."""
        self.correction = Correction()
        """Where odom lies in the map frame, as `step` last used it."""
        self._mount = (camera or CameraSettings.sized(robot.size)).mount
        self._filter, self._drift = CloudFilter(robot, self.settings), DriftFilter(robot)
        self._drifts = self.settings.correct_drift and not robot.sensors.pose
        self._history: deque[RobotState] = deque(maxlen=round(_HISTORY / TICK))
        self._grid: Grid | None = None
        self._surface: ElevationMap | None = None
        self._last_seen: RobotState | None = None

    def step(self, state: RobotState) -> RobotState:
        """Once a tick, with the estimated state in odom. The same state in the map frame."""
        if self._history and state.time <= self._history[-1].time:
            if state.time < self._history[-1].time:  # The clock was set back.
                self._history.clear()
            else:
                self._history.pop()
        self._history.append(state)
        if self._drifts:
            now, goal = self.correction, self._drift.correction
            origin = (a + _EASING * (b - a) for a, b in zip(now.origin, goal.origin, strict=True))
            height = now.height + _EASING * (goal.height - now.height)
            self.correction = Correction(Pose2D(*origin), height)
        return seen_from(self.correction.origin, state, self.correction.height)

    def see(self, points: ArrayLike, time: float, mount: Array | None = None) -> bool:
        """Takes in (n, 3) points, m, that were seen at `time`. Those not finite are left out.

        They are in the camera's optical frame, or in the frame whose 4 x 4 pose in the body's is
        `mount`. False if no state is known for that time: the cloud is then dropped.
        """
        mount = self._mount if mount is None else mount
        return self._see(_moved(checked_points(points), mount), mount[:3, 3], self._state_at(time))

    def see_in_odom(self, points: ArrayLike, time: float, frame: Array) -> bool:
        """As `see`, for points in a frame that stands still, at the 4 x 4 pose `frame` in odom."""
        points, state = checked_points(points), self._state_at(time)
        if state is not None:
            points = _moved(points, np.linalg.inv(pose_matrix(state.position, state.rpy)) @ frame)
        return self._see(points, self._mount[:3, 3], state)

    def elevation_map(self) -> ElevationMap:
        """A snapshot, cropped to what is known. It is the same object until the next cloud."""
        if self._surface is None:
            if not self._history:
                raise RobotError("there is no map before the robot's first state")
            self._surface = surface_of(self._grid or self._begin(self._history[-1]))
        return self._surface

    def height_map(self) -> HeightMap:
        return self.elevation_map().height_map

    def _see(self, points: Array, eye: Array, state: RobotState | None) -> bool:
        """`points` and `eye` are in the body's frame."""
        if state is None:
            return False
        grid = self._grid or self._begin(state)
        placed = self._placed(state)
        cloud = self._cloud(points, eye, placed)
        standing = np.array(state.contacts, bool)
        if self._drifts:
            last = self._last_seen or state
            self._drift.predict(
                math.dist(last.position, state.position), abs(state.time - last.time)
            )
            soles = _soles(self.robot, placed)[standing]
            self._drift.update(grid, cloud, soles, np.array(placed.position))
            before, placed = placed, self._placed(state)
            shift = _pose_of(placed) @ np.linalg.inv(_pose_of(before))
            cloud = cloud._replace(points=_moved(cloud.points, shift), eye=_moved(cloud.eye, shift))
        self._grid = grid = grid.rolled(*placed.position[:2])
        fuse(grid, cloud, self.frames)
        self._underfoot.mark(grid, placed.pose, _soles(self.robot, placed), standing)
        self._last_seen, self._surface = state, None
        self.frames += 1
        return True

    def _begin(self, state: RobotState) -> Grid:
        """A robot that stands has ground under it."""
        self._grid = Grid.empty(self.settings.cells, self.settings.cell, *state.position[:2])
        self._underfoot = Underfoot(self.robot, self._grid, state.pose, _soles(self.robot, state))
        return self._grid

    def _cloud(self, points: Array, eye: Array, placed: RobotState) -> Cloud:
        return self._filter.ground_in(points, eye, _pose_of(placed), placed.joints)

    def _placed(self, state: RobotState) -> RobotState:
        return seen_from(self._drift.correction.origin, state, self._drift.correction.height)

    def _state_at(self, time: float) -> RobotState | None:
        if not math.isfinite(time):
            raise InputError(f"a cloud's time must be finite, not {time}")
        history = list(self._history)
        if not history or not history[0].time - TICK / 2 <= time <= history[-1].time + _EARLY:
            return None
        index = min(bisect_left(history, time, key=lambda state: state.time), len(history) - 1)
        before, after = history[max(index - 1, 0)], history[index]
        share = (time - after.time) / (after.time - before.time) if index else 0.0
        x, y, z = (
            b + share * (b - a) for a, b in zip(before.position, after.position, strict=True)
        )
        roll, pitch, yaw = (
            b + share * wrap_angle(b - a) for a, b in zip(before.rpy, after.rpy, strict=True)
        )
        if not math.isfinite(x + y + z + roll + pitch + yaw + sum(after.joints)):
            return None
        return replace(after, time=time, position=(x, y, z), rpy=(roll, pitch, yaw))


def warm_up(robot: Robot) -> None:
    """Loads every kernel, or compiles it on first use, so that no cloud waits for that."""
    mapper = Mapper(robot.with_sensors("onboard"))
    joints, down = robot.standing_joints, [True] * 4
    mapper.step(RobotState(0.0, ZERO, ZERO, ZERO, ZERO, ZERO, joints, down, [1.0] * 4))
    mapper.see(robot.size * np.array([[0.0, 0.0, 0.3], [0.0, 0.1, 0.3]]), 0.0)
    mapper.height_map()


def _pose_of(state: RobotState) -> Array:
    return pose_matrix(state.position, state.rpy)


def _moved(points: Array, pose: Array) -> Array:
    with np.errstate(invalid="ignore", over="ignore"):
        return np.asarray(points @ pose[:3, :3].T + pose[:3, 3])


def _soles(robot: Robot, state: RobotState) -> Array:
    """The lowest point of each foot."""
    feet = _moved(np.array(robot.feet(state.joints)), _pose_of(state))
    feet[:, 2] -= robot.foot_radius
    return feet
