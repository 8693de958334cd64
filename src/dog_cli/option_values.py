"""The settings that the shared options stand for."""

from pathlib import Path
from typing import Any

from dog_model.errors import InputError


def node_values(
    params: Path | None,
    items: list[str] | None,
    robot: str | None = None,
    *,
    gait: str | None = None,
    policy: str | None = None,
    frozen: bool = False,
    speed: float | None = None,
    actuator: str | None = None,
    sensors: str | None = None,
    localiser: bool = False,
    **sim: Any,
) -> dict[str, dict[str, Any]]:
    """By section, then by name. An option wins over `--set`, and that over the parameter file."""
    from dog_stack.configuration.catalog import gather
    from omni_gait.registry import kit_type

    given: dict[str, dict[str, Any]] = {
        "/**": {
            "robot": robot,
            "gait": gait,
            "actuator": actuator,
            "sensors": sensors,
            "localiser": localiser or None,
        },
        "policy_server": {"policy": policy},
        "balance_learner.online": {"frozen": frozen or None},
        "path_follower": {"speed": speed},
        "sim_driver": sim,
    }
    values = gather(params, items, given)
    if (
        speed is not None
        and not kit_type(name := values["/**"].get("gait", "default")).takes_velocity
    ):
        raise InputError(f"the {name} gait has one speed; leave out --speed")
    return values


DRIVING_SPEED = 0.2
"""m/s."""
