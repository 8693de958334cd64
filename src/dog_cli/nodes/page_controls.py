"""Joins the page's panel to the robot's topics and services."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped, Twist, TwistStamped

from dog_cli.nodes.watch import Watch
from dog_cli.view.panel import Panel
from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.state import Pose2D
from dog_ros.background import Background
from dog_ros.control.gate_requests import GateRequests
from dog_ros.frames import FrameError, Frames, seen_from
from dog_ros.messages import pose_message, set_velocity, state_from_message
from dog_ros.node import MAP, DogNode
from dog_ros.qos import RELIABLE
from gait_library.nodes.map_feed import MapFeed

_PERIOD = 0.04
"""s."""


class PageControls(DogNode):
    def __init__(self, window: Any, stamped: bool, **options: Any) -> None:
        """`stamped` is the trot's choice for `cmd_vel`, which binds all nodes of its process."""
        super().__init__("view", **options)
        self._scene, self._panel = window.scene, Panel(window.server, window.scene)
        self._watch, self._frames = Watch(self), Frames(self)
        self._gate = GateRequests(self, self._watch.errors.append)
        self._to_goal = self.create_publisher(PoseStamped, "goal_pose", RELIABLE)
        self._command = TwistStamped() if stamped else Twist()
        self._to_velocity: Any = None
        self._odom, self._pose = Pose2D(), Pose2D()
        self._drawing = Background(self)
        self.every(_PERIOD, self._tick)

    def draw(self, drawing: Callable[[], None]) -> None:
        """Off the loop: plans and maps come several times a second."""
        self.executor.create_task(self._drawing.run(drawing))

    def show_maps(self) -> None:
        """From now on, the page shows each map that a mapper publishes."""
        MapFeed(self, self._drawing, lambda *framed: framed, self._on_map)

    def _on_map(self, news: tuple[HeightMap, str] | InputError) -> None:
        if not isinstance(news, InputError):
            with suppress(FrameError):
                place = self._frames.place(news[1], MAP)
                self.draw(partial(self._scene.show_map, news[0], *place))

    def _tick(self) -> None:
        panel, watch = self._panel, self._watch
        while panel.requests:
            self._gate.send(panel.requests.popleft())
        if velocity := panel.drive.velocity(time.monotonic()):
            if self._to_velocity is None:  # Only now, or Nav2's cmd_vel would have two types.
                self._to_velocity = self.create_publisher(type(self._command), "cmd_vel", RELIABLE)
            set_velocity(getattr(self._command, "twist", self._command), velocity)
            self._to_velocity.publish(self._command)
        if watch.state:
            with suppress(FrameError):
                self._odom = self._frames.locate(self.odom_frame, MAP)
            state = seen_from(self._odom, state_from_message(watch.state))
            self._scene.move_robot(state.position, state.rpy, state.joints)
            self._pose = state.pose
        while panel.goals:
            x, y = panel.goals.popleft()
            yaw = math.atan2(y - self._pose.y, x - self._pose.x)
            self._to_goal.publish(pose_message((x, y, yaw), MAP))
            self._scene.mark_goal(x, y)
        panel.show(watch.mode, watch.diagnostics, reversed(watch.errors))
