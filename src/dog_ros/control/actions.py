"""An action that moves the robot: one goal at a time, under a claim, ended from the loop."""

import time
from collections.abc import Awaitable, Callable
from typing import Any

from rclpy.action import CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from dog_model.errors import InputError, RobotError
from dog_model.errors import NoControlError as NoControlError
from dog_ros.control.claims import Claim
from dog_ros.control.goal_server import GoalServer
from dog_ros.frames import FrameError
from dog_ros.node import DogNode

_FEEDBACK_PERIOD = 0.1
"""s."""


_ERROR_CODES = ((FrameError, 102), (InputError, 103), (NoControlError, 106), (RobotError, 105))
"""Those of Nav2's FollowPath, for every action. The first match counts."""


class MotionAction:
    """The action's result has `error_code` and `error_msg`. A sound new goal replaces the old.

    `prepare(goal)` checks a goal and returns a job of any type, or raises; it must not disturb the
    running job. The node's loop then works on `job` whenever that is not None, and ends it with
    `succeed` or `fail`. `on_start(job)` is called once it has replaced the old. `on_end(job)` is
    called however a job ends, and may return fields for its result.
    """

    def __init__(
        self,
        node: DogNode,
        action: Any,
        name: str,
        mode: str,
        prepare: Callable[[Any], Awaitable[Any]],
        on_end: Callable[[Any], dict[str, Any] | None] = lambda job: None,
        on_start: Callable[[Any], None] = lambda job: None,
    ) -> None:
        self.claim = Claim(node, mode, self._on_lost)
        self.carry_on: Callable[[Any, str], bool] = lambda job, reason: False
        """Is told why a job has lost the robot. If it says so, the job goes on some other way."""
        self.inherits: Callable[[Any], bool] = lambda job: False
        """Whether a new job goes on in that other way too, so that nothing stops for it."""
        self._node, self._action, self._name = node, action, name
        self._prepare, self._on_end, self._allowance = prepare, on_end, node.allowance
        self._on_start = on_start
        self._job: Any = None
        self._handle: Any = None
        self._result: Any = None
        self._last_feedback = 0.0
        self._goals_begun = self._newest_ready = 0
        GoalServer(
            node,
            action,
            name,
            self._execute,
            cancel_callback=self._cancel,
            callback_group=ReentrantCallbackGroup(),
        )

    @property
    def job(self) -> Any:
        """The current goal's job, once the robot may move for it; else None."""
        return self._job if self.claim.granted else None

    async def submit(self, goal: Any) -> None:
        """Runs a goal that came by topic, and so has no client. Failures are logged."""
        await self._run(goal, None)

    def feedback(self, **fields: Any) -> None:
        """Call as often as you like."""
        if self._handle is not None and time.monotonic() > self._last_feedback + _FEEDBACK_PERIOD:
            self._last_feedback = time.monotonic()
            self._handle.publish_feedback(self._action.Feedback(**fields))

    def succeed(self, **fields: Any) -> None:
        self._end(self._action.Result(**fields))
        self.claim.release()

    def fail(self, error: InputError | RobotError) -> None:
        self._end(self._failure(error))
        self.claim.release()

    def _on_lost(self, reason: str) -> None:
        if self._job is None or not self.carry_on(self._job, reason):
            self.fail(NoControlError(reason))

    async def _execute(self, handle: Any) -> Any:
        result = await self._run(handle.request, handle)
        if handle.is_cancel_requested:
            handle.canceled()
        elif result.error_msg:
            handle.abort()
        else:
            handle.succeed()
        return result

    async def _run(self, goal: Any, handle: Any) -> Any:
        stops = self.claim.stops
        self._goals_begun = number = self._goals_begun + 1
        try:
            await self._allowance.heard()
            job = await self._prepare(goal)
            if self.claim.stops != stops:
                raise NoControlError("the robot was stopped")
            if number < self._newest_ready:  # Two waiting goals may be resumed in either order.
                raise NoControlError("replaced by a new goal")
        except (InputError, RobotError) as error:
            return self._failure(error)
        if handle is not None and handle.is_cancel_requested:
            return self._action.Result()
        replaced = self._action.Result(error_msg="replaced by a new goal")
        if inherited := self._job is not None and self.inherits(job):
            self._result.set_result(replaced)
        else:
            self._end(replaced)
        self._job, self._handle, self._newest_ready = job, handle, number
        self._on_start(job)
        self._result = result = Future(executor=self._node.executor)
        if not inherited:
            self.claim.request()
        return await result

    def _cancel(self, handle: Any) -> CancelResponse:
        if handle is self._handle:
            self.succeed()
        return CancelResponse.ACCEPT

    def _end(self, result: Any) -> None:
        job, self._job, self._handle = self._job, None, None
        if job is not None:
            for field, value in (self._on_end(job) or {}).items():
                setattr(result, field, value)
            self._result.set_result(result)

    def _failure(self, error: Exception) -> Any:
        self._node.get_logger().warning(f"{self._name}: {error}")
        code = next(code for kind, code in _ERROR_CODES if isinstance(error, kind))
        return self._action.Result(error_code=code, error_msg=str(error))
