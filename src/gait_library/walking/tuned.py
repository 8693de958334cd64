"""Two tuned robots on real servos, at LittleDog's size. Any other's settings lie between them.

LittleDog on its ideal servo gives the settings' defaults.
"""

from typing import NamedTuple

from dog_model.robot import Robot
from dog_model.servos.gearing import gearing


class Reference(NamedTuple):
    geared: float
    """LittleDog's body on STS3215 servos."""
    brushless: float
    """Unitree's Go1."""


_REFERENCES = {
    "stride": Reference(0.15, 0.117),
    "spread": Reference(0.018, 0.012),
    "stretch": Reference(0.008, 0.008),
    "crouch": Reference(0.0, 0.014),
    "overlap": Reference(0.09, 0.02),
    "stumble_distance": Reference(0.02, 0.03),
    "pace": Reference(0.8, 0.9),
    "swing_speed": Reference(1.7, 1.33),
    "swing_acceleration": Reference(22.0, 60.0),
    "landing_speed": Reference(0.22, 0.47),
    "lift": Reference(0.02, 0.0205),
    "easing": Reference(0.035, 0.0),
    "shift_speed": Reference(0.8, 1.24),
    "settle_time": Reference(0.05, 0.034),
    "crawl_slowing": Reference(1.0, 1.2),
    "trot_swing_time": Reference(0.0, 0.165),
    "trot_lead": Reference(0.0, 0.021),
    "trot_roll": Reference(0.7, 1.1),
    "preload": Reference(0.6, 0.25),
    "give": Reference(0.0, 0.55),
    "position_stiffness": Reference(0.0, 120.0),
    "tilt_stiffness": Reference(50.0, 500.0),
    "speed_damping": Reference(7.5, 17.0),
    "height_damping": Reference(4.0, 9.0),
    "roll_damping": Reference(1.5, 36.0),
    "pitch_damping": Reference(2.0, 23.0),
    "yaw_damping": Reference(8.0, 32.0),
    "damping_share": Reference(1.26, 0.6),
    "inertia_share": Reference(1.15, 0.77),
    "position_gain": Reference(4.0, 3.5),
    "attitude_gain": Reference(4.0, 5.9),
    "righting": Reference(0.0, 0.0),
}


def tuned_values(robot: Robot) -> dict[str, float]:
    """By the servos' stiffness, for a robot of size 1. Ideal servos keep the defaults."""
    if robot.actuator.ideal:
        return {}
    geared = gearing(robot)
    return {
        name: geared * each.geared + (1 - geared) * each.brushless
        for name, each in _REFERENCES.items()
    }
