"""The default gait's settings for a robot that has not been tuned, from its size and its servos."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dog_model.robot import Robot
from dog_model.servos.gearing import rigidity
from dog_model.settings import Settings, Values
from omni_gait.balance.learner import LearnerSettings
from omni_gait.following.follower import FollowerSettings
from omni_gait.shipped import shipped_folder
from omni_gait.trot.parameters.settings import TrotSettings
from omni_gait.trot.parameters.tuned import REFERENCES

_GEARED_SPEED = 5.3
"""The geared reference's hips, rad/s."""
_SPEEDS = (
    "max_speed",
    "max_side_speed",
    "max_turn_rate",
    "servo_use",
    "speed",
    "turn_rate",
    "acceleration",
)
_DAMPINGS = ("roll_damping", "pitch_damping")
"""A body on soft servos needs these, however slow the servos are."""
_TIMES = ("period", "fast_period", "offset_lead", "side_offset_lead")

_LIFTS = ("lift", "fast_lift", "rough_lift", "landing_depth")

GROUPS = (TrotSettings, FollowerSettings, LearnerSettings)


class Band(NamedTuple):
    """The values of a setting that are safe for a robot."""

    low: float
    high: float


@lru_cache(maxsize=8)
def derived_values(robot: Robot) -> Values:
    """Between the references, by the servos' stiffness. Slow servos take longer steps."""
    hip_speed = min(*robot.joint_speeds[0::3], *robot.joint_speeds[1::3]) * math.sqrt(robot.size)
    stiff = rigidity(robot)
    geared = max(stiff, float(np.interp(hip_speed, (_GEARED_SPEED, 2 * _GEARED_SPEED), (1, 0))))
    slowness = max(1.0, _GEARED_SPEED / hip_speed)
    values: Values = {}
    for group in GROUPS:
        values[group.section] = {}
        for name, reference in REFERENCES[group].items():
            share = 0.6 * geared + 0.4 * stiff if name in _DAMPINGS else geared
            value = share * reference.geared + (1 - share) * reference.brushless
            if robot.actuator.ideal and slowness == 1.0:
                value = group.model_fields[name].default
            if name in _SPEEDS:
                value *= caution(robot) / (1.0 if name == "servo_use" else slowness)
            elif name in _TIMES:
                value *= slowness**0.4
            elif name in _LIFTS:
                value /= slowness**0.6
            values[group.section][name] = tidy(group, name, value, robot.size)
    return values


def caution(robot: Robot) -> float:
    """The share of a reference's speeds that the robot gets before it has been tried."""
    return 1.0 if shipped_folder(robot) else 0.75


def safe_band(robot: Robot, group: type[Settings], name: str) -> Band:
    """Round the derived value. Any speed may be lowered."""
    middle, leeway = derived_values(robot)[group.section][name], REFERENCES[group][name].leeway
    if name in _SPEEDS:
        return Band(
            tidy(group, name, 0.0), tidy(group, name, middle * (1 + leeway) / caution(robot))
        )
    leeway *= group.scale(name, robot.size)
    return Band(tidy(group, name, middle - leeway), tidy(group, name, middle + leeway))


def tidy(group: type[Settings], name: str, value: float, size: float = 1.0) -> float:
    """Scaled to `size`, within its range, and to three digits."""
    return float(f"{group.scaled(name, value, size):.3g}")
