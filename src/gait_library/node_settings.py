"""The settings that only the nodes have."""

from pathlib import Path
from typing import ClassVar

from dog_model.allowance import lowered
from dog_model.robot import Robot
from dog_model.servos.gearing import gearing
from dog_model.settings import Settings, setting

_GEARED_LOSS = 1 / 3


class LibrarySettings(Settings):
    section: ClassVar[str] = "footstep_server.library"

    file: str = setting("", "", "A file from omnidog library build; empty for the shipped one.")
    folder: str = setting("", "", "Where new steps are kept. Empty: $ROS_HOME/omnidog/NAMESPACE.")
    learn: bool = setting(True, "", "Every plan that needed the search is added to the library.")

    @property
    def path(self) -> Path | None:
        return Path(self.file).expanduser() if self.file else None


class GuardSettings(Settings):
    section: ClassVar[str] = "crawl_gait.trot_guard"

    enabled: bool = setting(True, "", "Keeps the trot off rough and unknown ground.")
    max_slope: float = setting(
        0.265, "rad", "The steepest ground that it trots on.", 0.01, 1.0, safe=(0.01, 0.35)
    )
    max_step: float = setting(
        0.027, "m", "The highest step.", 0.001, 0.5, scaled=True, safe=(0.001, 0.036)
    )
    max_rise: float = setting(
        0.053,
        "m",
        "The most that bumps vary under the robot, about their plane.",
        0.001,
        0.5,
        scaled=True,
        safe=(0.001, 0.06),
    )

    @classmethod
    def of(cls, robot: Robot) -> "GuardSettings":
        """What the blind trot is shown to pass: less on geared servos."""
        share = 1 - _GEARED_LOSS * gearing(robot)
        return lowered(
            cls.sized(robot.size), dict.fromkeys(("max_slope", "max_step", "max_rise"), share)
        )
