"""What the trot's four nodes share: the kit from parameters, and their own messages."""

import json
from collections.abc import Callable

import numpy as np
from omnidog import msg
from std_msgs.msg import String

from dog_model.allowance import Allowance
from dog_model.errors import InputError
from dog_model.settings import Settings
from dog_model.state import BodyVelocity
from dog_ros.messages import seconds, set_stamp
from dog_ros.node import DogNode
from dog_ros.qos import LATCHED
from omni_gait.allowed import allowed_kit
from omni_gait.gait import GaitStatus
from omni_gait.kit import SETTINGS, Kit
from omni_gait.policies.policy import Policy

GAIT, FOLLOWER, LEARNER = range(3)
"""Places in `Kit.settings`."""


def declare_kit(node: DogNode, place: int, on_change: Callable[[Kit], None]) -> Kit:
    """Declares one stage's settings for every gait, so that one parameter file serves them all.

    `on_change` gets the kit within what the driver allows, before the node may move the robot.
    """
    kit = Kit.of(node.robot, node.shared.gait)

    def changed(settings: Settings) -> Kit:
        return kit.changed({settings.section: settings.model_dump()})

    def announce(new: Kit) -> None:
        nonlocal kit
        kit = new
        on_change(allowed_kit(kit, node.allowance.latest or Allowance()))

    for name in SETTINGS.keys() - {kit.name}:
        node.declare_settings(Kit.of(node.robot, name).settings[place])
    kit = changed(node.declare_settings(kit.settings[place], lambda new: announce(changed(new))))
    node.allowance.follow(lambda _: announce(kit))
    return kit


def follow_gait_settings(node: DogNode, on_change: Callable[[Kit], None]) -> None:
    """Calls back with the kit that trot_gait runs, whose limits decide the manoeuvres."""

    def receive(message: String) -> None:
        try:
            on_change(Kit.of(node.robot, node.shared.gait, json.loads(message.data)))
        except (ValueError, TypeError, AttributeError) as error:
            node.get_logger().error(f"gait_settings: {error}")

    node.create_subscription(String, "gait_settings", receive, LATCHED)


def set_status(message: msg.GaitStatus, status: GaitStatus) -> None:
    set_stamp(message.header.stamp, status.time)
    message.stepping, message.phase, message.swing = status.stepping, status.phase, status.swing
    message.velocity[:], message.offset[:] = status.velocity, status.offset
    message.twist = status.twist


def status_from_message(message: msg.GaitStatus) -> GaitStatus:
    return GaitStatus(
        seconds(message.header.stamp),
        message.stepping,
        message.phase,
        message.swing,
        BodyVelocity(*message.velocity.tolist()),
        tuple(message.offset.tolist()),
        message.twist,
    )


def policy_message(gait: str, policy: Policy | None, source: str) -> msg.Policy:
    message = msg.Policy(gait=gait, source=source)
    if policy:
        message.coefficients = policy.coefficients.ravel().tolist()
        message.uncertainty, message.twist = policy.uncertainty, policy.twist
    return message


def policy_from_message(message: msg.Policy, gait: str) -> Policy | None:
    if message.gait != gait:
        raise InputError(f"the policy is for the {message.gait} gait, not the {gait} gait")
    if len(message.coefficients) % 2:
        raise InputError("a policy has as many coefficients for y as for x")
    if not message.coefficients:
        return None
    return Policy(
        gait, np.reshape(message.coefficients, (2, -1)), message.uncertainty, message.twist
    )
