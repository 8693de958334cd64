"""Hands the rest of a path to crawl_gait, where the ground is too rough to trot on."""

import math
from typing import Any, NamedTuple

from geometry_msgs.msg import PoseStamped
from omnidog import msg
from omnidog.action import WalkFootsteps
from rclpy.action import ActionClient

from dog_model.errors import RobotError
from dog_model.path import PlanarPath
from dog_ros.background import Background
from dog_ros.control.actions import MotionAction
from dog_ros.control.claims import HEARTBEAT
from dog_ros.messages import path_message
from dog_ros.node import DogNode
from dog_ros.qos import RELIABLE

_SAME_GOAL = 0.02
"""m at size 1."""


class _Walk(NamedTuple):
    path: PlanarPath
    frame: str


class CrawlRelay:
    """The path's own goal stays open meanwhile, and ends as the crawl's does."""

    def __init__(self, node: DogNode, action: MotionAction, background: Background) -> None:
        self._node, self._action, self._background = node, action, background
        self._client = ActionClient(node, WalkFootsteps, "walk_footsteps")
        self._objection = ""
        """The guard's last."""
        self._walk: _Walk | None = None
        """The one that is under way."""
        self._handle: Any = None
        self.outdated = False
        """A goal pose has come since the path did, and the path must not replace it."""
        node.create_subscription(PoseStamped, "goal_pose", self._on_newer_goal, RELIABLE)
        node.create_subscription(msg.GroundCheck, "ground_check", self._on_check, RELIABLE)
        node.every(HEARTBEAT, self._watch)

    def takes_over(self, reason: str, rest: PlanarPath, frame: str) -> bool:
        """Whether it does, now that the trot has lost the robot for that `reason`."""
        if self.outdated or reason != self._objection or not self._client.server_is_ready():
            return False
        self._walk = walk = _Walk(rest, frame)
        self._node.executor.create_task(self._relay(walk))
        return True

    def walks(self, path: PlanarPath, frame: str) -> bool:
        """Whether the crawl is on that way already, as when a planner renews its plan."""
        walk, robot = self._walk, self._node.robot
        if walk is None or walk.frame != frame:
            return False
        same_goal = math.dist(path.goal[:2], walk.path.goal[:2]) < _SAME_GOAL * robot.size
        return same_goal and path.retraces(walk.path, robot.stance_radius)

    def cancel(self) -> None:
        handle, self._walk, self._handle = self._handle, None, None
        if handle is not None:
            handle.cancel_goal_async()

    async def _relay(self, walk: _Walk) -> None:
        path = await self._background.run(lambda: path_message(walk.path.poses, walk.frame))
        if self.outdated and self._walk is walk:
            self._action.fail(RobotError("the robot was taken over for crawl"))
            return
        handle = await self._client.send_goal_async(WalkFootsteps.Goal(path=path))
        if self._walk is not walk:
            handle.cancel_goal_async()
            return
        self._handle = handle
        result = (await handle.get_result_async()).result
        if self._walk is walk:
            self._handle = None
            if result.error_msg:
                self._action.fail(RobotError(f"the path had to be crawled: {result.error_msg}"))
            else:
                self._action.succeed()

    def _on_newer_goal(self, _: PoseStamped) -> None:
        self.outdated = True

    def _on_check(self, check: msg.GroundCheck) -> None:
        self._objection = check.objection or self._objection

    def _watch(self) -> None:
        if self._walk and not self._client.server_is_ready():
            self._action.fail(RobotError("crawl_gait, which had the path, is no longer running"))
