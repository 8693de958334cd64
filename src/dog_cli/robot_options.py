"""The options of the commands that run nodes, and the settings that they stand for."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from dog_model.errors import InputError

Engine = Annotated[
    Literal["pybullet", "mujoco"] | None, Option(help="The simulator. [default: pybullet]")
]
Seed = Annotated[
    int | None, Option(min=0, help="The world: 0 is the perfect robot, others have errors.")
]
Namespace = Annotated[str, Option(help="For every node and topic.")]


def keep_to_this_machine() -> None:
    """Unless the user has said otherwise. Call it before ROS starts."""
    os.environ.setdefault("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")


def node_values(
    params: Path | None,
    items: list[str] | None,
    robot: str | None = None,
    gait: str | None = None,
    policy: str | None = None,
    frozen: bool = False,
    speed: float | None = None,
    **sim: Any,
) -> dict[str, dict[str, Any]]:
    """By section, then by name. An option wins over `--set`, and that over the parameter file."""
    from dog_stack.catalog import gather

    given: dict[str, dict[str, Any]] = {
        "/**": {"robot": robot, "gait": gait},
        "policy_server": {"policy": policy},
        "balance_learner.online": {"frozen": frozen or None},
        "path_follower": {"speed": speed},
        "sim_driver": sim,
    }
    values = gather(params, items, given)
    if speed is not None and values["/**"].get("gait") == "paper":
        raise InputError("the paper's gait has one speed; leave out --speed")
    return values
