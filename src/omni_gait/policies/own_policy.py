"""Lets any object with an `offset` stand where a fitted `Policy` does."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np

from dog_model.errors import InputError
from dog_model.robot import Robot
from dog_model.state import BodyVelocity
from omni_gait.policies.policy import Offset, Policy


class BalancePolicy(Protocol):
    def offset(self, manoeuvre: BodyVelocity, /) -> Offset:
        """How far to carry the body ahead and to the left of its feet at this velocity, m."""


def as_policy(policy: BalancePolicy | None) -> Policy | None:
    """One of the user's own knows nothing of the legs or the servos."""
    if policy is None or isinstance(policy, Policy):
        return policy
    if not callable(getattr(policy, "offset", None)):
        raise InputError(f"a policy needs a method offset(velocity), which {policy!r} lacks")
    return _OwnPolicy("", np.empty((2, 0)), own=policy)


@dataclass(frozen=True, eq=False)
class _OwnPolicy(Policy):
    own: BalancePolicy = field(kw_only=True)

    def __post_init__(self) -> None:
        """It has no coefficients to check."""

    def offset(self, manoeuvre: BodyVelocity) -> Offset:
        x, y = self.own.offset(manoeuvre)
        if not math.isfinite(x + y):
            raise InputError(f"your policy's offset at {manoeuvre} is not finite: {x}, {y}")
        return float(x), float(y)

    def save(self, file: Path, robot: Robot) -> None:
        raise InputError("a file holds only coefficients; save kit.nearest_policy(yours)")
