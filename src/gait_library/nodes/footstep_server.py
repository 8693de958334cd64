"""Plans footsteps on the newest terrain, and adds to the library."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped
from omnidog import msg
from omnidog.srv import PlanFootsteps, RecordFootsteps
from rclpy.serialization import deserialize_message

from dog_model.errors import InputError, RobotError
from dog_model.io.ros_home import robot_folder
from dog_model.kinds import DEFAULT_PLANNER
from dog_model.path import PlanarPath
from dog_model.state import Pose2D
from dog_ros.background import Background
from dog_ros.frames import Frames, seen_from
from dog_ros.messages import pose_from_message, state_from_message
from dog_ros.node import DogNode
from dog_ros.process import run_node
from dog_ros.qos import SENSOR
from dog_ros.settings_topic import settings_publisher
from gait_library.library import Library, open_library
from gait_library.node_settings import LibrarySettings
from gait_library.nodes import messages
from gait_library.nodes.markers import Markers
from gait_library.nodes.terrain_feed import Ground, TerrainFeed
from gait_library.plan import Plan, Stance
from gait_library.settings import PlannerSettings

MAX_WAITING = 16
"""Requests."""
_STALE = 2.0
"""An older state says nothing of where the robot stands, s."""


class FootstepServer(DogNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("footstep_server", **options)
        self._settings = self.declare_settings(LibrarySettings)
        self._frames, self._background = Frames(self), Background(self)
        self._markers = Markers(self)
        self._terrain = TerrainFeed(self, self._background, self._on_ground, self._open_library())
        self._state, self._state_time = b"", -_STALE
        self._waiting = 0
        self._publish_settings = settings_publisher(self, "planner_settings")
        self._on_settings(self.declare_settings(PlannerSettings.of(self.robot), self._on_settings))
        settings_publisher(self, "library_settings")(self._settings)
        self.create_subscription(msg.RobotState, "robot_state", self._on_state, SENSOR, raw=True)
        self.serve(PlanFootsteps, "plan_footsteps", self._plan)
        self.serve(RecordFootsteps, "record_footsteps", self._record)

    async def _plan(self, request: PlanFootsteps.Request, response: Any) -> None:
        with self._queued():
            ground = await self._terrain.newest()
            self._markers.show_plan(None, ground.frame)
            plan = await self._planned(ground, request, request.planner or DEFAULT_PLANNER)
        self._markers.show_plan(plan, ground.frame)
        response.steps = messages.steps_message(plan.steps)
        response.body = messages.body_message(plan)
        response.cost, response.seconds = plan.cost, plan.seconds
        response.message = f"{len(plan.steps)} steps"
        searched = any(step.source == "search" for step in plan.steps)
        if self._settings.learn and searched and ground.planner.library is not None:
            self.executor.create_task(self._learn(ground, plan))

    async def _record(self, request: RecordFootsteps.Request, response: Any) -> None:
        with self._queued():
            ground = await self._terrain.newest()
            if request.steps:
                plan = await self._adopted(ground, request)
            else:
                plan = await self._planned(ground, request, "search")
            response.recorded = await self._background.run(lambda: ground.planner.record(plan))
        response.message = f"recorded {response.recorded} steps"

    async def _learn(self, ground: Ground, plan: Plan) -> None:
        try:
            await self._background.run(lambda: ground.planner.record(plan))
        except (InputError, RobotError) as error:
            self.get_logger().warning(
                f"the plan was not recorded: {error}", throttle_duration_sec=60
            )

    async def _planned(self, ground: Ground, request: Any, method: str) -> Plan:
        read = partial(messages.read_aim, request)
        given, frame = await self._background.run(read) if request.path.poses else read()
        aim: Pose2D | PlanarPath = messages.place_aim(given, frame, self._frames, ground.frame)
        start = self._start(request.start, ground.frame)
        return await self._background.run(lambda: ground.planner.plan(start, aim, method))

    async def _adopted(self, ground: Ground, request: RecordFootsteps.Request) -> Plan:
        stance, route = messages.body_from_message(request.body)
        start = stance or self._start(request.start, ground.frame)
        return await self._background.run(
            lambda: ground.planner.adopt(
                start, messages.steps_from_message(request.steps), route=route
            )
        )

    def _start(self, start: PoseStamped, frame: str) -> Pose2D | Stance:
        if given := start.header.frame_id:
            return messages.place_pose(pose_from_message(start.pose), given, self._frames, frame)
        if any(pose_from_message(start.pose)):
            raise InputError("start has a pose but no frame; name its frame, or leave it empty")
        if time.monotonic() > self._state_time + _STALE:
            raise RobotError("nothing arrives on robot_state; give a start with a frame")
        state = state_from_message(deserialize_message(self._state, msg.RobotState))
        odom, height = self._frames.place(self.odom_frame, frame)
        return Stance.measured(self.robot, seen_from(odom, state, height))

    @contextmanager
    def _queued(self) -> Iterator[None]:
        if self._waiting >= MAX_WAITING:
            raise RobotError(f"busy: {MAX_WAITING} requests are waiting, which is the limit")
        self._waiting += 1
        try:
            yield
        finally:
            self._waiting -= 1

    def _open_library(self) -> Library | None:
        folder = robot_folder(self._settings.folder, self.get_namespace())
        library = open_library(
            self.robot, self._settings.path, folder / f"footsteps-{self.robot.fingerprint}"
        )
        for fault in library.skipped if library else ():
            self.get_logger().warning(f"{fault}; leaving it out")
        return library

    def _on_ground(self, ground: Ground) -> None:
        self._markers.show_terrain(ground.planner.height_map, ground.frame)
        rows, columns = ground.planner.height_map.heights.shape
        self.get_logger().info(f"ready on {columns} x {rows} cells", throttle_duration_sec=10.0)

    def _on_state(self, data: bytes) -> None:
        self._state, self._state_time = data, time.monotonic()

    def _on_settings(self, settings: PlannerSettings) -> None:
        self._terrain.configure(settings)
        self._publish_settings(settings)


def main() -> None:
    run_node(FootstepServer)
