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
    "stride": Reference(0.146, 0.11),
    "spread": Reference(0.0165, 0.0163),
    "stretch": Reference(0.0262, 0.0106),
    "crouch": Reference(0.0, 0.014),
    "margin": Reference(0.0272, 0.0267),
    "trot_foothold_cost": Reference(1.6, 1.48),
    "trot_unevenness": Reference(0.0547, 0.056),
    "pace": Reference(0.847, 0.882),
    "swing_speed": Reference(1.7, 1.33),
    "swing_acceleration": Reference(26.8, 72.9),
    "landing_speed": Reference(0.328, 0.529),
    "lift": Reference(0.0175, 0.0191),
    "easing": Reference(0.0302, 0.00174),
    "shift_speed": Reference(0.675, 1.59),
    "settle_time": Reference(0.0521, 0.0164),
    "preload": Reference(0.6, 0.25),
    "crawl_slowing": Reference(1.09, 1.25),
    "overlap": Reference(0.001, 0.0),
    "amble_lead": Reference(0.524, 0.164),
    "trot_swing_time": Reference(0.0, 0.19),
    "trot_lead": Reference(0.0, 0.0204),
    "trot_roll": Reference(0.7, 1.1),
    "give": Reference(0.0306, 0.503),
    "position_stiffness": Reference(1.61, 139.0),
    "tilt_stiffness": Reference(13.0, 486.0),
    "speed_damping": Reference(13.8, 15.2),
    "height_damping": Reference(4.0, 9.0),
    "roll_damping": Reference(0.504, 38.8),
    "pitch_damping": Reference(2.15, 18.6),
    "yaw_damping": Reference(8.0, 32.0),
    "damping_share": Reference(1.17, 0.648),
    "inertia_share": Reference(1.12, 0.614),
    "position_gain": Reference(2.81, 2.53),
    "attitude_gain": Reference(4.76, 7.21),
    "righting": Reference(0.185, 0.0457),
    "centering_rate": Reference(0.881, 0.675),
    "steadiness": Reference(0.0162, 0.0117),
    "duck": Reference(0.045, 0.0),
    "probe_speed": Reference(0.06, 0.0419),
    "seek_speed": Reference(0.0527, 0.0424),
    "stumble_distance": Reference(0.02, 0.03),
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
