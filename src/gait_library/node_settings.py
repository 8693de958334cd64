"""The settings that only the nodes have."""

from typing import ClassVar

from dog_model.settings import Settings, setting


class LibrarySettings(Settings):
    section: ClassVar[str] = "footstep_server.library"

    file: str = setting("", "", "A file from omnidog library build; empty for the shipped one.")
    folder: str = setting("", "", "Where new steps are kept. Empty: $ROS_HOME/omnidog/NAMESPACE.")
    learn: bool = setting(True, "", "Every plan that needed the search is added to the library.")


class GuardSettings(Settings):
    section: ClassVar[str] = "crawl_gait.trot_guard"

    enabled: bool = setting(True, "", "Keeps the trot off rough and unknown ground.")
    max_rise: float = setting(
        0.015,
        "m",
        "The most that level ground varies under the robot.",
        0.001,
        0.5,
        scaled=True,
        safe=(0.001, 0.02),
    )
