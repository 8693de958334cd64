"""A balance policy: the centre offset for every manoeuvre."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from dog_model.errors import InputError, naming
from dog_model.geometry.arrays import Array
from dog_model.robot import Robot
from dog_model.servos.actuator import ServoFit
from dog_model.state import BodyVelocity
from omni_gait.policies.gait_files import GaitFile
from omni_gait.policies.response import LONGEST_LAG, Response
from omni_gait.registry import kit_type

Offset = tuple[float, float]
"""How far the body is ahead and to the left of its feet, m."""

_FILE = GaitFile("policy", 2, ("coefficients", "uncertainty"), ("warp", "servo", "slip", "lag"))


@dataclass(frozen=True, eq=False)
class Policy:
    gait: str
    """The name of the gait that it fits, which selects the features."""
    coefficients: Array
    """(2, features): for x, then for y."""
    uncertainty: float = 0.0
    """The fit's standard deviation over the gait's manoeuvres, m; 0 if unknown."""
    warp: float = 0.0
    """How much the first pair's legs are lengthened, and the other's shortened, m."""
    servo: ServoFit | None = None
    """What `adapt` has found of the servos."""
    slip: Array | None = None
    lag: float = 0.0
    """Its `Response`, if `adapt` has found one."""

    def __post_init__(self) -> None:
        shape = (2, len(kit_type(self.gait).features(BodyVelocity())))
        if self.coefficients.shape != shape or not np.isfinite(self.coefficients + self.warp).all():
            raise InputError(f"a policy for this gait has {shape[0]} x {shape[1]} finite numbers")
        if self.slip is not None and (
            np.shape(self.slip) != (3, shape[1]) or not np.isfinite(self.slip).all()
        ):
            raise InputError(f"a slip for this gait has 3 x {shape[1]} finite numbers")
        if not 0.0 <= self.lag <= LONGEST_LAG:
            raise InputError(f"a policy's lag is from 0 to {LONGEST_LAG} s, not {self.lag:g}")

    @property
    def response(self) -> Response | None:
        return None if self.slip is None else Response(self.slip, self.lag)

    def with_findings(
        self, warp: float, servo: ServoFit | None, response: Response | None
    ) -> "Policy":
        """With what `adapt` finds beside the offsets."""
        slip, lag = response or (None, 0.0)
        return replace(self, warp=warp, servo=servo, slip=slip, lag=lag)

    def offset(self, manoeuvre: BodyVelocity) -> Offset:
        x, y = self.coefficients.dot(kit_type(self.gait).features(manoeuvre)).tolist()
        return x, y

    def save(self, file: Path, robot: Robot) -> None:
        _FILE.save(file, robot, self)

    @classmethod
    def load(cls, file: Path, robot: Robot, gait: str) -> "Policy":
        def build(gait: str, servo: Array | None = None, **fields: Any) -> "Policy":
            return cls(gait, **fields, servo=None if servo is None else ServoFit(*servo.tolist()))

        policy = _FILE.load(file, robot, gait, build)
        with naming(file):
            robot.fitted(policy.servo)
        return policy
