"""Drives the robot from a gamepad."""

from typing import Any

from geometry_msgs.msg import Pose, Twist
from sensor_msgs.msg import Joy

from dog_ros.control.gate_requests import GateRequests
from dog_ros.messages import set_rpy, set_velocity
from dog_ros.node import DogNode
from dog_ros.process import run_node
from dog_ros.qos import RELIABLE, SENSOR
from dog_stack.joystick import Joystick, JoystickSettings


class JoystickNode(DogNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("joystick", **options)
        self._pad = Joystick(self.declare_settings(JoystickSettings))
        self._gate = GateRequests(self, lambda refusal: self.get_logger().warning(refusal))
        self._to_velocity = self.create_publisher(Twist, "cmd_vel", RELIABLE)
        self._to_pose = self.create_publisher(Pose, "body_pose", RELIABLE)
        self._silence = self.every(self._pad.settings.timeout, lambda: self._on_joy(Joy()))
        self.create_subscription(Joy, "joy", self._on_joy, SENSOR)

    def wind_down(self) -> None:
        self._on_joy(Joy())

    def _on_joy(self, joy: Joy) -> None:
        self._silence.reset()
        orders = self._pad.step(joy.axes, joy.buttons)
        if orders.request:
            self._gate.send("arm" if orders.request == "stand" else orders.request)
        if orders.velocity:
            set_velocity(twist := Twist(), orders.velocity)
            self._to_velocity.publish(twist)
        if orders.posture:
            pose = Pose()
            pose.position.z = orders.posture.rise
            set_rpy(pose.orientation, orders.posture.rpy)
            self._to_pose.publish(pose)


def main() -> None:
    run_node(JoystickNode)
