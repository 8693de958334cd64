"""The one folder within which a robot's services read and write files."""

import re
from contextlib import suppress
from pathlib import Path

from dog_model.errors import InputError
from dog_model.io.ros_home import robot_folder
from omni_gait.kit import Kit
from omni_gait.policies.plausibility import check_policy
from omni_gait.policies.policy import Policy

_NAME = re.compile(r"\w[\w.-]{0,99}", re.ASCII)


class PolicyStore:
    def __init__(self, kit: Kit, folder: str, namespace: str) -> None:
        """An empty `folder` means the namespace's own, under ROS's home."""
        self.folder, self._kit = robot_folder(folder, namespace), kit

    def file(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise InputError(
                f"{name[:100]!r} is not a plain file name: use letters, digits, '-', '_' and '.';"
                f" files are kept in {self.folder}"
            )
        return self.folder / f"{name.removesuffix('.npz')}.npz"

    def fits(self, owner: str) -> tuple[Path, Path]:
        """The last fit of a physical robot or a simulated world, and the one before it."""
        robot = self._kit.robot
        name = f"{owner}-{self._kit.name}-{robot.fingerprint}"
        name += "" if robot.actuator.ideal else f"-{robot.actuator.name}"
        return self.file(name), self.file(f"{name}.previous")

    def keep_fit(self, policy: Policy, owner: str) -> Path:
        """The last fit becomes the one before it, if it is sound."""
        (last, previous), robot = self.fits(owner), self._kit.robot
        old = None
        with suppress(InputError):
            check_policy(self._kit, loaded := Policy.load(last, robot, self._kit.name))
            old = loaded
        if old:
            old.save(previous, robot)
        policy.save(last, robot)
        return last
