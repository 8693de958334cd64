"""Steers the trot along a path."""

from array import array
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped, TwistStamped
from nav_msgs.msg import Path
from omnidog import msg
from omnidog.action import FollowPath
from std_msgs.msg import Bool, Header

from dog_model.errors import RobotError
from dog_model.geometry.path_fitting import fitted, looks_planned
from dog_model.path import PlanarPath
from dog_model.path_files import load_path
from dog_model.state import BodyVelocity, Pose2D, RobotState
from dog_ros import messages
from dog_ros.background import Background
from dog_ros.control.actions import MotionAction, NoControlError
from dog_ros.control.nav2 import NAV2_FEEDBACK, ControllerServer, follow_path_types, nav2_runs
from dog_ros.frames import FrameError, Frames, seen_from
from dog_ros.node import MAP, DogNode
from dog_ros.process import run_node
from dog_ros.qos import LATCHED, RELIABLE, SENSOR
from omni_gait.following.base import Follower, FollowerStatus
from omni_gait.following.nav2_settings import Nav2Settings
from omni_gait.kit import Kit
from omni_gait.node_settings import StartSettings
from omni_gait.nodes.common import FOLLOWER, RunningGait, declare_kit
from omni_gait.nodes.crawl_relay import CrawlRelay

_DRAWN_POSES = 300
"""The most that desired_path and actual_path hold, so that drawing never stalls the loop."""
_REFRESH_PERIOD = 0.2
"""For the transform to the path's frame, and for actual_path, s."""
_NAV2_PERIOD, _HINT_PERIOD = 0.5, 3.0
"""s."""
_COLUMNS = ("x", "y", "yaw")


@dataclass
class _Job:
    path: PlanarPath
    follower: Follower
    frame: str
    odom: Pose2D
    """Where odom lies in `frame`. Localisation may move it on the way."""
    renewal: bool
    drawing: Path


class PathFollowerNode(DogNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("path_follower", **options)
        self._kit = declare_kit(self, FOLLOWER, self._on_settings)
        self._gait = RunningGait(self)
        first = self.declare_settings(StartSettings).path
        self._first_path = load_path(first) if first else None
        self._frames, self._background = Frames(self), Background(self)
        self._state: RobotState | None = None
        self._trail: deque[PoseStamped] = deque(maxlen=_DRAWN_POSES)
        self._velocity = TwistStamped(header=Header(frame_id=self.base_frame))
        self._to_velocity = self.create_publisher(TwistStamped, "gait_velocity", RELIABLE)
        self._to_desired = self.create_publisher(Path, "desired_path", LATCHED)
        self._to_actual = self.create_publisher(Path, "actual_path", RELIABLE)
        self._to_followed = self.create_publisher(msg.FollowedPath, "followed_path", LATCHED)
        self._to_nav2 = self.create_publisher(Bool, "nav2_running", LATCHED)
        self._under_nav2: bool | None = None
        self.every(_NAV2_PERIOD, self._tell_of_nav2)
        self.action: MotionAction
        stages = self._prepare, self._on_end, self._on_start
        if (server := self.declare_settings(Nav2Settings).server) == "none":
            self.action = MotionAction(self, FollowPath, "follow_path", "path", *stages)
            self._hint = self.every(_HINT_PERIOD, self._look_for_nav2)
        else:
            self.action = ControllerServer(self, server == "managed", *stages)
        self._relay = CrawlRelay(self, self.action, self._background)
        self.action.carry_on = self._crawl_the_rest
        self.action.inherits = lambda job: self._relay.walks(job.path, job.frame)
        self.create_subscription(msg.RobotState, "robot_state", self._on_state, SENSOR)
        self.create_subscription(Path, "path", self._on_path, RELIABLE, raw=True)
        self.every(_REFRESH_PERIOD, self._refresh)

    def wind_down(self) -> None:
        if isinstance(self.action, ControllerServer):
            self.action.close()

    def _on_state(self, message: msg.RobotState) -> None:
        self._state = state = messages.state_from_message(message)
        job: _Job | None = self.action.job
        if job is None:
            return
        follower = job.follower
        self._velocity.header.stamp = message.header.stamp
        messages.set_velocity(self._velocity.twist, follower.step(seen_from(job.odom, state)))
        self._to_velocity.publish(self._velocity)
        self.action.feedback(distance_to_goal=follower.distance_to_goal, speed=follower.speed)
        if follower.outcome is FollowerStatus.ARRIVED:
            self.action.succeed()
        elif follower.outcome is FollowerStatus.STUCK:
            self.action.fail(RobotError(f"the robot {follower.outcome.value}"))

    def _crawl_the_rest(self, job: _Job, reason: str) -> bool:
        self._halt()
        return self._relay.takes_over(
            reason, job.path.last(job.follower.distance_to_goal), job.frame
        )

    def _on_end(self, _: _Job) -> None:
        self._relay.cancel()
        self._halt()

    def _halt(self) -> None:
        messages.set_velocity(self._velocity.twist, BodyVelocity())
        self._to_velocity.publish(self._velocity)

    def _on_path(self, data: bytes) -> None:
        self.executor.create_task(self.action.submit(data))

    async def _prepare(self, goal: PlanarPath | bytes) -> _Job:
        self._relay.outdated = False
        from_nav2 = isinstance(self.action, ControllerServer)
        path, given = await self._background.run(lambda: _path_and_frame(goal, from_nav2))
        if self._state is None:
            raise NoControlError("nothing has arrived on robot_state; is the driver running?")
        frame = self._frames.anchor(given)
        path = path.placed(self._frames.locate(given, frame))
        odom = self._frames.locate(self.odom_frame, frame)
        state, running = seen_from(odom, self._state), self.action.job
        earlier = running.follower if running and running.frame == frame else None
        kit = self._gait.laid_over(self._kit)
        if notice := kit.speed_notice:
            self.get_logger().warning(notice)

        def build() -> tuple[Follower, bool, Path]:
            renewed = earlier.renewed(path, state) if earlier else None
            return renewed or kit.follower(path, state), bool(renewed), _drawing(path, frame)

        follower, renewal, drawing = await self._background.run(build)
        return _Job(path, follower, frame, odom, renewal, drawing)

    def _on_start(self, job: _Job) -> None:
        path, renewal, drawing = job.path, job.renewal, job.drawing
        self._to_desired.publish(drawing)
        columns = {name: array("d", path.poses[:, i].tobytes()) for i, name in enumerate(_COLUMNS)}
        self._to_followed.publish(
            msg.FollowedPath(header=drawing.header, renewal=renewal, **columns)
        )
        if not renewal:
            self._trail.clear()

    def _tell_of_nav2(self) -> None:
        if (runs := nav2_runs(self)) != self._under_nav2:
            self._under_nav2 = runs
            self._to_nav2.publish(Bool(data=runs))

    def _look_for_nav2(self) -> None:
        """Its client would wait for ever, without a word."""
        wanted = follow_path_types(self, self.get_subscriptions_info_by_topic)
        if NAV2_FEEDBACK in wanted - follow_path_types(self, self.get_publishers_info_by_topic):
            self._hint.cancel()
            self.get_logger().warning(
                "a Nav2 client waits for follow_path; to serve it, start with nav2.launch.py,"
                " `omnidog up --nav2`, or the parameter nav2.server"
            )

    def _refresh(self) -> None:
        if self._first_path is not None and self._all_ready():
            self.executor.create_task(self.action.submit(self._first_path))
            self._first_path = None
        job: _Job | None = self.action.job
        if job is None or self._state is None:
            return
        try:
            job.odom = self._frames.locate(self.odom_frame, job.frame)
        except FrameError as error:
            self.action.fail(error)
        self._trail.append(messages.pose_message(self._state.pose, self.odom_frame))
        if self._to_actual.get_subscription_count():
            header = Header(stamp=self._velocity.header.stamp, frame_id=self.odom_frame)
            self._to_actual.publish(Path(header=header, poses=list(self._trail)))

    def _all_ready(self) -> bool:
        """A launch file starts the nodes in any order."""
        return bool(
            self.action.claim.authority.mode == "idle"
            and self._state
            and self._frames.anchor(MAP) == MAP
            and self._to_velocity.get_subscription_count()
            and self.count_publishers(self.resolve_topic_name("policy"))
        )

    def _on_settings(self, kit: Kit) -> None:
        """They apply from the next goal."""
        self._kit = kit


def _path_and_frame(goal: PlanarPath | bytes, from_nav2: bool) -> tuple[PlanarPath, str]:
    if isinstance(goal, PlanarPath):
        return goal, MAP
    path, frame = messages.path_from_bytes(goal)
    return fitted(path, from_nav2 or looks_planned(path)), frame


def _drawing(path: PlanarPath, frame: str) -> Path:
    count = len(path.poses)
    kept = np.linspace(0, count - 1, min(count, _DRAWN_POSES)).round().astype(int)
    return messages.path_message(path.poses[kept], frame)


def main() -> None:
    run_node(PathFollowerNode)
