"""Corrects the centre offset from foot contacts, and walks the manoeuvres that teach a policy."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from geometry_msgs.msg import TwistStamped
from omnidog import msg
from omnidog.action import Adapt, LearnBalance
from omnidog.srv import FitPolicy
from rclpy.serialization import deserialize_message
from std_msgs.msg import Header

from dog_model.allowance import Allowance
from dog_model.errors import InputError, RobotError
from dog_model.state import BodyVelocity, RobotState
from dog_ros import messages
from dog_ros.background import Background
from dog_ros.control.actions import MotionAction, NoControlError
from dog_ros.node import DogNode
from dog_ros.process import run_node
from dog_ros.qos import LATCHED, RELIABLE, SENSOR
from omni_gait.balance.adaptation import DURATION, Adaptation, check_duration
from omni_gait.balance.measurement import Measurement
from omni_gait.balance.stamp_pairs import StampPairs
from omni_gait.gait import GaitStatus
from omni_gait.kit import Kit
from omni_gait.node_settings import OnlineSettings
from omni_gait.nodes.common import (
    LEARNER,
    declare_kit,
    follow_gait_settings,
    response_messages,
    servo_messages,
    status_from_message,
)
from omni_gait.policies.basis import Basis
from omni_gait.shipped import choose_basis

_SWINGS = (10, 60)
"""The least for learn_balance, and the most unless its goal says otherwise."""
_FIT_TIMEOUT = 30.0
"""s."""


@dataclass
class _Measuring:
    velocity: BodyVelocity
    most_swings: int
    stage: Measurement | None = None


@dataclass
class _Adapting:
    kit: Kit
    basis: Basis
    duration: float
    stage: Adaptation | None = None
    published: int = 0
    robot_seconds: float = 0.0
    fit: Any = None
    """The future answer of policy_server."""


class BalanceLearnerNode(DogNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("balance_learner", **options)
        self._kit = declare_kit(self, LEARNER, self._on_settings)
        self._online = self.declare_settings(OnlineSettings, self._on_online)
        self.learner, self._learner_kit = self._kit.learner(), self._kit
        self._gait_kit = self._kit
        self._status = GaitStatus()
        self._feet: StampPairs[GaitStatus, Sequence[bool]] = StampPairs()
        self._state = b""
        self._coefficients: Sequence[float] | None = None
        self._trusts_feet = self._must_forget = False
        self._background = Background(self)
        self._correction = (0.0, 0.0), 0.0
        self._velocity = TwistStamped(header=Header(frame_id=self.base_frame))
        self._to_correction = self.create_publisher(
            msg.BalanceCorrection, "offset_correction", LATCHED
        )
        self._to_correction.publish(msg.BalanceCorrection())
        self._to_velocity = self.create_publisher(TwistStamped, "gait_velocity", RELIABLE)
        self._to_trial = self.create_publisher(msg.GaitTrial, "gait_trial", RELIABLE)
        self._to_samples = self.create_publisher(msg.BalanceSample, "samples", RELIABLE)
        self._fit_policy = self.create_client(FitPolicy, "fit_policy")
        self._measure = MotionAction(
            self, LearnBalance, "learn_balance", "learn", self._prepare_measuring, self._on_end
        )
        self._adapt = MotionAction(
            self, Adapt, "adapt", "learn", self._prepare_adapting, self._on_end
        )
        self.create_subscription(msg.FootContacts, "foot_contacts", self._on_contacts, SENSOR)
        self.create_subscription(msg.GaitStatus, "gait_status", self._on_status, SENSOR)
        self.create_subscription(msg.RobotState, "robot_state", self._on_state, SENSOR, raw=True)
        self.create_subscription(msg.Policy, "policy", self._on_policy, LATCHED)
        follow_gait_settings(self, self._on_gait_settings)
        self.allowance.follow(self._on_allowance)

    def _on_contacts(self, message: msg.FootContacts) -> None:
        stamp = messages.seconds(message.header.stamp)
        self._learn(self._feet.add_second(stamp, message.contacts))

    def _learn(self, pair: tuple[GaitStatus, Sequence[bool]] | None) -> None:
        wanted = self._measure.job or self._adapt.job or not self._online.frozen
        if pair and wanted and self._trusts_feet:
            self.learner.update(*pair)

    def _on_status(self, message: msg.GaitStatus) -> None:
        self._status = status_from_message(message)
        learner = self.learner
        self._learn(self._feet.add_first(self._status.time, self._status))
        learner.advance()
        if (learner.correction, learner.warp) != self._correction:
            self._correction = offset, warp = learner.correction, learner.warp
            self._to_correction.publish(msg.BalanceCorrection(offset=offset, warp=warp))
        if self._learner_kit is not self._kit and not (self._measure.job or self._adapt.job):
            self.learner, self._learner_kit = self._kit.learner(), self._kit
            self.learner.correction, self.learner.warp = learner.correction, learner.warp
            if self._must_forget:
                self._must_forget = False
                self.learner.fade()

    def _on_state(self, data: bytes) -> None:
        self._state = data  # Only the actions need it, so only they pay for decoding it.
        if not (self._measure.job or self._adapt.job):
            return
        message = deserialize_message(data, msg.RobotState)
        if self._measure.job:
            velocity = self._go_on_measuring(self._measure.job)
        else:
            velocity = self._go_on_adapting(self._adapt.job, messages.state_from_message(message))
        self._velocity.header.stamp = message.header.stamp
        self._steer(velocity)

    def _steer(self, velocity: BodyVelocity) -> None:
        messages.set_velocity(self._velocity.twist, velocity)
        self._to_velocity.publish(self._velocity)

    async def _prepare_measuring(self, goal: LearnBalance.Goal) -> _Measuring:
        velocity = messages.velocity_from_message(goal.velocity)
        if not all(map(math.isfinite, velocity)):
            raise InputError("the velocity is not finite")
        if 0 < goal.max_swings < _SWINGS[0]:
            raise InputError(f"learning takes at least {_SWINGS[0]} swings")
        return _Measuring(velocity, goal.max_swings or _SWINGS[1])

    def _go_on_measuring(self, job: _Measuring) -> BodyVelocity:
        job.stage = stage = job.stage or Measurement(
            self.learner, job.velocity, _SWINGS[0], job.most_swings
        )
        velocity = stage.step(self._status)
        self._measure.feedback(swings=self.learner.swings, offset=self._status.offset)
        if not stage.done:
            return velocity
        if stage.offset is None:
            self._measure.fail(RobotError("too few landings were felt; check the foot contacts"))
        else:
            sample = msg.BalanceSample(manoeuvre=stage.manoeuvre, offset=stage.offset)
            self._to_samples.publish(sample)
            self._measure.succeed(converged=stage.converged, sample=sample)
        return BodyVelocity()

    async def _prepare_adapting(self, goal: Adapt.Goal) -> _Adapting:
        kit, duration = self._gait_kit, goal.duration or DURATION
        check_duration(duration)
        basis = await self._background.run(lambda: choose_basis(kit, self.shared.basis))
        if not (self._state and self._fit_policy.service_is_ready()):
            raise NoControlError("the driver or policy_server is not running")
        return _Adapting(kit, basis, duration)

    def _go_on_adapting(self, job: _Adapting, state: RobotState) -> BodyVelocity:
        try:
            job.stage = stage = job.stage or job.kit.adaptation(
                job.basis, self.learner, state, job.duration
            )
            velocity = stage.step(state, self._status)
            bob, servo = stage.trial
            self._to_trial.publish(msg.GaitTrial(bob=bob, servo=servo_messages(servo)))
            self._adapt.feedback(progress=stage.progress, samples=len(stage.samples))
            if len(stage.samples) > job.published:
                self._to_samples.publish(_sample_messages(stage)[-1])
                job.published = len(stage.samples)
            if stage.done:
                self._finish_adapting(job, stage)
        except (InputError, RobotError) as error:
            self._adapt.fail(error)
            return BodyVelocity()
        return velocity

    def _finish_adapting(self, job: _Adapting, stage: Adaptation) -> None:
        if job.fit is None:
            stage.check_samples()
            job.robot_seconds = stage.elapsed
            job.fit = self._fit_policy.call_async(
                FitPolicy.Request(
                    samples=_sample_messages(stage),
                    twist=stage.warp,
                    servo=servo_messages(stage.trial.servo),
                    response=response_messages(stage.response()),
                )
            )
        elif job.fit.done():
            fit = job.fit.result()
            if not fit.success:
                raise RobotError(fit.message)
            self._adapt.succeed(
                samples=fit.samples, robot_seconds=job.robot_seconds, uncertainty=fit.uncertainty
            )
        elif stage.elapsed > job.robot_seconds + _FIT_TIMEOUT:
            raise RobotError("policy_server did not answer")

    def _on_end(self, _: object) -> None:
        self.learner.restart(steady=False)
        self._steer(BodyVelocity())

    def _on_policy(self, message: msg.Policy) -> None:
        if self._coefficients not in (None, message.coefficients):
            self.learner.fade()
        self._coefficients = message.coefficients

    def _on_allowance(self, allowance: Allowance) -> None:
        """What it has learned may be of another robot, or of faulty sensors."""
        # Each allowance brings a new kit, and so a new learner, which does the fading.
        self._trusts_feet, self._must_forget = not allowance.no_learning, True

    def _on_settings(self, kit: Kit) -> None:
        self._kit = kit

    def _on_gait_settings(self, kit: Kit) -> None:
        self._gait_kit = kit

    def _on_online(self, settings: OnlineSettings) -> None:
        self._online = settings


def _sample_messages(stage: Adaptation) -> list[msg.BalanceSample]:
    return [
        msg.BalanceSample(manoeuvre=manoeuvre, offset=offset)
        for manoeuvre, offset in zip(stage.samples.manoeuvres, stage.samples.offsets, strict=True)
    ]


def main() -> None:
    run_node(BalanceLearnerNode)
