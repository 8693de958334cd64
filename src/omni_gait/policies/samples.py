"""Centre offsets that were measured on one robot."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.robot import Robot
from dog_model.state import BodyVelocity
from omni_gait.policies.gait_files import GaitFile
from omni_gait.policies.policy import Offset

_FILE = GaitFile("samples", 1, ("manoeuvres", "offsets"))


@dataclass(frozen=True, eq=False)
class Samples:
    gait: str
    manoeuvres: Array = field(default_factory=lambda: np.zeros((0, 3)))
    """(n, 3), each a `BodyVelocity`."""
    offsets: Array = field(default_factory=lambda: np.zeros((0, 2)))
    """(n, 2), m."""

    def __post_init__(self) -> None:
        if (self.manoeuvres.shape, self.offsets.shape) != ((len(self), 3), (len(self), 2)):
            raise InputError("each sample is a velocity of three numbers and an offset of two")
        if not (np.isfinite(self.manoeuvres).all() and np.isfinite(self.offsets).all()):
            raise InputError("a sample is not finite")

    def __len__(self) -> int:
        return len(self.offsets)

    def plus(self, manoeuvre: BodyVelocity, offset: Offset) -> "Samples":
        return Samples(
            self.gait, np.vstack([self.manoeuvres, manoeuvre]), np.vstack([self.offsets, offset])
        )

    def save(self, file: Path, robot: Robot) -> None:
        _FILE.save(file, robot, self)

    @classmethod
    def load(cls, file: Path, robot: Robot, gait: str) -> "Samples":
        return _FILE.load(file, robot, gait, cls)
