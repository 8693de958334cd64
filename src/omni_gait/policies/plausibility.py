"""Refuses samples and policies that no balanced robot could have given."""

import numpy as np

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from omni_gait.gait import MAX_WARP
from omni_gait.kit import Kit
from omni_gait.policies.features import feature_matrix
from omni_gait.policies.policy import Policy
from omni_gait.policies.samples import Samples

_MOST_OFFSET = 0.28
"""In leg lengths. Sound fits stay below 0.24, and a steady 0.3 can topple the robot."""
_MOST_MANOEUVRE = 4.0
"""As a multiple of the gait's fastest, which may have been lowered since."""
_MOST_WARP = 2 * MAX_WARP
"""In leg lengths: a policy's and the learner's together."""
_MANOEUVRES = 100


def check_samples(kit: Kit, samples: Samples) -> None:
    _check_offsets(kit, samples.offsets, "a sample's offset is")
    fastest = np.abs(kit.manoeuvres(_MANOEUVRES)).max(axis=0)
    if (beyond := (np.abs(samples.manoeuvres) > _MOST_MANOEUVRE * fastest).any(axis=1)).any():
        manoeuvre = ", ".join(f"{value:g}" for value in samples.manoeuvres[beyond][0])
        raise InputError(f"the manoeuvre ({manoeuvre}) is far beyond the gait; give m/s and rad/s")


def check_policy(kit: Kit, policy: Policy) -> None:
    kit.fitted(policy)
    features = feature_matrix(kit.name, kit.manoeuvres(_MANOEUVRES))
    _check_offsets(kit, features @ policy.coefficients.T, "the policy's offset reaches")
    if abs(policy.warp) > (most := _MOST_WARP * kit.robot.leg_length):
        raise InputError(f"a warp of {policy.warp:g} m is past this robot's {most:.3f} m")


def _check_offsets(kit: Kit, offsets: Array, subject: str) -> None:
    largest, most = np.hypot(*offsets.T).max(initial=0.0), _MOST_OFFSET * kit.robot.leg_length
    if not largest <= most:
        raise InputError(
            f"{subject} {largest:.3g} m, and this robot can't balance past {most:.3f} m;"
            " offsets are in metres"
        )
