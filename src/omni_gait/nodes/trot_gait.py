"""Answers each state of the robot with joint commands."""

import math
from array import array
from typing import Any

from geometry_msgs.msg import PointStamped, Pose, TwistStamped
from omnidog import msg
from sensor_msgs.msg import JointState
from std_msgs.msg import Header, String

from dog_model.errors import InputError
from dog_model.state import STILL, TICK, BodyPose, BodyVelocity, RobotState
from dog_ros.control.claims import Claim
from dog_ros.control.velocity_input import VelocityInput
from dog_ros.messages import rpy, seconds, set_xyz, state_from_message, velocity_from_message
from dog_ros.node import DogNode
from dog_ros.process import run_node
from dog_ros.qos import LATCHED, RELIABLE, SENSOR
from dog_ros.settings_topic import settings_publisher
from omni_gait.following.velocity_stream import VelocityStream
from omni_gait.gait import Trial
from omni_gait.ground_lease import GroundLease, braking_of
from omni_gait.kit import Kit
from omni_gait.node_settings import CmdVelSettings
from omni_gait.nodes.common import GAIT, declare_kit, follow_policy, servo_from, set_status

_STEERED = ("path", "learn")
"""The modes in which another node sends gait_velocity."""
_DOWN = ("stopped", "disarmed", "sitting", "seated")
"""The modes that end a stride and a body pose, so that neither is taken up again by surprise."""
_STEERING_TIMEOUT = 0.1
"""s."""


class TrotGait(DogNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("trot_gait", **options)
        self._kit = declare_kit(self, GAIT, self._on_settings)
        self.gait = self._kit.gait()
        settings = self.declare_settings(CmdVelSettings)
        self._manual = VelocityStream(settings.timeout)
        self._steering = VelocityStream(_STEERING_TIMEOUT)
        self._steered_at = -math.inf
        self._down = self._braking = False
        """From a run, the gate lets the gait slow the robot before it braces."""
        self._waiting: RobotState | None = None
        self.claim = Claim(self, "velocity", self._on_lost)
        self._lease, self._veto = GroundLease(self.robot.size), String()

        self._status = msg.GaitStatus(header=Header(frame_id=self.base_frame))
        self._command = JointState(header=self._status.header, name=list(self.robot.joint_names))
        self._offset = PointStamped(header=self._status.header)
        self._to_command = self.create_publisher(JointState, "joint_commands", RELIABLE)
        self._to_status = self.create_publisher(msg.GaitStatus, "gait_status", RELIABLE)
        self._to_offset = self.create_publisher(PointStamped, "center_offset", RELIABLE)
        self._publish_settings = settings_publisher(self, "gait_settings")
        self._to_veto = self.create_publisher(String, "trot_veto", LATCHED)
        self._to_veto.publish(self._veto)
        self._on_settings(self._kit)
        self._cmd_vel = VelocityInput(self, settings.stamped, self._on_cmd_vel)
        self.create_subscription(TwistStamped, "gait_velocity", self._on_steering, SENSOR)
        self.create_subscription(msg.RobotState, "robot_state", self._on_state, SENSOR)
        self.create_subscription(msg.GroundCheck, "ground_check", self._on_ground_check, SENSOR)
        self.create_subscription(Pose, "body_pose", self._on_body_pose, SENSOR)
        self.create_subscription(msg.GaitTrial, "gait_trial", self._on_trial, SENSOR)
        follow_policy(self, lambda policy: setattr(self.gait, "policy", policy))
        self.create_subscription(
            msg.BalanceCorrection, "offset_correction", self._on_correction, LATCHED
        )

    def _on_state(self, message: msg.RobotState) -> None:
        """While steered, it waits for the velocity that answers this state, which saves a tick."""
        self._answer()
        self._waiting = state = state_from_message(message)
        if not (self._steering.velocity != STILL and self._steered_at < state.time):
            self._answer()

    def _on_steering(self, message: TwistStamped) -> None:
        self._steering.receive(velocity_from_message(message.twist))
        self._steered_at = seconds(message.header.stamp)
        self._answer()

    def _answer(self) -> None:
        state, self._waiting = self._waiting, None
        if state is None:
            return
        self._manual.advance(TICK)
        self._steering.advance(TICK)
        if self._manual.velocity == STILL and self.gait.standing:
            self.claim.release()
        authority = self.claim.authority
        steering = self._steering.velocity if authority.mode in _STEERED else STILL
        self.gait.steered = not self.claim.granted
        if authority.mode != "learn":
            self.gait.trial = Trial()
        was_down, self._down = self._down, authority.mode in _DOWN
        self._braking |= self._down and not was_down
        if self._braking and (self.gait.status.velocity == STILL or not self._down):
            self.gait, self._braking = self.gait.afresh(), False
        velocity = self._manual.velocity if self.claim.granted else steering
        joints = self.gait.step(state, self._allowed(velocity, state.time))
        set_status(self._status, self.gait.status)
        if authority.gait == "trot":
            self._command.position = array("d", joints)
            self._to_command.publish(self._command)
        self._to_status.publish(self._status)
        if self.gait.status.capped and self.claim.granted:
            self.get_logger().warning(
                "cmd_vel is past the gait's limits, and is scaled down", throttle_duration_sec=5.0
            )
        if self._to_offset.get_subscription_count():
            set_xyz(self._offset.point, (*self.gait.status.offset, 0.0))
            self._to_offset.publish(self._offset)

    def _allowed(self, velocity: BodyVelocity, time: float) -> BodyVelocity:
        """It decides this itself, since the supervisor may be the one that has died."""
        terrain, braking = self.claim.authority.terrain, braking_of(self.gait.settings)
        allowed = self._lease.allowed(velocity, time, terrain, braking)
        if self._lease.veto != self._veto.data:
            self._veto.data = self._lease.veto
            self._to_veto.publish(self._veto)
        return allowed if self.allowance.latest else STILL

    def _on_ground_check(self, check: msg.GroundCheck) -> None:
        self._lease.hear(seconds(check.stamp), check.objection)

    def wind_down(self) -> None:
        self._cmd_vel.close()

    def _on_cmd_vel(self, velocity: BodyVelocity) -> None:
        if not all(map(math.isfinite, velocity)):
            self.get_logger().error("cmd_vel is not finite; standing", throttle_duration_sec=1.0)
            velocity = STILL
        self._manual.receive(velocity)
        if self._manual.velocity != STILL:
            self.claim.request()

    def _on_lost(self, reason: str) -> None:
        self._manual.block()
        self.get_logger().warning(f"cmd_vel is ignored until it pauses or says zero: {reason}")

    def _on_body_pose(self, pose: Pose) -> None:
        if self.claim.authority.mode not in _DOWN:
            self.gait.body_pose = BodyPose(pose.position.z, *rpy(pose.orientation))

    def _on_trial(self, message: msg.GaitTrial) -> None:
        trial = Trial(message.bob, servo_from(message.servo))
        try:
            if trial.servo != self.gait.trial.servo:
                self.robot.fitted(trial.servo)
            self.gait.trial = trial
        except InputError as error:
            self.get_logger().error(f"gait_trial: {error}", throttle_duration_sec=1.0)

    def _on_correction(self, correction: msg.BalanceCorrection) -> None:
        x, y = correction.offset.tolist()
        if math.isfinite(x + y + correction.warp):
            self.gait.correction, self.gait.warp = (x, y), correction.warp

    def _on_settings(self, kit: Kit) -> None:
        self.gait.settings = kit.gait_settings
        self._publish_settings(kit.gait_settings)


def main() -> None:
    run_node(TrotGait)
