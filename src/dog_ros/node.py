"""The base of every node: its robot, its frames, and its settings as ROS parameters."""

import inspect
from collections.abc import Awaitable, Callable
from difflib import get_close_matches
from functools import cache, cached_property
from typing import Any

from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.parameter import Parameter

from dog_model.errors import InputError, RobotError
from dog_model.robot import Robot, load_robot
from dog_model.sensing.camera import CameraSettings
from dog_model.sensing.sensors import NoiseSettings
from dog_model.servos.actuator import ActuatorSettings
from dog_model.settings import Settings, SettingsT
from dog_model.shared_settings import SharedSettings
from dog_ros.control.allowance_feed import AllowanceFeed

MAP = "map"


@cache
def _load_robot_once(file: str, actuator: str, **figures: float | None) -> Robot:
    return load_robot(file, actuator, figures)


class DogNode(Node):
    """Subclasses pass their keyword `options` on to rclpy's `Node`."""

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        self.shared = self.declare_settings(SharedSettings())
        figures = self.declare_settings(ActuatorSettings()).model_dump()
        self.robot = _load_robot_once(self.shared.robot, self.shared.actuator, **figures)
        noise = self.declare_settings(NoiseSettings).model_dump()
        self.robot = self.robot.with_sensors(self.shared.sensors, self.shared.localiser, noise)
        self.camera = self.declare_settings(CameraSettings)
        # A URDF may give that name to a link other than its root.
        body = self.robot.body.name if "base_link" in self.robot.urdf.links else "base_link"
        self.odom_frame, self.base_frame = self.frame("odom"), self.frame(body)

    @cached_property
    def allowance(self) -> AllowanceFeed:
        """What the driver is, and allows. The node listens from the first use of this."""
        return AllowanceFeed(self)

    def frame(self, name: str) -> str:
        return self.shared.frame_prefix + name

    def declare_settings(
        self,
        defaults: SettingsT | type[SettingsT],
        on_change: Callable[[SettingsT], None] | None = None,
        verify: Callable[[SettingsT], object] = lambda _: None,
    ) -> SettingsT:
        """Declares a group as parameters, and returns it with the user's values.

        A class stands for its defaults and its safe ranges at the robot's size. Without
        `on_change`, it is read-only. `verify` may refuse values by an `InputError`.
        """
        group = defaults if isinstance(defaults, Settings) else defaults.sized(self.robot.size)
        prefix = group.section.partition(".")[2]
        fields = {f"{prefix}.{field}".lstrip("."): field for field in type(group).model_fields}
        for name, field in fields.items():
            self.declare_parameter(name, getattr(group, field), _describe(group, field, on_change))

        def current(changes: list[Parameter]) -> SettingsT:
            given = [*self.get_parameters(list(fields)), *changes]
            new = group.changed(**{fields[p.name]: p.value for p in given if p.name in fields})
            verify(new)
            return new if group is defaults else new.checked_for(self.robot.size)

        def check(changes: list[Parameter]) -> SetParametersResult:
            try:
                if any(change.name in fields for change in changes):
                    current(changes)
            except InputError as error:
                return SetParametersResult(successful=False, reason=str(error))
            return SetParametersResult(successful=True)

        def apply(changes: list[Parameter]) -> None:
            if on_change and any(change.name in fields for change in changes):
                on_change(current([]))

        self.add_on_set_parameters_callback(check)
        self.add_post_set_parameters_callback(apply)
        return current([])

    def refuse_unknown_parameters(self) -> None:
        """ROS itself ignores a misspelt parameter without a word."""
        for name in self._parameter_overrides:
            if not (self.has_parameter(name) or name.startswith("qos_overrides.")):
                choices = get_close_matches(name, self._parameters) or list(self._parameters)
                hint = f"did you mean {' or '.join(choices)}?"
                raise InputError(f"{self.get_name()} has no setting {name!r}; {hint}")

    def every(self, period: float, callback: Callable[[], None]) -> Any:
        """A timer, s, on the steady clock, which neither pauses nor jumps."""
        # Each has a clock of its own, since rclpy prints a warning for many timers on one.
        return self.create_timer(period, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def serve(self, service: Any, name: str, handle: Callable[[Any, Any], object]) -> None:
        """A service whose response has `success` and `message`.

        `handle(request, response)` fills in the rest, or raises. It may be an `async def`.
        """

        async def respond(request: Any, response: Any) -> Any:
            try:
                if inspect.isawaitable(pending := handle(request, response)):
                    await pending
                response.success = True
            except (InputError, RobotError) as error:
                response.message = str(error)
            return response

        async def reply(pending: Awaitable[Any], header: Any) -> None:
            send(await pending, header)

        def send_when_ready(response: Any, header: Any) -> None:
            """Jazzy's events executor hands over the coroutine of `respond` without running it."""
            if inspect.isawaitable(response):
                self.executor.create_task(reply(response, header))
            else:
                send(response, header)

        group = ReentrantCallbackGroup()
        server = self.create_service(service, name, respond, callback_group=group)
        send, server.send_response = server.send_response, send_when_ready

    def wind_down(self) -> None:
        """Called once before the node is removed, while the node can still publish."""


def _describe(group: Settings, field: str, on_change: object) -> ParameterDescriptor:
    return ParameterDescriptor(
        description=type(group).model_fields[field].description,
        additional_constraints=type(group).unit(field),
        read_only=on_change is None,
        dynamic_typing=True,  # The group checks types itself, and takes 1 for 1.0.
    )
