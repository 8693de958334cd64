"""What a user should be told of the servos that a robot is taken to have."""

import math

from dog_model.errors import InputError
from dog_model.robot import Robot
from dog_model.servos.actuator import REAL_KINDS

_SLOWEST_SERVO = 3.5
"""rad/s at size 1. A lower limit in a URDF is more likely a placeholder than a servo's."""


def servo_notices(robot: Robot) -> list[str]:
    actuator, notices = robot.actuator, []
    if actuator.scale is not None:
        notices.append(
            f"{robot.name} is simulated on {actuator.name} servos, scaled to its load"
            f" ({actuator.stiffness:.3g} N m/rad); name its own with --actuator or actuator:="
        )
    speed, joint = min(zip(robot.rated_speeds, robot.joint_names, strict=True))
    if speed * math.sqrt(robot.size) < _SLOWEST_SERVO:
        notices.append(
            f"the URDF limits {joint} to {speed:g} rad/s, which looks like a placeholder and makes"
            " the robot slow; give the joints' real velocity, there or as actuator.speed"
        )
    return notices


def require_named_actuator(robot: Robot) -> None:
    """Commands for the wrong stiffness could throw a physical robot."""
    if robot.actuator.scale is not None:
        raise InputError(
            f"a physical {robot.name} needs its servos named: set actuator to"
            f" {' or '.join(REAL_KINDS)}, and actuator.stiffness to their gain if it differs"
        )
