"""All of a robot's nodes in one process."""

from pkgutil import resolve_name
from typing import Any

from dog_model.errors import RobotError
from dog_model.settings import Values
from dog_ros.process import Process
from dog_stack.configuration.node_list import robot_nodes

_START_TIMEOUT = 10.0
"""s."""


def bring_up(
    process: Process, driver: str = "sim", values: Values | None = None, namespace: str = ""
) -> dict[str, Any]:
    """The nodes by name, once the supervisor has heard the driver and the trot the supervisor."""
    nodes = {
        name: process.add(resolve_name(node_type), parameters, namespace)
        for name, node_type, parameters in robot_nodes(driver, values or {})
    }
    if not process.spin_until(lambda: nodes["trot_gait"].claim.authority.mode, _START_TIMEOUT):
        raise RobotError("the nodes can't hear each other; is the loopback interface up?")
    return nodes
