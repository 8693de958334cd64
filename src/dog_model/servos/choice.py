"""Which actuator a robot gets in a simulator when none is named."""

from typing import NamedTuple

from dog_model.servos.actuator import ACTUATORS, Actuator


class _Reference(NamedTuple):
    """The robot on which a kind's figures were taken."""

    load: float
    """Weight times leg length, N m."""
    leg_length: float
    """m."""


_REFERENCES = {"unitree": _Reference(54.75, 0.426), "sts3215": _Reference(4.7715, 0.1771)}

_OWN_ACTUATORS = {"8678662273eb": "littledog"}
"""By `Robot.fingerprint`, for the robots whose servos are known."""

_HEAVY = 6.0
"""kg. Hobby servos carry no more."""
_FAST = 15.0
"""rad/s. Hobby servos turn no faster."""


def likely_actuator(
    fingerprint: str, mass: float, load: float, leg_length: float, joint_speed: float
) -> Actuator:
    """Brushless for a heavy robot or one with fast joints, else bus servos; scaled to its load."""
    if fingerprint in _OWN_ACTUATORS:
        return ACTUATORS[_OWN_ACTUATORS[fingerprint]]
    kind = "unitree" if mass > _HEAVY or joint_speed > _FAST else "sts3215"
    reference = _REFERENCES[kind]
    return ACTUATORS[kind].scaled(load / reference.load, leg_length / reference.leg_length)
