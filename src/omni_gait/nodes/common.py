"""What the trot's four nodes share: the kit from parameters, and their own messages."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np
from omnidog import msg

from dog_model.allowance import Allowance
from dog_model.errors import InputError
from dog_model.servos.actuator import ServoFit
from dog_model.settings import Settings
from dog_model.state import BodyVelocity
from dog_ros.messages import seconds, set_stamp
from dog_ros.node import DogNode
from dog_ros.qos import LATCHED
from dog_ros.settings_topic import follow_settings
from omni_gait.gait import GaitStatus
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy
from omni_gait.policies.response import Response
from omni_gait.registry import GAITS

Stage = Callable[[Kit], Settings]
GAIT: Stage = attrgetter("gait_settings")
FOLLOWER: Stage = attrgetter("follower_settings")
LEARNER: Stage = attrgetter("learner_settings")


def declare_kit(node: DogNode, stage: Stage, on_change: Callable[[Kit], None]) -> Kit:
    """Declares one stage's settings for every gait, so that one parameter file serves them all.

    `on_change` gets the kit within what the driver allows, before the node may move the robot.
    """
    kit = Kit.of(node.robot, node.shared.gait)

    def changed(settings: Settings) -> Kit:
        return kit.changed({settings.section: settings.model_dump()})

    def announce(new: Kit) -> None:
        nonlocal kit
        kit = new
        on_change(kit.within(node.allowance.latest or Allowance()))

    for name in GAITS.keys() - {kit.name}:
        node.declare_settings(stage(Kit.of(node.robot, name)))
    kit = changed(node.declare_settings(stage(kit), lambda new: announce(changed(new)), changed))
    node.allowance.follow(lambda _: announce(kit))
    return kit


class RunningGait:
    """What trot_gait runs with, for a node that must keep within it."""

    def __init__(self, node: DogNode) -> None:
        self._kit = Kit.of(node.robot, node.shared.gait)
        self._policy: Policy | None = None
        follow_gait_settings(node, lambda kit: setattr(self, "_kit", kit))
        follow_policy(node, lambda policy: setattr(self, "_policy", policy))

    def laid_over(self, kit: Kit) -> Kit:
        return replace(kit, gait_settings=self._kit.gait_settings).fitted(self._policy)


def follow_policy(node: DogNode, on_change: Callable[[Policy | None], None]) -> None:
    """A policy for another gait or for other servos is passed over."""

    def receive(message: msg.Policy) -> None:
        try:
            policy = policy_from_message(message, node.shared.gait)
            node.robot.fitted(policy.servo if policy else None)
        except InputError as error:
            node.get_logger().error(f"policy: {error}")
        else:
            on_change(policy)

    node.create_subscription(msg.Policy, "policy", receive, LATCHED)


def follow_gait_settings(node: DogNode, on_change: Callable[[Kit], None]) -> None:
    """Calls back with the kit that trot_gait runs, whose limits decide the manoeuvres."""

    kit = Kit.of(node.robot, node.shared.gait)
    section = kit.gait_settings.section
    follow_settings(node, "gait_settings", lambda values: on_change(kit.changed({section: values})))


def set_status(message: msg.GaitStatus, status: GaitStatus) -> None:
    set_stamp(message.header.stamp, status.time)
    message.stepping, message.phase, message.swing = status.stepping, status.phase, status.swing
    message.velocity[:], message.offset[:] = status.velocity, status.offset
    message.twist, message.capped, message.delay = status.warp, status.capped, status.delay
    message.command = array("d", status.command)


def status_from_message(message: msg.GaitStatus) -> GaitStatus:
    return GaitStatus(
        seconds(message.header.stamp),
        message.stepping,
        message.phase,
        message.swing,
        BodyVelocity(*message.velocity.tolist()),
        tuple(message.offset.tolist()),
        message.twist,
        message.capped,
        message.delay,
        message.command.tolist(),
    )


def policy_message(gait: str, policy: Policy | None, source: str) -> msg.Policy:
    message = msg.Policy(gait=gait, source=source)
    if policy:
        message.coefficients = policy.coefficients.ravel().tolist()
        message.uncertainty, message.twist = policy.uncertainty, policy.warp
        message.servo = servo_messages(policy.servo)
        message.response = response_messages(policy.response)
    return message


def policy_from_message(message: msg.Policy, gait: str) -> Policy | None:
    if message.gait != gait:
        raise InputError(f"the policy is for the {message.gait} gait, not the {gait} gait")
    if len(message.coefficients) % 2:
        raise InputError("a policy has as many coefficients for y as for x")
    if not message.coefficients:
        return None
    coefficients, servo = np.reshape(message.coefficients, (2, -1)), servo_from(message.servo)
    policy = Policy(gait, coefficients, message.uncertainty)
    return policy.with_findings(message.twist, servo, response_from(message.response))


def servo_messages(fit: ServoFit | None) -> list[msg.ServoFit]:
    return [msg.ServoFit(**fit._asdict())] if fit else []


def servo_from(messages: Sequence[msg.ServoFit]) -> ServoFit | None:
    return next((ServoFit(*attrgetter(*ServoFit._fields)(each)) for each in messages), None)


def response_messages(response: Response | None) -> list[msg.Response]:
    return [msg.Response(slip=response.slip.ravel().tolist(), lag=response.lag)] if response else []


def response_from(messages: Sequence[msg.Response]) -> Response | None:
    if any(len(each.slip) % 3 for each in messages):
        raise InputError("a slip has as many coefficients for y and for yaw as for x")
    return next((Response(np.reshape(each.slip, (3, -1)), each.lag) for each in messages), None)
