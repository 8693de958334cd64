"""The settings of the footstep planners and of the crawl."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from dog_model.allowance import Allowance, lowered
from dog_model.robot import Robot
from dog_model.settings import Settings, scaled_setting, setting
from gait_library.walking.tuned import tuned_values


class _Tuned(Settings):
    """The defaults are LittleDog's; `of` gives any other robot's."""

    @classmethod
    def of(cls, robot: Robot, values: Mapping[str, Any] | None = None) -> Self:
        """For its size and its servos, with `values` laid over them."""
        defaults = {
            name: float(f"{cls.scaled(name, at_1, robot.size):.3g}")
            for name, at_1 in tuned_values(robot).items()
            if name in cls.model_fields
        }
        return cls.sized(robot.size, defaults | dict(values or {}))


class PlannerSettings(_Tuned):
    section: ClassVar[str] = "footstep_server"

    stride: float = setting(0.131, "m", "A foot's step on easy ground.", 0.02, 1.5, scaled=True)
    spread: float = setting(0.0153, "m", "Outward shift of each foot.", 0.0, 0.3, scaled=True)
    stretch: float = scaled_setting(
        0.0183, "m", "Forward shift of the front feet, and backward of the hind.", 0.0, 0.3
    )
    crouch: float = scaled_setting(0.0, "m", "How much lower the body walks.", 0.0, 0.2)
    margin: float = setting(
        0.028, "m", "The support margin that the body aims for.", 0.005, 0.3, scaled=True
    )
    min_margin: float = setting(
        0.014, "m", "The least support margin of a valid plan.", 0.001, 0.3, scaled=True
    )
    max_slope: float = setting(0.6, "", "The steepest foothold, as rise over run.", 0.1, 1.5)
    trot_foothold_cost: float = setting(
        1.06, "", "Footholds up to this cost may be trotted on; level ground costs 0.", 0.0, 50.0
    )
    trot_unevenness: float = scaled_setting(
        0.0572, "m", "And only those whose heights differ by no more than this.", 0.0, 1.0
    )
    beam_width: int = setting(48, "", "Stances that the search keeps per stretch of route.", 1, 500)
    confidence: float = setting(
        0.12, "", "The library asks the search when its best step is less likely than this.", 0, 1
    )


class CrawlSettings(_Tuned):
    section: ClassVar[str] = "crawl_gait"

    # The swings, and the time between them.
    pace: float = setting(0.93, "", "The share of the servos' top speed that swings use.", 0.1, 1.0)
    swing_speed: float = scaled_setting(2.1, "m/s", "A swinging foot's top speed.", 0.05, 6.0)
    swing_acceleration: float = setting(58.0, "m/s²", "A swinging foot's, roughly.", 1.0, 300.0)
    landing_speed: float = scaled_setting(
        0.381, "m/s", "A foot's speed as it nears the ground.", 0.02, 2.0
    )
    lift: float = setting(
        0.0175,
        "m",
        "A swing's height over the ground.",
        0.008,
        0.3,
        scaled=True,
        safe=(0.008, 0.045),
    )
    easing: float = scaled_setting(
        0.01, "s", "A swing gains and loses its speed over this.", 0.0, 0.3
    )
    shift_speed: float = scaled_setting(
        1.64, "m/s", "How fast the weight moves between feet.", 0.02, 8.0
    )
    settle_time: float = scaled_setting(
        0.0447, "s", "The least time on four feet between swings.", 0.01, 1.0
    )
    handover: float = scaled_setting(
        0.03, "s", "A foot takes up its load, or sheds it, in this.", 0.005, 0.3
    )
    preload: float = setting(0.55, "", "The share of its load that a foot lands with.", 0.0, 1.0)
    crawl_slowing: float = setting(1.11, "", "A step of one foot takes this much longer.", 1.0, 3.0)

    # The choice of gait.
    cruise: bool = setting(True, "", "Without ROS, long stretches of open floor are trotted blind.")
    trot: bool = setting(True, "", "Swings diagonal feet together where the next two allow it.")
    overlap: float = scaled_setting(
        0.0389,
        "s",
        "Elsewhere, diagonal swings overlap by this; 0 leaves a pause between.",
        0.0,
        0.5,
    )
    amble_lead: float = setting(
        0.263, "", "The share of its margin by which the body leans onto that one meanwhile.", 0, 1
    )
    trot_swing_time: float = scaled_setting(
        0.222, "s", "It trots where no swing takes longer.", 0.0, 1.5
    )
    trot_lead: float = scaled_setting(
        0.0262, "s", "The trotting body leads its feet by this much travel.", 0.0, 0.07
    )
    trot_roll: float = setting(
        0.7,
        "",
        "The share of the body's way that the pressure follows, between two feet.",
        0.0,
        1.5,
    )

    # The stance forces. Gains are accelerations for a unit error.
    give: float = setting(
        0.249, "", "The share of the body's level error that standing legs follow.", 0.0, 0.6
    )
    position_stiffness: float = scaled_setting(
        0.0, "1/s²", "Against a level error of position.", 0.0, 500.0
    )
    tilt_stiffness: float = scaled_setting(
        0.0, "1/s²", "Against an error of roll or pitch.", 0.0, 2000.0
    )
    speed_damping: float = scaled_setting(
        11.0, "1/s", "Against a level error of velocity.", 0.0, 40.0
    )
    height_damping: float = scaled_setting(8.0, "1/s", "Against a vertical one.", 0.0, 40.0)
    roll_damping: float = scaled_setting(25.0, "1/s", "Against an error of roll rate.", 0.0, 80.0)
    pitch_damping: float = scaled_setting(12.0, "1/s", "The same, for pitch.", 0.0, 80.0)
    yaw_damping: float = scaled_setting(12.0, "1/s", "The same, for yaw.", 0.0, 80.0)
    upright: float = setting(
        0.65, "", "1 pushes the body sideways rather than let it tip.", 0.0, 1.3
    )
    damping_share: float = setting(
        1.0, "", "Of the servos' damping, that is made up for.", 0.0, 1.6
    )
    inertia_share: float = setting(1.0, "", "The same for the rotors' and legs' inertia.", 0.0, 1.5)

    # The corrections of the feet's places.
    position_gain: float = setting(
        5.82,
        "1/s",
        "Feedback from the body's level position.",
        0.0,
        15.0,
        scaled=True,
        safe=(1.0, 9.0),
    )
    attitude_gain: float = scaled_setting(11.0, "1/s", "From its height and attitude.", 0.0, 30.0)
    righting: float = setting(
        0.352, "", "The share of the body's tilt and sag that a landing leg pushes back.", 0.0, 1.0
    )
    centering_rate: float = scaled_setting(
        1.26, "1/s", "At which it learns to balance on two feet, from its lean.", 0.0, 4.0
    )
    steadiness: float = scaled_setting(
        0.0118, "m", "Feet wait until the capture point is this near its path.", 0.002, 0.5
    )
    duck: float = scaled_setting(0.03, "m", "How far a body that tips is lowered.", 0.0, 0.15)
    probe_speed: float = scaled_setting(
        0.0978, "m/s", "At which a late foot reaches down.", 0.02, 0.4
    )
    seek_speed: float = scaled_setting(
        0.0385, "m/s", "The same for a standing foot that has lost the ground.", 0.0, 0.2
    )
    stumble_distance: float = scaled_setting(
        0.012, "m", "A foot that touches while it trails this far rises to get clear.", 0.002, 0.5
    )
    stray_distance: float = setting(
        0.03,
        "m",
        "A foot or the body this far off calls for a new plan.",
        0.005,
        0.5,
        scaled=True,
        safe=(0.01, 0.1),
    )
    max_replans: int = setting(20, "", "New plans for one goal before giving up.", 0, 1000)

    def allowed(self, allowance: Allowance) -> "CrawlSettings":
        """A robot that is held back only crawls, since lost commands may freeze it on two feet."""
        speeds = ("pace", "swing_speed", "shift_speed")
        slower = lowered(self, dict.fromkeys(speeds, allowance.speed_share))
        return slower if allowance.speed_share >= 1 else slower.changed(trot=False, overlap=0.0)
