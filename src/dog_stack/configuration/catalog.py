"""Every group of settings, and each node's share of them."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from dog_model.io.settings_file import read_settings
from dog_model.sensing.camera import CameraSettings
from dog_model.sensing.sensors import NoiseSettings
from dog_model.servos.actuator import ActuatorSettings
from dog_model.settings import Settings, Values
from dog_model.shared_settings import SharedSettings
from dog_sense.mapping.settings import MapperSettings
from dog_sim_bridge import driver_settings as drivers
from dog_sim_bridge.hardware import link_settings, mock
from dog_stack.joystick import JoystickSettings
from gait_library.node_settings import GuardSettings, LibrarySettings
from gait_library.settings import CrawlSettings, PlannerSettings
from omni_gait import node_settings
from omni_gait.following.nav2_settings import Nav2Settings
from omni_gait.registry import GAITS, kit_type

GROUPS: tuple[type[Settings], ...] = (
    SharedSettings,
    ActuatorSettings,
    NoiseSettings,
    CameraSettings,
    *(group for gait in GAITS for group in kit_type(gait).groups),
    node_settings.CmdVelSettings,
    node_settings.StartSettings,
    Nav2Settings,
    JoystickSettings,
    node_settings.OnlineSettings,
    node_settings.PolicySettings,
    MapperSettings,
    PlannerSettings,
    LibrarySettings,
    CrawlSettings,
    GuardSettings,
    drivers.SimSettings,
    drivers.SimGateSettings,
    drivers.HardwareSettings,
    drivers.TopicSettings,
    drivers.JointSettings,
    drivers.SensorSettings,
    drivers.HardwareGateSettings,
    link_settings.BusSettings,
    link_settings.Go2Settings,
    link_settings.HealthSettings,
    mock.MockSettings,
    mock.FaultSettings,
)


def gather(
    file: Path | None = None, items: Iterable[str] | None = None, given: Values | None = None
) -> Values:
    """A parameter file, under `NODE.NAME=VALUE` items, under what is `given` and not None."""
    values = read_settings(GROUPS, file, items)
    for section, settings in (given or {}).items():
        chosen = {name: value for name, value in settings.items() if value is not None}
        values[section] = {**values.get(section, {}), **chosen}
    return values


def node_parameters(node: str, values: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """The ROS parameters of one node."""
    parameters: dict[str, Any] = {}
    for section, settings in values.items():
        owner, *prefix = section.split(".")
        if owner in (node, SharedSettings.section):
            parameters |= {".".join([*prefix, name]): value for name, value in settings.items()}
    return {name: value for name, value in parameters.items() if value != []}
