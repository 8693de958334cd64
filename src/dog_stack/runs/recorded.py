"""A robot's runs, put together from its messages, whether they come live or from a bag."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.io.maps.messages import terrain_from_grid_map
from dog_model.io.message_fields import (
    rpy,
    state_from_message,
    state_from_odometry,
    terrain_from_message,
)
from dog_model.path import PlanarPath
from dog_model.plant import TrueState
from dog_model.state import Pose2D, RobotState, rotate, wrap_angle
from dog_stack.headless import PathRun
from dog_stack.runs.metrics import GAIT_COLUMNS, path_errors
from dog_stack.runs.trace import Trace
from omni_gait.following.base import FollowerStatus

_STANDING_HEIGHT = 0.15
"""LittleDog's, m. The robot's size is judged by its own."""
_MOVED = 0.01
"""m and rad."""


@dataclass
class RecordedRun:
    """As the robot itself saw it, in the frame of its path."""

    path: PlanarPath | None
    """None for a crawl."""
    frame: str
    trace: Trace = field(default_factory=lambda: Trace(GAIT_COLUMNS))
    began: bool = False

    @cached_property
    def along_path(self) -> PathRun:
        assert self.path is not None
        size = max(1.0, float(np.median(self.trace["z"])) / _STANDING_HEIGHT)
        finished = path_errors(self.path, self.trace, size).finished
        return PathRun(
            self.path,
            self.trace,
            None if finished else f"the robot {FollowerStatus.STUCK.value}",
            size,
        )


class RunLog:
    """A run lasts from a goal's acceptance until the robot stands, or gets another goal."""

    TOPICS = (
        *("robot_state", "odom", "gait_status", "followed_path", "authority", "terrain"),
        *("elevation_map", "/tf", "/tf_static"),
    )

    def __init__(self, path: PlanarPath | None = None) -> None:
        """With a `path`, in the odometry's frame, all movement is one run along that."""
        self.terrain: HeightMap | None = None
        self._given, self._mode = path is not None, ""
        self._open = RecordedRun(path, "") if path else None
        self._runs = [self._open] if self._open else []
        self._gait = (0.0,) * len(GAIT_COLUMNS)
        self._frames: dict[str, tuple[str, Pose2D]] = {}
        self._first: RobotState | None = None
        self._pose = Pose2D()

    def listener(self, topic: str) -> Callable[[Any], None]:
        """For one of `TOPICS`. Give it robot_state or odom, not both."""
        listener: Callable[[Any], None] = getattr(self, f"_on_{topic.strip('/')}")
        return listener

    def runs(self) -> list[RecordedRun]:
        return [run for run in self._runs if run.began and len(run.trace) > 1]

    def _on_followed_path(self, message: Any) -> None:
        if self._given:
            return
        path = PlanarPath.through(np.column_stack([message.x, message.y]), message.yaw)
        if message.renewal and self._open and self._open.path:
            self._open.path = _spliced(self._open.path, path, self._pose)
        else:
            self._open = RecordedRun(path, message.header.frame_id, began=self._mode == "path")
            self._runs.append(self._open)

    def _on_authority(self, message: Any) -> None:
        before, self._mode = self._mode, message.mode
        if self._given or self._mode in (before, "stopping"):
            return
        if self._mode == "crawl":
            self._open = RecordedRun(None, "map", began=True)
            self._runs.append(self._open)
        elif self._open and self._open.began:
            self._open = None
        elif self._open and self._mode == "path":
            self._open.began = True

    def _on_terrain(self, message: Any) -> None:
        self.terrain = terrain_from_message(message)

    def _on_elevation_map(self, message: Any) -> None:
        with suppress(InputError):  # A mapper's first map may be empty.
            self.terrain = terrain_from_grid_map(message)

    def _on_gait_status(self, status: Any) -> None:
        self._gait = (status.stepping, status.phase, status.swing, *status.offset)

    def _on_tf(self, message: Any) -> None:
        for each in message.transforms:
            shift, yaw = each.transform.translation, rpy(each.transform.rotation)[2]
            self._frames[each.child_frame_id] = each.header.frame_id, Pose2D(shift.x, shift.y, yaw)

    _on_tf_static = _on_tf

    def _on_robot_state(self, message: Any) -> None:
        self._add(state_from_message(message), message.header.frame_id)

    def _on_odom(self, message: Any) -> None:
        self._add(state_from_odometry(message), message.header.frame_id)

    def _add(self, state: RobotState, frame: str) -> None:
        if (run := self._open) is None or not np.isfinite(state.pose).all():
            return
        if self._given and not run.began:
            self._first = self._first or state
            run.began = math.dist(self._first.pose, state.pose) > _MOVED
            if not run.began:
                return
        x, y, yaw = state.pose
        for _ in self._frames:  # A loop of frames must not hold it for ever.
            if frame == run.frame or self._given or frame not in self._frames:
                break
            frame, origin = self._frames[frame]
            x, y = rotate(x, y, origin.yaw)
            x, y, yaw = x + origin.x, y + origin.y, wrap_angle(yaw + origin.yaw)
        self._pose = Pose2D(x, y, yaw)
        joints, contacts = state.joints or [math.nan] * 12, state.contacts or [False] * 4
        place, turn = (x, y, state.position[2]), (*state.rpy[:2], yaw)
        run.trace.append(
            TrueState(state.time, place, turn, joints, contacts, state.toppled), *self._gait
        )


def _spliced(old: PlanarPath, new: PlanarPath, pose: Pose2D) -> PlanarPath:
    """The old plan up to where the robot is, and the new one from there."""
    if old.poses.shape == new.poses.shape and np.allclose(old.poses, new.poses):
        return old
    passed, ahead = (np.argmin(np.hypot(*(p.poses[:, :2] - pose[:2]).T)) for p in (old, new))
    poses = np.vstack([old.poses[:passed], new.poses[ahead:]])
    poses[:, 2] = np.unwrap(poses[:, 2])
    return PlanarPath(poses, fitted=True)
