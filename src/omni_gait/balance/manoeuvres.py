"""The steady motions that a gait can make, and a first guess at the balance that they need."""

import numpy as np
from numpy.typing import ArrayLike

from dog_model.arrays import Array
from dog_model.state import BodyVelocity
from omni_gait.kit import Kit
from omni_gait.paper.gait import PaperGaitSettings
from omni_gait.policies.features import FEATURES
from omni_gait.policies.policy import Policy
from omni_gait.trot.settings import TrotSettings
from omni_gait.trot.speed_limits import SpeedLimits

LEAD = 1 / 6
"""The offset as a share of the way that the body goes in a swing. A pendulum needs just this."""

_PLASTIC = 1.2207440846
"""The root of x⁴ = x + 1. Multiples of its inverse powers fill a cube evenly, at any count."""


def spread_manoeuvres(kit: Kit, count: int) -> list[BodyVelocity]:
    """`count` manoeuvres, spread evenly over all that the gait can do."""
    turn, around, outward = ((0.5 + np.outer(np.arange(count), _PLASTIC ** -np.arange(1, 4))) % 1).T
    turn, around, settings = 2 * turn - 1, 2 * np.pi * around, kit.settings[0]
    if isinstance(settings, TrotSettings):
        level = np.sqrt(1 - turn**2)
        ball = np.column_stack([level * np.cos(around), level * np.sin(around), turn])
        # Most lie far out, where paths are walked; the last few percent are left to feedback.
        rows = 0.93 * (outward**0.3)[:, None] * ball * SpeedLimits.of(kit.robot, settings)
    else:
        assert isinstance(settings, PaperGaitSettings)
        rows = np.column_stack([np.cos(around), np.sin(around), turn * settings.max_skew])
    return [BodyVelocity(*row) for row in rows.tolist()]


def feature_matrix(gait: str, manoeuvres: ArrayLike) -> Array:
    """One row of features for each manoeuvre."""
    rows = [FEATURES[gait](BodyVelocity(*row)) for row in np.asarray(manoeuvres).tolist()]
    return np.reshape(rows, (len(rows), len(FEATURES[gait](BodyVelocity()))))


def proportional_policy(kit: Kit, lead: float = LEAD) -> Policy:
    """An offset in proportion to the velocity, which needs no learning."""
    settings = kit.settings[0]
    if isinstance(settings, TrotSettings):
        way = np.full(2, (1 - settings.duty) * settings.period)
    else:
        assert isinstance(settings, PaperGaitSettings)
        way = np.array([settings.box_x, settings.box_y])
    manoeuvres = spread_manoeuvres(kit, 200)
    offsets = lead * way * np.array(manoeuvres)[:, :2]
    fit = np.linalg.lstsq(feature_matrix(kit.name, manoeuvres), offsets, rcond=None)[0]
    return Policy(kit.name, fit.T.round(9))
