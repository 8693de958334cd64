"""The default trot's settings. The defaults are LittleDog's; `derived` gives any other robot's."""

from typing import ClassVar

from dog_model.settings import Settings, scaled_setting, setting


class TrotSettings(Settings):
    section: ClassVar[str] = "trot_gait"

    # The limits of a command.
    max_speed: float = scaled_setting(0.58, "m/s", "Top speed straight ahead.", 0.01, 6.0)
    max_side_speed: float = scaled_setting(0.5, "m/s", "Top speed sideways.", 0.01, 4.0)
    max_turn_rate: float = scaled_setting(3.8, "rad/s", "Top turn rate.", 0.05, 6.0)
    manual_share: float = setting(
        0.85, "", "The share of those limits for cmd_vel, which may be abrupt.", 0.1, 1.0
    )
    servo_use: float = setting(
        0.65, "", "Top speed over the hips' speed times their height.", 0.05, 1.0
    )
    max_acceleration: float = setting(1.79, "m/s²", "Limit on changes of velocity.", 0.05, 5.0)
    acceleration_fade: float = setting(
        0.343, "", "The share of that which is lost at fast_speed.", 0.0, 1.5
    )
    max_turn_acceleration: float = scaled_setting(
        16.0, "rad/s²", "Limit on changes of turn rate.", 0.1, 60.0
    )
    course_hold: float = scaled_setting(
        0.742, "1/s", "Feedback that keeps cmd_vel on its line.", 0.0, 10.0
    )
    heading_hold: float = scaled_setting(
        4.0, "1/s", "Feedback that keeps cmd_vel's heading.", 0.0, 15.0
    )

    # The schedule.
    period: float = scaled_setting(0.201, "s", "One cycle of all four feet, on the spot.", 0.1, 1.5)
    duty: float = setting(0.526, "", "The share of a cycle that a foot is down.", 0.35, 0.8)
    lift: float = scaled_setting(0.0216, "m", "How high a foot swings.", 0.002, 0.3)
    fast_speed: float = scaled_setting(
        0.6, "m/s", "From this speed on, the next three hold.", 0.01, 6.0
    )
    fast_period: float = scaled_setting(0.188, "s", "The period at speed.", 0.1, 1.5)
    fast_duty: float = setting(0.513, "", "The duty at speed. Below 0.5, it flies.", 0.35, 0.8)
    fast_lift: float = scaled_setting(0.0125, "m", "The lift at speed.", 0.002, 0.3)
    load_ramp: float = setting(
        0.186, "", "The share of a stance spent taking up the load.", 0.02, 0.5
    )
    load_overlap: float = setting(
        0.234, "", "The share of that ramp which precedes the landing.", 0.0, 1.0
    )

    # The footholds.
    rise: float = scaled_setting(-0.0359, "m", "Body height over the standing one.", -0.3, 0.1)
    spread: float = scaled_setting(0.03, "m", "Outward shift of each foot.", -0.1, 0.3)
    stretch: float = scaled_setting(
        -0.00549, "m", "Shift of front and back feet away from each other.", -0.2, 0.2
    )
    offset_lead: float = scaled_setting(
        0.0389, "s", "The centre offset over the forward speed, before learning.", -0.1, 0.2
    )
    side_offset_lead: float = scaled_setting(0.0179, "s", "The same, sideways.", -0.1, 0.2)
    lean: float = setting(0.000569, "", "1 leans into acceleration as a pendulum would.", 0.0, 2.0)
    step_gain: float = scaled_setting(
        0.081, "s", "Steps further for an excess of forward speed.", 0.0, 0.5
    )
    side_step_gain: float = scaled_setting(0.0216, "s", "The same, sideways.", 0.0, 0.5)
    tilt_step_gain: float = setting(-0.376, "", "Steps toward where the body leans.", -1.5, 2.0)
    gyro_step_gain: float = scaled_setting(
        -0.00146, "s", "Steps toward where the body is tipping.", -0.2, 0.3
    )
    give: float = setting(
        0.176, "", "0 moves standing feet at the commanded speed, 1 at the measured.", 0.0, 1.0
    )

    # The swing and the landing.
    ramp: float = setting(0.278, "", "The share of a swing spent gaining speed.", 0.05, 0.5)
    softness: float = setting(0.482, "", "1 lands a foot at no speed, 0 at full speed.", 0.0, 1.0)
    landing_depth: float = scaled_setting(
        -0.00663, "m", "How far below the ground a swing aims.", -0.05, 0.05
    )
    clearance_gain: float = setting(
        0.137, "", "Lifts the foot on the body's low side more.", 0.0, 4.0
    )
    contact_band: float = scaled_setting(
        0.00197, "m", "Ground this near its expected height counts as there.", 0.0, 0.1
    )
    contact_yield: float = setting(
        0.283, "", "The share of a larger miss that a landed leg takes up.", 0.0, 1.0
    )
    righting: float = setting(
        0.049, "", "The share of a tilt that such a leg pushes back.", 0.0, 1.0
    )
    probe_speed: float = scaled_setting(
        0.0245, "m/s", "At which a late foot reaches down.", 0.0, 2.0
    )

    # The ground.
    level_slope: float = setting(0.2, "rad", "The body stays level up to this slope.", 0.0, 0.5)
    slope_gain: float = setting(
        0.518, "", "The share of an error of slope that one stance undoes.", 0.0, 1.0
    )
    sag_gain: float = setting(
        0.075, "", "The share of the legs' sag that one stance undoes.", 0.0, 0.5
    )
    levelling_rate: float = scaled_setting(
        2.72, "1/s", "At which standing legs level the body.", 0.0, 30.0
    )
    trim_rate: float = scaled_setting(
        0.219, "1/s", "At which a lasting tilt is trimmed away.", 0.0, 6.0
    )
    height_rate: float = scaled_setting(
        15.7, "1/s", "At which the body regains its height after a bump.", 0.0, 50.0
    )
    stumble_tilt: float = setting(0.0969, "rad", "A lurch past this means rough ground.", 0.01, 1.0)
    stumble_height: float = scaled_setting(
        0.00918, "m", "So does a landing this far off its usual height.", 0.001, 0.2
    )
    stumble_shortfall: float = setting(
        0.135, "", "So does losing this share of the speed.", 0.05, 1.0
    )
    rough_lift: float = scaled_setting(0.0429, "m", "The lift on rough ground.", 0.002, 0.4)
    rough_rise: float = scaled_setting(0.0, "m", "How much higher the body goes there.", 0.0, 0.2)
    rough_slowing: float = setting(
        0.47, "", "The share by which the period grows there.", -0.2, 1.0
    )
    rough_rising: float = setting(
        0.0, "", "The share of a swing in which a foot only rises there.", 0.0, 0.4
    )
    rough_reach: float = scaled_setting(
        0.00311, "s", "It steps this much of its travel further there.", 0.0, 0.3
    )
    rough_braking: float = setting(
        0.392, "", "The share by which the speed limits shrink there.", 0.0, 0.8
    )

    # The ground forces. Gains are accelerations for a unit error.
    weight_share: float = setting(0.957, "", "Of the weight, that the feet push with.", 0.5, 1.5)
    height_damping: float = scaled_setting(2.87, "1/s", "Against vertical speed.", 0.0, 50.0)
    speed_damping: float = scaled_setting(4.71, "1/s", "Against an error of velocity.", 0.0, 30.0)
    tilt_stiffness: float = scaled_setting(180.0, "1/s²", "Against roll and pitch.", 0.0, 2000.0)
    roll_damping: float = scaled_setting(0.037, "1/s", "Against the roll rate.", 0.0, 80.0)
    pitch_damping: float = scaled_setting(6.77, "1/s", "Against the pitch rate.", 0.0, 80.0)
    turn_damping: float = scaled_setting(18.4, "1/s", "Against an error of turn rate.", 0.0, 80.0)
    upright: float = setting(
        0.256, "", "1 pushes the body sideways rather than let it tip.", 0.0, 1.3
    )

    # The servo stage.
    look_ahead: float = setting(
        0.0, "", "The share of the latency by which tilt is predicted.", 0.0, 1.5
    )
    damping_trust: float = setting(
        0.8, "", "1 expects damping that is under way to act in full.", 0.0, 2.5
    )
    unmeasured_share: float = setting(
        1.0, "", "Of damping and cmd_vel's limits, until `adapt` has run.", 0.0, 1.0
    )
    damping_share: float = setting(
        1.08, "", "Of the servos' damping, that is made up for.", 0.0, 1.6
    )
    armature_share: float = setting(1.16, "", "The same for their armature.", 0.0, 1.5)
    inertia_share: float = setting(0.755, "", "The same for the legs' inertia.", 0.0, 1.5)
