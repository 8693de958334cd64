"""The settings, bases and policies that a user starts from."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from dog_model.robot import Robot
from omni_gait.policies.basis import Basis
from omni_gait.policies.features import feature_matrix
from omni_gait.policies.policy import Policy

if TYPE_CHECKING:
    from omni_gait.kit import Kit

DATA = Path(__file__).parent / "data"

_FOLDERS = {("8678662273eb", "littledog"): "littledog", ("8678662273eb", "sts3215"): "busdog"}
"""By `Robot.fingerprint` and the actuator's name."""

_GUESSED_WORLDS, _GUESSED_MANOEUVRES = 40, 60
_GUESSED_SPREAD, _GUESSED_NOISE = 0.03, 0.012
"""Of the offsets, in leg lengths: between worlds, and between samples of one."""


def shipped_folder(robot: Robot) -> Path | None:
    """That of its bases, if omnidog was tuned and trained for this robot on these servos."""
    name = _FOLDERS.get((robot.fingerprint, robot.actuator.name))
    return DATA / name if name else None


def choose_basis(kit: "Kit", file: str | Path | None = None) -> Basis:
    """The basis of `file`, or else the shipped one, or else a guess."""
    return _trained_basis(kit, file) or guessed_basis(kit)


def choose_policy(kit: "Kit", file: str | Path | None = None, basis: str = "") -> Policy | None:
    """The policy of `file`; none for "none"; or else the best that needs no time on the robot."""
    if file == "none":
        return None
    if file:
        return Policy.load(Path(file), kit.robot, kit.name)
    trained = _trained_basis(kit, basis) if basis or kit.basis_type.mean_is_trusted else None
    return trained.mean_policy if trained else kit.proportional_policy()


def guessed_basis(kit: "Kit") -> Basis:
    """For a robot without training: the proportional policy, off by a constant and a slope."""
    random, manoeuvres = np.random.default_rng(0), np.array(kit.manoeuvres(_GUESSED_MANOEUVRES))
    usual = feature_matrix(kit.name, manoeuvres) @ kit.proportional_policy().coefficients.T
    ways = np.column_stack([np.ones(len(manoeuvres)), manoeuvres / np.abs(manoeuvres).max(axis=0)])
    errors = _GUESSED_SPREAD * ways @ random.standard_normal((_GUESSED_WORLDS, 4, 2))
    errors += _GUESSED_NOISE * random.standard_normal(errors.shape)
    errors -= errors.mean(axis=0)
    return Basis.reduce(kit.name, manoeuvres, usual + kit.robot.leg_length * errors)


def _trained_basis(kit: "Kit", file: str | Path | None) -> Basis | None:
    if not file and (folder := shipped_folder(kit.robot)):
        file = next(folder.glob(f"{kit.name}-basis.npz"), None)
    return Basis.load(Path(file), kit.robot, kit.name) if file else None
