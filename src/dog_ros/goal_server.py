"""An action server that decodes goals off the loop. A long path would hold it up for seconds."""

from typing import Any

from rclpy.action import ActionServer

from dog_ros.background import Background, collector_paused
from dog_ros.node import DogNode


class GoalServer(ActionServer):
    """rclpy has no raw goals, so this takes over the one step in which it builds their messages."""

    def __init__(self, node: DogNode, *arguments: Any, **options: Any) -> None:
        super().__init__(node, *arguments, **options)
        self._background = Background(node)

    def take_data(self) -> dict[str, Any]:
        waiting: bool = self._is_goal_request_ready
        self._is_goal_request_ready: bool = False
        return {**super().take_data(), "waiting": waiting}

    async def execute(self, taken_data: dict[str, Any]) -> None:
        await super().execute(taken_data)
        if taken_data["waiting"] and (goal := await self._background.run(self._take_goal))[0]:
            await super().execute({"goal": goal})

    def _take_goal(self) -> Any:
        with self._handle, collector_paused():
            return self._handle.take_goal_request(self._action_type.Impl.SendGoalService.Request)
