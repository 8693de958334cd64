"""A balance policy: the centre offset for every manoeuvre."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dog_model.arrays import Array
from dog_model.errors import InputError
from dog_model.robot import Robot
from dog_model.state import BodyVelocity
from omni_gait.policies.features import FEATURES
from omni_gait.policies.gait_files import GaitFile

Offset = tuple[float, float]
"""How far the body is ahead and to the left of its feet, m."""

_FILE = GaitFile("policy", 1, ("coefficients", "uncertainty"), ("twist",))


@dataclass(frozen=True, eq=False)
class Policy:
    gait: str
    """The name of the gait that it fits, which selects the features."""
    coefficients: Array
    """(2, features): for x, then for y."""
    uncertainty: float = 0.0
    """The fit's standard deviation over the gait's manoeuvres, m; 0 if unknown."""
    twist: float = 0.0
    """How much the first pair's legs are lengthened, and the other's shortened, m."""

    def __post_init__(self) -> None:
        if self.gait not in FEATURES:
            raise InputError(f"no gait is named {self.gait!r}; choose {' or '.join(FEATURES)}")
        shape = (2, len(FEATURES[self.gait](BodyVelocity())))
        if (
            self.coefficients.shape != shape
            or not np.isfinite(self.coefficients + self.twist).all()
        ):
            raise InputError(f"a policy for this gait has {shape[0]} x {shape[1]} finite numbers")

    def offset(self, manoeuvre: BodyVelocity) -> Offset:
        x, y = self.coefficients.dot(FEATURES[self.gait](manoeuvre)).tolist()
        return x, y

    def save(self, file: Path, robot: Robot) -> None:
        _FILE.save(file, robot, self)

    @classmethod
    def load(cls, file: Path, robot: Robot, gait: str) -> "Policy":
        return _FILE.load(file, robot, gait, cls)
