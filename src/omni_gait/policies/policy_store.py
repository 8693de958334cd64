"""The one folder within which a robot's services read and write files."""

import re
from pathlib import Path

from dog_model.errors import InputError
from dog_model.io.ros_home import robot_folder
from omni_gait.kit import Kit

_NAME = re.compile(r"\w[\w.-]{0,99}", re.ASCII)


class PolicyStore:
    def __init__(self, kit: Kit, folder: str, namespace: str, memory: str) -> None:
        """An empty `folder` means the namespace's own, under ROS's home."""
        self.folder = robot_folder(folder, namespace)
        self.last_fit = self.file(f"{memory}-{kit.name}-{kit.robot.fingerprint}")
        """Another robot, gait or memory has another file, so none overwrites this one's."""

    def file(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise InputError(
                f"{name[:100]!r} is not a plain file name: use letters, digits, '-', '_' and '.';"
                f" files are kept in {self.folder}"
            )
        return self.folder / f"{name.removesuffix('.npz')}.npz"
