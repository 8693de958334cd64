"""The settings of the footstep planners and of the crawl."""

from typing import ClassVar

from dog_model.allowance import Allowance, lowered
from dog_model.settings import Settings, setting


class PlannerSettings(Settings):
    section: ClassVar[str] = "footstep_server"

    stride: float = setting(0.15, "m", "A foot's step on easy ground.", 0.02, 1.5, scaled=True)
    spread: float = setting(0.018, "m", "Outward shift of each foot.", 0.0, 0.3, scaled=True)
    margin: float = setting(
        0.026, "m", "The support margin that the body aims for.", 0.005, 0.3, scaled=True
    )
    min_margin: float = setting(
        0.014, "m", "The least support margin of a valid plan.", 0.001, 0.3, scaled=True
    )
    max_slope: float = setting(0.6, "", "The steepest foothold, as rise over run.", 0.1, 1.5)
    beam_width: int = setting(48, "", "Stances that the search keeps per stretch of route.", 1, 500)
    confidence: float = setting(
        0.12, "", "The library asks the search when its best step is less likely than this.", 0, 1
    )


class CrawlSettings(Settings):
    section: ClassVar[str] = "crawl_gait"

    pace: float = setting(0.9, "", "The share of the servos' top speed that swings use.", 0.1, 1.0)
    swing_speed: float = setting(1.3, "m/s", "A swinging foot's top speed.", 0.05, 6.0, scaled=True)
    landing_speed: float = setting(
        0.3, "m/s", "A foot's speed as it nears the ground.", 0.02, 2.0, scaled=True
    )
    lift: float = setting(
        0.022, "m", "A swing's height over the ground.", 0.012, 0.3, scaled=True, safe=(0.012, 0.06)
    )
    shift_speed: float = setting(
        0.9, "m/s", "How fast the weight moves between support triangles.", 0.02, 5.0, scaled=True
    )
    position_gain: float = setting(
        3.0, "1/s", "Feedback from the body's position.", 0.0, 15.0, scaled=True, safe=(1.0, 8.0)
    )
    attitude_gain: float = setting(
        3.0, "1/s", "Feedback from the body's roll, pitch and yaw.", 0.0, 15.0, scaled=True
    )
    stray_distance: float = setting(
        0.03,
        "m",
        "A foot this far off calls for a new plan.",
        0.005,
        0.5,
        scaled=True,
        safe=(0.01, 0.1),
    )
    max_replans: int = setting(20, "", "New plans for one goal before giving up.", 0, 1000)

    def allowed(self, allowance: Allowance) -> "CrawlSettings":
        speeds = ("pace", "swing_speed", "shift_speed")
        return lowered(self, dict.fromkeys(speeds, allowance.speed_share))
