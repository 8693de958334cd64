"""Asks footstep_server for steps."""

from typing import Any

from omnidog.srv import PlanFootsteps
from rclpy.task import Future

from dog_model.errors import RobotError
from dog_model.path import PlanarPath
from dog_model.state import Pose2D
from dog_ros.control.claims import HEARTBEAT, MISSED_HEARTBEATS
from dog_ros.messages import path_message, pose_message
from dog_ros.node import DogNode

_LONGEST_WAIT = round(300 / HEARTBEAT)
"""Heartbeats. The very first plan on a computer includes compiling the planners."""


def plan_request(aim: Pose2D | PlanarPath, frame: str, planner: str) -> PlanFootsteps.Request:
    """From the robot's stance."""
    if isinstance(aim, PlanarPath):
        return PlanFootsteps.Request(path=path_message(aim.poses, frame), planner=planner)
    return PlanFootsteps.Request(goal=pose_message(aim, frame), planner=planner)


class PlanClient:
    """One request at a time. rclpy itself would wait for ever on a server that has died."""

    def __init__(self, node: DogNode) -> None:
        self._node = node
        self._client = node.create_client(PlanFootsteps, "plan_footsteps")
        self._request: Any = None
        self._call: Any = None
        self._answer: Any = None
        self._beats = self._absent = 0
        node.every(HEARTBEAT, self._watch)

    async def ask(self, request: PlanFootsteps.Request) -> PlanFootsteps.Response:
        self._give_up("a newer request replaced it")
        self._request, self._beats, self._absent = request, 0, 0
        self._answer = answer = Future(executor=self._node.executor)
        self._watch()
        response = await answer
        if not response.success:
            raise RobotError(response.message)
        return response

    def _watch(self) -> None:
        if self._answer is None:
            return
        ready = self._client.service_is_ready()
        self._beats, self._absent = self._beats + 1, self._absent + (not ready)
        if self._absent > MISSED_HEARTBEATS:
            self._give_up("footstep_server is not running")
        elif self._beats > _LONGEST_WAIT:
            self._give_up("footstep_server does not answer")
        elif ready and self._call is None:
            self._call = self._client.call_async(self._request)
            self._call.add_done_callback(self._on_done)

    def _on_done(self, call: Any) -> None:
        if call is self._call:
            self._finish(call.result())

    def _give_up(self, reason: str) -> None:
        if self._call is not None:
            self._client.remove_pending_request(self._call)
        if self._answer is not None:
            self._finish(PlanFootsteps.Response(message=reason))

    def _finish(self, response: PlanFootsteps.Response) -> None:
        answer, self._answer, self._call = self._answer, None, None
        answer.set_result(response)
