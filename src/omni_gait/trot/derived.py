"""The default trot's settings for a robot that has not been tuned, from its size and servos."""

import math

import numpy as np

from dog_model.robot import Robot
from dog_model.settings import Settings, Values
from dog_model.state import TICK
from omni_gait.balance.learner import LearnerSettings
from omni_gait.following.follower import FollowerSettings
from omni_gait.trot.settings import TrotSettings
from omni_gait.trot.speed_limits import SpeedLimits

_HEADROOM = 1.08
"""The gait's limits over the follower's, which leaves room for feedback."""
_SPIN = 2.5
"""Spinning against a bend doubles its acceleration in the body's frame, and feedback adds more."""

_SERVO_SPEEDS = (1.2, 3.5, 14.0)
"""rad/s at size 1. Each setting below has a value for each, at size 1."""

_TABLE: dict[type[Settings], dict[str, tuple[float, float, float]]] = {
    TrotSettings: {
        "period": (0.3, 0.19, 0.155),
        "duty": (0.51, 0.51, 0.52),
        "lift": (0.008, 0.012, 0.021),
        "softness": (0.1, 0.2, 0.3),
        "ramp": (0.12, 0.16, 0.42),
        "rise": (-0.02, -0.025, -0.036),
        "spread": (0.02, 0.025, 0.04),
        "max_acceleration": (0.5, 0.8, 1.8),
        "stumble_tilt": (0.1, 0.1, 0.08),
        "clearance_gain": (0.6, 0.4, 1.0),
    },
    FollowerSettings: {
        "speed": (0.08, 0.19, 0.34),
        "side_share": (0.8, 0.8, 0.8),
        "turn_rate": (0.55, 1.2, 1.9),
        "acceleration": (0.2, 0.3, 0.7),
        "position_gain": (3.5, 4.5, 6.0),
        "heading_gain": (7.0, 7.0, 9.0),
    },
    LearnerSettings: {"twist_rate": (0.004, 0.01, 0.02)},
}


def derived_values(robot: Robot) -> Values:
    """Between two columns of the table, by the logarithm of the servos' speed."""
    speed = _servo_speed(robot)
    trot, follower, learner = (
        _tidy(group, {name: _at(speed, row) for name, row in rows.items()}, robot.size)
        for group, rows in _TABLE.items()
    )
    trot["period"] = whole_ticks(trot["period"])
    values = {TrotSettings.section: trot, FollowerSettings.section: follower}
    return with_matched_speeds(robot, values) | {LearnerSettings.section: learner}


def with_matched_speeds(robot: Robot, values: Values) -> Values:
    """The trot's limits just above the follower's speeds, and both within what the legs can do.

    Asking for more than the gait gives would drown the follower's feedback.
    """
    trot, follower = values[TrotSettings.section], values[FollowerSettings.section]
    trot = trot | {
        "max_speed": _HEADROOM * follower["speed"],
        "max_side_speed": _HEADROOM * follower["speed"] * follower["side_share"],
        "max_turn_rate": _HEADROOM * follower["turn_rate"],
    }
    forward, sideways, turn = SpeedLimits.of(robot, TrotSettings.model_construct(**trot))
    limits = {
        "max_speed": forward,
        "max_side_speed": sideways,
        "max_turn_rate": turn,
        "max_acceleration": max(trot["max_acceleration"], _SPIN * follower["acceleration"]),
    }
    speeds = {
        "speed": forward / _HEADROOM,
        "side_share": sideways / forward,
        "turn_rate": turn / _HEADROOM,
    }
    return {
        TrotSettings.section: trot | _tidy(TrotSettings, limits),
        FollowerSettings.section: follower | _tidy(FollowerSettings, speeds),
    }


def whole_ticks(period: float) -> float:
    """With whole ticks in a half cycle, every swing is sampled alike."""
    return round(2 * TICK * round(period / (2 * TICK)), 6)


def _at(servo_speed: float, row: tuple[float, ...]) -> float:
    return float(np.interp(math.log(servo_speed), np.log(_SERVO_SPEEDS), row))


def _servo_speed(robot: Robot) -> float:
    """Of the slowest hip pitch or knee, rad/s at size 1."""
    return min(*robot.joint_speeds[1::3], *robot.joint_speeds[2::3]) * math.sqrt(robot.size)


def _tidy(group: type[Settings], values: dict[str, float], size: float = 1.0) -> dict[str, float]:
    """Scaled to `size`, within their ranges, and to three digits."""
    return {name: float(f"{group.scaled(name, value, size):.3g}") for name, value in values.items()}
