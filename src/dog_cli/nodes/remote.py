"""A robot that is already running, as the commands address it."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from omnidog import msg
from omnidog.action import Adapt, WalkFootsteps
from std_msgs.msg import Bool
from tf2_msgs.msg import TFMessage

from dog_cli.nodes.watch import Watch, no_robot
from dog_model.errors import RobotError
from dog_model.path import PlanarPath
from dog_model.state import Pose2D
from dog_ros.client import Client
from dog_ros.control.gate_requests import REQUESTS
from dog_ros.control.nav2 import nav2_runs
from dog_ros.frames import Frames, seen_from
from dog_ros.messages import pose_message, state_from_message
from dog_ros.process import Process
from dog_ros.qos import LATCHED, RELIABLE

if TYPE_CHECKING:
    from dog_stack.runs.recorded import RecordedRun

_SEARCH = 10.0
"""How long a robot may take to be found, s."""
_DISCOVERY = 0.5
"""How long its other nodes get to be found too, s."""
_FOR_EVER = 1e9


class Remote(Client):
    def __init__(self, process: Process, namespace: str) -> None:
        super().__init__(process, namespace)
        self.watch = Watch(self.node)

    def find(self, found: Any = None) -> None:
        """Waits for the supervisor and the driver, or until `found()`."""
        if not self.process.spin_until(found or (lambda: self.mode and self.watch.driver), _SEARCH):
            raise RobotError(f"{no_robot()}; in a namespace, give --namespace")

    def request(self, name: str) -> None:
        """One of `REQUESTS`, until it has been carried out. It needs no node but the driver."""
        kind, service, fields = REQUESTS[name]
        self.find(lambda: self.watch.driver)
        response = self.call(kind, service, **fields)
        if not response.success:
            raise RobotError(response.message)
        self.pause(_DISCOVERY)
        self.wait(lambda: self.watch.driver.phase not in ("rising", "sitting"), name, 60.0)
        if name in ("arm", "stand", "sit") and self.watch.driver.phase == "stopped":
            raise RobotError(f"the robot is stopped: {self.watch.driver.reason}")

    def pose_in(self, frame: str) -> Pose2D:
        self.wait(lambda: self.watch.state, "robot_state")
        self.node.odom_frame = self.watch.state.header.frame_id
        frames = Frames(self.node)
        self.pause(2 * _DISCOVERY)
        odom = frames.locate(self.node.odom_frame, frame)
        return seen_from(odom, state_from_message(self.watch.state)).pose

    def go(self, x: float, y: float, yaw: float | None, frame: str) -> bool:
        """Whether it has arrived. If not, Nav2 has been given the goal."""
        PlanarPath.through([(x, y)], [yaw or 0.0])  # Refuses what is not finite.
        self.find()
        authorities = self.record(msg.Authority, "authority", LATCHED)
        # This new process may not have found Nav2 yet, but the follower has had the time.
        under_nav2 = self.record(Bool, "nav2_running", LATCHED)
        self.wait(lambda: authorities and under_nav2, "the supervisor and the follower")
        if yaw is None:
            here = self.pose_in(frame)
            far = math.dist(here[:2], (x, y)) > 0.05
            yaw = math.atan2(y - here.y, x - here.x) if far else here.yaw
        goal = pose_message((x, y, yaw), frame)
        if under_nav2[-1].data:
            self.wait(lambda: nav2_runs(self.node), "Nav2")
            self.pause(_DISCOVERY)
            self.publish("goal_pose", goal)
            self.pause(_DISCOVERY)
            return False
        if authorities[-1].terrain:
            self.complete(self.send(WalkFootsteps, "walk_footsteps", goal=goal))
        else:
            self.complete(self.follow(PlanarPath.through([(x, y)], [yaw]), frame))
        return True

    def adapt(self, duration: float) -> Any:
        self.find()
        return self.complete(self.send(Adapt, "adapt", duration=duration))

    def follow_and_record(self, path: PlanarPath, frame: str) -> "tuple[RecordedRun | None, str]":
        """The run, if the robot set off; and why it failed, if it did."""
        from dog_stack.runs.recorded import (
            RunLog,  # It brings in the gaits, and `stop` must be quick.
        )

        self.find()
        log, failure = RunLog(), ""
        for kind, topic, qos in (
            (msg.RobotState, "robot_state", RELIABLE),
            (msg.GaitStatus, "gait_status", RELIABLE),
            (msg.FollowedPath, "followed_path", RELIABLE),
            (msg.Authority, "authority", LATCHED),
            (TFMessage, "/tf", RELIABLE),
            (TFMessage, "/tf_static", LATCHED),
        ):
            source = self.node.create_subscription(kind, topic, log.listener(topic), qos)
            if not topic.startswith("/"):  # Transforms may not be published at all.
                self.wait(source.get_publisher_count, topic)
        self.pause(2 * _DISCOVERY)
        try:
            self.complete(self.follow(path, frame))
        except RobotError as error:
            failure = str(error)
        return next(reversed(log.runs()), None), failure

    def complete(self, handle: Any) -> Any:
        """A goal's result, once the robot stands. Ctrl-C cancels the goal."""
        outcome = handle.get_result_async()
        try:
            self.wait(lambda: outcome.done() or self.watch.silent, "the goal", _FOR_EVER)
        except KeyboardInterrupt:
            handle.cancel_goal_async()
            time.sleep(_DISCOVERY)  # It can't spin any more, but the request must get out.
            raise RobotError("cancelled") from None
        if not outcome.done():
            raise RobotError("the robot fell silent")
        if (result := outcome.result().result).error_msg:
            raise RobotError(result.error_msg)
        self.process.spin_until(lambda: self.mode not in ("path", "stopping"), _SEARCH)
        return result


@contextmanager
def remote(namespace: str) -> Iterator[Remote]:
    with suppress(KeyboardInterrupt), Process() as process:
        yield Remote(process, namespace)
        return
    raise RobotError("interrupted")
