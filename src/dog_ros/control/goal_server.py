"""An action server that decodes goals off the loop. A long path would hold it up for seconds."""

import ctypes
from types import SimpleNamespace
from typing import Any

from rclpy.action import ActionServer
from rclpy.serialization import deserialize_message, serialize_message
from unique_identifier_msgs.msg import UUID

from dog_ros.background import Background, collector_paused
from dog_ros.node import DogNode

_ENCAPSULATION, _GOAL_ID = 4, 16
"""The bytes with which a serialised request starts."""


class GoalServer(ActionServer):
    """rclpy has no raw goals, so this takes over the one step in which it builds their messages.

    A goal that starts with a nav_msgs/Path is handed on as that path's bytes.
    """

    def __init__(self, node: DogNode, *arguments: Any, **options: Any) -> None:
        super().__init__(node, *arguments, **options)
        self._background = Background(node)
        self._request = self._action_type.Impl.SendGoalService.Request
        first, *_ = self._action_type.Goal.get_fields_and_field_types().values()
        self._raw = _raw_type(self._request) if first == "nav_msgs/Path" else None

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
            header, request = self._handle.take_goal_request(self._raw or self._request)
        if header is None or self._raw is None:
            return header, request
        start = _ENCAPSULATION + _GOAL_ID
        goal_id = deserialize_message(request[:start], UUID)
        return header, SimpleNamespace(
            goal_id=goal_id, goal=request[:_ENCAPSULATION] + request[start:]
        )


def _raw_type(message_type: Any) -> Any:
    """A message type for which rclpy, on taking a message, gives its bytes.

    rclpy finds a type's C functions in capsules on its metaclass. The one that would build the
    Python objects, fourteen for each pose, is replaced by one that serialises the C message.
    """
    real, taken, functions = type(message_type), [0], []
    real.__import_type_support__()
    new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)(
        ("PyCapsule_New", ctypes.pythonapi)
    )

    def capsule(function: Any, *signature: Any) -> Any:
        functions.append(ctypes.PYFUNCTYPE(*signature)(function))
        return new_capsule(functions[-1], None, None)

    def like_real(**capsules: Any) -> Any:
        return type("Metaclass", (real,), capsules | {"functions": functions})("Raw", (), {})

    borrowed = like_real(
        _CREATE_ROS_MESSAGE=capsule(lambda: taken[0], ctypes.c_void_p),
        _CONVERT_FROM_PY=capsule(lambda *_: True, ctypes.c_bool, ctypes.c_void_p, ctypes.c_void_p),
        _DESTROY_ROS_MESSAGE=capsule(lambda _: None, None, ctypes.c_void_p),
    )

    def to_bytes(address: int) -> Any:
        taken[0] = address
        return serialize_message(borrowed())

    return like_real(_CONVERT_TO_PY=capsule(to_bytes, ctypes.py_object, ctypes.c_void_p))
