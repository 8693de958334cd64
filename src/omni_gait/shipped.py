"""The bases and policies that a user starts from."""

from functools import cache
from pathlib import Path

from dog_model.errors import InputError
from dog_model.robot import load_robot
from omni_gait.balance.manoeuvres import proportional_policy
from omni_gait.kit import Kit
from omni_gait.policies.basis import Basis
from omni_gait.policies.policy import Policy

DATA = Path(__file__).parent / "data"


def choose_basis(kit: Kit, file: str | Path | None = None) -> Basis:
    """The basis of `file`, or else the shipped one."""
    if not file and not _is_littledog(kit):
        raise InputError(
            f"no basis is shipped for {kit.robot.name}; make one with `omnidog setup` or"
            " `omnidog train`"
        )
    return Basis.load(Path(file or DATA / f"{kit.name}-basis.npz"), kit.robot, kit.name)


def choose_policy(kit: Kit, file: str | Path | None = None, basis: str = "") -> Policy | None:
    """The policy of `file`; none for "none"; or else the best that needs no time on the robot."""
    if file == "none":
        return None
    if file:
        return Policy.load(Path(file), kit.robot, kit.name)
    # The paper's learner is too noisy for its worlds' mean to beat the rule of thumb.
    learned = basis or (kit.name == "default" and _is_littledog(kit))
    return choose_basis(kit, basis).mean_policy if learned else proportional_policy(kit)


def _is_littledog(kit: Kit) -> bool:
    return kit.robot.fingerprint == _littledog_fingerprint()


@cache
def _littledog_fingerprint() -> str:
    return load_robot().fingerprint
