"""Three tuned robots at LittleDog's size, from which any other's settings are derived.

LittleDog on its ideal servo gives the settings' defaults.
"""

from typing import NamedTuple

from dog_model.settings import Settings
from omni_gait.balance.learner import LearnerSettings
from omni_gait.following.follower import FollowerSettings
from omni_gait.trot.parameters.settings import TrotSettings


class TunedSetting(NamedTuple):
    geared: float
    """LittleDog's body on STS3215 servos."""
    brushless: float
    """Unitree's Go1."""
    leeway: float
    """How far the setting may stray from the derived value. For a speed, a share of it."""


REFERENCES: dict[type[Settings], dict[str, TunedSetting]] = {
    TrotSettings: {
        "max_speed": TunedSetting(0.508, 2.25, 0.3),
        "max_side_speed": TunedSetting(0.48, 0.865, 0.3),
        "max_turn_rate": TunedSetting(3.4, 5.9, 0.3),
        "manual_share": TunedSetting(1.0, 1.0, 0.05),
        "servo_use": TunedSetting(0.58, 0.6, 0.25),
        "max_acceleration": TunedSetting(2.47, 3.0, 1.2),
        "acceleration_fade": TunedSetting(0.349, 0.514, 0.45),
        "max_turn_acceleration": TunedSetting(16.0, 16.0, 8.0),
        "course_hold": TunedSetting(1.63, 3.0, 1.8),
        "heading_hold": TunedSetting(4.0, 4.0, 3.0),
        "period": TunedSetting(0.265, 0.136, 0.045),
        "duty": TunedSetting(0.509, 0.596, 0.07),
        "lift": TunedSetting(0.0158, 0.0624, 0.01),
        "fast_speed": TunedSetting(0.4, 2.1, 0.2),
        "fast_period": TunedSetting(0.322, 0.129, 0.045),
        "fast_duty": TunedSetting(0.451, 0.455, 0.06),
        "fast_lift": TunedSetting(0.0157, 0.0263, 0.009),
        "load_ramp": TunedSetting(0.233, 0.138, 0.15),
        "load_overlap": TunedSetting(0.679, 0.255, 0.4),
        "rise": TunedSetting(-0.0149, -0.0453, 0.012),
        "spread": TunedSetting(0.037, 0.0326, 0.016),
        "stretch": TunedSetting(0.00695, 0.0251, 0.013),
        "offset_lead": TunedSetting(0.0117, 0.00409, 0.02),
        "side_offset_lead": TunedSetting(0.00629, -0.00261, 0.02),
        "lean": TunedSetting(0.645, 0.558, 0.5),
        "step_gain": TunedSetting(0.00275, 0.0609, 0.05),
        "side_step_gain": TunedSetting(0.0105, 0.0368, 0.05),
        "tilt_step_gain": TunedSetting(0.0469, -0.476, 0.6),
        "gyro_step_gain": TunedSetting(-0.0282, -0.00967, 0.03),
        "give": TunedSetting(0.198, 0.051, 0.3),
        "ramp": TunedSetting(0.276, 0.0674, 0.15),
        "softness": TunedSetting(0.785, 0.303, 0.45),
        "landing_depth": TunedSetting(-0.00537, 0.00377, 0.004),
        "clearance_gain": TunedSetting(0.0384, 0.0835, 0.35),
        "contact_band": TunedSetting(0.00108, 0.00875, 0.008),
        "contact_yield": TunedSetting(0.0488, 0.258, 0.5),
        "righting": TunedSetting(0.2, 0.503, 0.4),
        "probe_speed": TunedSetting(0.0331, 0.318, 0.12),
        "level_slope": TunedSetting(0.2, 0.27, 0.2),
        "slope_gain": TunedSetting(0.958, 0.277, 0.35),
        "sag_gain": TunedSetting(0.0911, 0.0359, 0.1),
        "levelling_rate": TunedSetting(0.00528, 0.0166, 6.0),
        "trim_rate": TunedSetting(0.861, 0.42, 1.5),
        "height_rate": TunedSetting(11.8, 13.6, 12.0),
        "stumble_tilt": TunedSetting(0.156, 0.175, 0.08),
        "stumble_height": TunedSetting(0.0123, 0.012, 0.012),
        "stumble_shortfall": TunedSetting(0.25, 0.189, 0.2),
        "rough_lift": TunedSetting(0.032, 0.0457, 0.014),
        "rough_rise": TunedSetting(0.00119, 0.0125, 0.014),
        "rough_slowing": TunedSetting(0.4, 0.216, 0.3),
        "rough_rising": TunedSetting(0.0, 0.2, 0.1),
        "rough_reach": TunedSetting(0.02, 0.005, 0.035),
        "rough_braking": TunedSetting(0.3, 0.28, 0.3),
        "weight_share": TunedSetting(1.12, 1.01, 0.15),
        "height_damping": TunedSetting(4.79, 5.88, 8.0),
        "speed_damping": TunedSetting(13.3, 14.2, 6.0),
        "tilt_stiffness": TunedSetting(447.0, 6.13, 200.0),
        "roll_damping": TunedSetting(3.07, 35.7, 14.0),
        "pitch_damping": TunedSetting(0.108, 11.3, 14.0),
        "turn_damping": TunedSetting(20.5, 29.3, 16.0),
        "upright": TunedSetting(0.629, 0.823, 0.35),
        "look_ahead": TunedSetting(0.0218, 1.36, 0.6),
        "unmeasured_share": TunedSetting(1.0, 0.8, 0.1),
        "damping_trust": TunedSetting(0.818, 1.73, 0.7),
        "damping_share": TunedSetting(1.36, 1.26, 0.3),
        "armature_share": TunedSetting(1.26, 1.28, 0.35),
        "inertia_share": TunedSetting(0.727, 0.517, 0.45),
    },
    FollowerSettings: {
        "speed": TunedSetting(0.48, 1.2, 0.3),
        "side_share": TunedSetting(0.992, 0.64, 0.25),
        "turn_rate": TunedSetting(3.2, 5.5, 0.3),
        "acceleration": TunedSetting(0.85, 2.6, 0.4),
        "lead": TunedSetting(0.000164, 0.0317, 0.04),
        "position_gain": TunedSetting(6.88, 10.5, 4.0),
        "heading_gain": TunedSetting(8.37, 9.89, 6.0),
        "bias_rate": TunedSetting(1.37, 0.636, 1.5),
    },
    LearnerSettings: {
        "sensitivity": TunedSetting(0.3, 0.3, 0.3),
        "tracking_gain": TunedSetting(0.08, 0.08, 0.06),
        "max_correction": TunedSetting(0.00511, 0.0245, 0.015),
        "twist_rate": TunedSetting(0.015, 0.015, 0.02),
    },
}
