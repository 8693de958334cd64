"""The settings that all of a robot's nodes must agree on."""

from typing import ClassVar

from dog_model.kinds import GaitName
from dog_model.settings import Settings, setting


class SharedSettings(Settings):
    section: ClassVar[str] = "/**"

    robot: str = setting("", "", "A URDF or xacro file; empty for LittleDog.")
    gait: GaitName = setting("default", "", "The trot: default or paper.")
    basis: str = setting("", "", "A basis file from train or setup; empty for the shipped one.")
    frame_prefix: str = setting("", "", "Goes before every frame but map, to tell robots apart.")
