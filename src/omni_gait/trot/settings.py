"""The default trot's settings."""

from typing import ClassVar

from dog_model.settings import Settings, setting


class TrotSettings(Settings):
    section: ClassVar[str] = "trot_gait"

    period: float = setting(0.22, "s", "One cycle of all four feet.", 0.15, 1.5, scaled=True)
    duty: float = setting(0.515, "", "The share of a cycle that a foot is down.", 0.5, 0.8)
    lift: float = setting(0.0234, "m", "How high a foot swings.", 0.002, 0.3, scaled=True)
    softness: float = setting(0.0034, "", "1 lands a foot at no speed, 0 at full speed.", 0.0, 1.0)
    ramp: float = setting(0.264, "", "The share of a swing spent gaining speed.", 0.05, 0.5)
    rise: float = setting(
        -0.0242, "m", "Body height over the standing one.", -0.3, 0.1, scaled=True
    )
    spread: float = setting(0.0399, "m", "Outward shift of each foot.", -0.1, 0.3, scaled=True)
    max_speed: float = setting(0.577, "m/s", "Top speed forward and back.", 0.01, 4.0, scaled=True)
    max_side_speed: float = setting(0.423, "m/s", "Top speed sideways.", 0.01, 4.0, scaled=True)
    max_turn_rate: float = setting(2.43, "rad/s", "Top turn rate.", 0.05, 6.0, scaled=True)
    max_acceleration: float = setting(1.58, "m/s²", "Limit on changes of velocity.", 0.05, 5.0)
    max_turn_acceleration: float = setting(
        8.0, "rad/s²", "Limit on changes of turn rate.", 0.1, 30.0, scaled=True
    )
    stumble_tilt: float = setting(0.0815, "rad", "IMU feedback: slows after a lurch.", 0.01, 1.0)
    clearance_gain: float = setting(
        0.573, "", "IMU feedback: lifts the low side's foot more.", 0.0, 4.0
    )
    heading_hold: float = setting(
        4.0, "1/s", "Feedback that keeps cmd_vel from veering.", 0.0, 15.0, scaled=True
    )
    gyro_step_gain: float = setting(
        0.0056, "s", "IMU feedback: steps toward where the body is tipping.", 0.0, 0.3, scaled=True
    )
    gyro_damping: float = setting(
        0.0001, "s", "IMU feedback: extends the legs on the falling side.", 0.0, 0.1, scaled=True
    )
