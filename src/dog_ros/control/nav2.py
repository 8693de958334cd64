"""What it takes to stand in for Nav2's controller server. Its packages are imported only then."""

import uuid
from collections.abc import Awaitable, Callable
from typing import Any

from dog_model.errors import InputError, NoControlError
from dog_ros.control.actions import MotionAction
from dog_ros.node import DogNode

NAV2_FEEDBACK = "nav2_msgs/action/FollowPath_FeedbackMessage"
_NAME = "controller_server"
_BOND_PERIOD, _BOND_TIMEOUT = 0.1, 4.0
"""s, as Nav2's servers have them."""


def nav2_runs(node: DogNode) -> bool:
    """Whether a navigator takes `goal_pose`, and plans round obstacles."""
    listeners = node.get_subscriptions_info_by_topic(node.resolve_topic_name("goal_pose"))
    return any(each.node_name == "bt_navigator" for each in listeners) or bool(
        node.count_publishers(node.resolve_topic_name("navigate_to_pose/_action/status"))
    )


def follow_path_types(node: DogNode, endpoints: Callable[[str], Any]) -> set[str]:
    """Those of the action's feedback among a topic's publishers, or its subscribers."""
    topic = node.resolve_topic_name("follow_path/_action/feedback")
    return {each.topic_type for each in endpoints(topic)}


class ControllerServer(MotionAction):
    """nav2_msgs/FollowPath, with a lifecycle node of that name and its bond to the manager."""

    def __init__(
        self,
        node: DogNode,
        managed: bool,
        prepare: Callable[[Any], Awaitable[Any]],
        on_end: Callable[[Any], None],
        on_start: Callable[[Any], None],
    ) -> None:
        """Unless it is `managed`, it makes itself active."""
        try:
            from bond.msg import Status
            from nav2_msgs.action import FollowPath
            from nav2_msgs.srv import ClearEntireCostmap
        except ModuleNotFoundError as error:
            raise InputError(f"serving Nav2 needs the ROS package {error.name}") from None

        async def prepare_if_active(goal: Any) -> Any:
            job = await prepare(goal)
            if not self._bond.active:
                raise NoControlError(f"{_NAME} is not active")
            return job

        super().__init__(
            node, FollowPath, "follow_path", "path", prepare_if_active, on_end, on_start
        )
        self._newest: Any = None
        self._bond = Status(
            id=_NAME, heartbeat_period=_BOND_PERIOD, heartbeat_timeout=_BOND_TIMEOUT
        )
        self._to_bond = node.create_publisher(Status, "bond", 10)
        self._lifecycle = _lifecycle_node(node, self._set_active)
        if not managed:
            self._lifecycle.trigger_configure()
            self._lifecycle.trigger_activate()
        # Nav2's behaviour trees don't load without it. There is no local costmap to clear.
        clear = "local_costmap/clear_entirely_local_costmap"
        node.create_service(ClearEntireCostmap, clear, lambda _, response: response)
        node.every(_BOND_PERIOD, self._beat)

    def close(self) -> None:
        self._set_active(False)
        if executor := self._lifecycle.executor:
            executor.remove_node(self._lifecycle)
        self._lifecycle.destroy_node()

    async def _execute(self, handle: Any) -> Any:
        """Nav2 forgets a goal once it has sent the next, so the earlier must not outlive that."""
        self._newest = handle
        result = await super()._execute(handle)
        if handle is self._newest and self._job is not None and self._handle is not None:
            self.fail(NoControlError("the goal after it failed or was cancelled"))
        return result

    def _set_active(self, active: bool) -> None:
        if active:
            self._bond.instance_id = str(uuid.uuid4())
        elif self._job is not None:
            self.fail(NoControlError(f"{_NAME} was deactivated"))
        if active != self._bond.active:
            self._bond.active = active
            self._to_bond.publish(self._bond)

    def _beat(self) -> None:
        if self._lifecycle.executor is None:  # The host had none while it was being built.
            self._node.executor.add_node(self._lifecycle)
        if self._bond.active:
            self._to_bond.publish(self._bond)


def _lifecycle_node(host: DogNode, set_active: Callable[[bool], None]) -> Any:
    from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn

    class Lifecycle(LifecycleNode):
        def on_activate(self, _: Any) -> Any:
            set_active(True)
            return TransitionCallbackReturn.SUCCESS

        def on_deactivate(self, _: Any) -> Any:
            set_active(False)
            return TransitionCallbackReturn.SUCCESS

        on_shutdown = on_deactivate

    return Lifecycle(
        _NAME, context=host.context, namespace=host.get_namespace(), use_global_arguments=False
    )
